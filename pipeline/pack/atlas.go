package pack

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// sheet is one image of an atlas with the entries of its sprites.
type sheet struct {
	key     string
	size    format.Size
	keys    []string
	entries lock.Entries
	members digest.Recipe
	// png is zero if the sheet is the lock's and cannot be drawn here.
	png digest.File
	// lacking lists the sprites whose pixels it needs and this machine lacks.
	lacking []string
}

// packAtlas lays out and draws the group's sheets. It leaves them as the lock
// has them rather than lose a sprite that it cannot draw.
func (g *group) packAtlas(ctx context.Context, sources []source) error {
	if sources = ofKind(sources, lock.Sprite); len(sources) == 0 && !g.lostSprite() {
		return nil
	}
	sprites, err := g.sprites(ctx, sources)
	defer func() {
		for _, s := range sprites {
			g.letGo(s)
		}
	}()
	if err != nil {
		return err
	}
	for {
		plan := g.layOut(sprites)
		sheets := make([]*sheet, len(plan.Sheets))
		err := parallel.Each(ctx, len(sheets), func(i int) error {
			sheets[i] = g.sheetOf(plan.Sheets[i], sprites)
			return g.draw(ctx, sheets[i], sprites)
		})
		if err != nil {
			return g.collect(err)
		}
		lacking := g.tooLarge(sprites)
		for _, s := range sheets {
			lacking = append(lacking, s.lacking...)
		}
		switch {
		case len(lacking) == 0:
			g.keepDraft(plan)
			g.putAtlas(sheets)
			return nil
		case !g.AllowRemovals:
			g.hold(lacking)
			return nil
		}
		for _, key := range lacking {
			delete(sprites, key)
			g.drop(key)
		}
	}
}

// lostSprite reports whether one of the lock's sprites has become something else.
func (g *group) lostSprite() bool {
	for key := range g.made {
		if e, ok := g.locked.Current(key); ok && e.Kind == lock.Sprite {
			return true
		}
	}
	return false
}

// tooLarge lists the lock's sprites that a smaller sheet size has no room for.
func (g *group) tooLarge(sprites map[string]*sprite) (keys []string) {
	for key, s := range sprites {
		if !g.fits(s) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (g *group) fits(s *sprite) bool {
	return max(s.entry.Frame.W, s.entry.Frame.H) <= layout.Room(g.Settings.Pack.SheetSize)
}

func (g *group) hold(lacking []string) {
	g.held = append(g.held, lacking...)
	g.report(problem.Warning, g.name,
		fmt.Sprintf("Its sheets were left as they are. Packing them again would drop %s that cannot be packed on this machine: %s.",
			size.Plural(len(lacking), "published sprite"), listed(lacking)),
		"Fetch the rest of the group's art or, to drop them, "+sayYes+".")
}

func (g *group) sheetOf(placed layout.Sheet, sprites map[string]*sprite) *sheet {
	s := &sheet{
		key: format.SheetPath(g.name, placed.Number), size: format.Size{W: placed.W, H: placed.H},
		entries: make(lock.Entries, len(placed.Sprites)),
	}
	for _, p := range placed.Sprites {
		e := sprites[p.Name].entry
		frame := *e.Frame
		frame.X, frame.Y = p.X, p.Y
		e.Sheet, e.Frame = s.key, &frame
		e.From = digest.RecipeOf(e.Source, e.Sheet, frame, e.Data, len(e.Files))
		s.keys, s.entries[p.Name] = append(s.keys, p.Name), e
	}
	slices.Sort(s.keys)
	s.members = s.entries.Members(s.keys)
	return s
}

// draw gives the sheet its PNG, or says which sprites stand in the way.
func (g *group) draw(ctx context.Context, s *sheet, sprites map[string]*sprite) (err error) {
	s.png, err = g.notes.drawn(digest.RecipeOf(s.size, s.members), func() ([]byte, error) { return g.render(ctx, s, sprites) })
	if !errors.Is(err, errLacking) {
		return err
	}
	if old, ok := g.locked.Current(s.key); ok && old.Atlas != nil && old.Size == s.size && old.Atlas.Members == s.members {
		s.lacking = nil
	}
	return nil
}

func (g *group) putAtlas(sheets []*sheet) {
	for key, e := range g.locked {
		if e.Kind == lock.Sheet && !e.Removed && !slices.ContainsFunc(sheets, func(s *sheet) bool { return s.key == key }) {
			g.drop(key)
		}
	}
	for _, s := range sheets {
		for key, e := range s.entries {
			g.put(key, e)
		}
		if s.png.Hash == "" {
			continue
		}
		about := &lock.AtlasFacts{Group: g.name, Members: s.members, Pixi: g.Settings.Export.Pixi, Phaser: g.Settings.Export.Phaser}
		if about.Pixi || about.Phaser {
			about.FPS = g.Settings.Export.FPS
		}
		e := lock.Entry{Kind: lock.Sheet, Picture: original(s.size, "png", s.png), Atlas: about}
		g.putForContest(s.key, e, g.sheetTask(s), s.size, about)
	}
}

// sheetTask gives a sheet the strictest treatment of any sprite on it. A
// quality floor is held over that sprite's own rectangle.
func (g *group) sheetTask(s *sheet) Task {
	var strictest project.Treatment
	floors := make([]float64, len(s.keys))
	for i, key := range s.keys {
		t := g.Settings.Treatment(key)
		strictest.Data = strictest.Data || s.entries[key].Data
		strictest.Lossless = strictest.Lossless || t.Lossless
		floors[i] = t.MinPSNR
	}
	task := g.task(strictest)
	if task.Sprites = s.keys; slices.Max(floors) > 0 {
		task.Rules.RegionMinPSNR = floors
	}
	return task
}
