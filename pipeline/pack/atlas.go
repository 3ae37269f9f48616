package pack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// sheet is one image of an atlas, while it is made.
type sheet struct {
	key     string
	picture asset.Picture
	// lacking lists the sprites whose pixels it needs and cannot get.
	lacking []*sprite
}

// packAtlas lays out and draws the group's sheets. It leaves them as they were
// rather than lose a sprite that it cannot draw.
func (g *group) packAtlas(ctx context.Context, _ []*source.File) error {
	all := g.sprites()
	if err := g.surveySprites(ctx, all); err != nil {
		return err
	}
	if err := g.pairNormals(ctx, all); err != nil {
		return g.collect(err)
	}
	if len(g.measured) == 0 && g.carriedAtlasIsCurrent(all) {
		return nil
	}
	for {
		placed, next := g.layOut(all)
		sheets, lacking, err := g.drawAll(ctx, placed, all)
		switch {
		case err != nil:
			return g.collect(err)
		case len(lacking) == 0:
			g.cache.setDraft(next)
			g.putAtlas(sheets, all)
			return nil
		case g.carried.Holds(all.assets()):
			// Only the layout would have changed, and that is not worth a sprite.
			g.putSprites(all)
			g.noteOldStyle(placed, lacking)
			return nil
		case !g.drop(lacking, all):
			return nil
		}
	}
}

// carriedAtlasIsCurrent reports whether the sheets were drawn from just these sprites,
// and none of them has to be divided or to change its style.
func (g *group) carriedAtlasIsCurrent(all sprites) bool {
	carried := layoutOf(g.carried)
	if !g.carried.Holds(all.assets()) || !layout.Suits(carried, g.sidesOf(all.members(), carried), g.rulesOf) {
		return false
	}
	return !slices.ContainsFunc(g.carried.Sheets(), func(key string) bool {
		p := g.carried.Pictures[key]
		return p.Pixels != p.SheetRecipe()
	})
}

// drawAll also returns the carried sprites that cannot be drawn, or that a smaller
// sheet size has no room for.
func (g *group) drawAll(ctx context.Context, placed []layout.Sheet, all sprites) (sheets []*sheet, lacking []*sprite, err error) {
	for _, p := range placed {
		key := format.SheetPath(g.name, p.Number)
		sheets = append(sheets, sheetOf(key, p, all))
		if twin := twinOf(p, all); len(twin.Sprites) > 0 {
			sheets = append(sheets, sheetOf(format.TwinPath(key), twin, all))
		}
	}
	err = parallel.Each(ctx, len(sheets), func(i int) error { return g.draw(ctx, sheets[i], all) })
	for _, s := range sheets {
		lacking = append(lacking, s.lacking...)
	}
	for _, s := range all {
		if !g.fits(s.Box) {
			lacking = append(lacking, s)
		}
	}
	return sheets, lacking, err
}

// noteOldStyle says why the carried sheets stay, if it is the settings that ask for others.
func (g *group) noteOldStyle(wanted []layout.Sheet, lacking []*sprite) {
	styles := func(sheets []layout.Sheet) map[asset.Style]bool {
		all := map[asset.Style]bool{}
		for _, s := range sheets {
			all[s.Style] = true
		}
		return all
	}
	if maps.Equal(styles(wanted), styles(layoutOf(g.carried))) {
		return
	}
	var paths []string
	for _, s := range lacking {
		paths = append(paths, s.path)
	}
	g.report(problem.Problem{
		Severity: problem.Note, Path: g.name,
		Text: fmt.Sprintf("Its sheets do not follow the [pack] settings yet. These are not on this machine, or no longer fit a sheet: %s.",
			problem.FirstFew(slices.Compact(slices.Sorted(slices.Values(paths))))),
		Fix: "Publish, which takes missing sprites from the target. Scale down any that is too large, or leave it loose.",
	})
}

// drop lets sprites go, and reports whether that is allowed for all of them.
func (g *group) drop(lacking []*sprite, all sprites) bool {
	var held []string
	for _, s := range lacking {
		if !g.MayDrop(s.path) {
			held = append(held, s.path)
		}
	}
	held = slices.Compact(slices.Sorted(slices.Values(held)))
	if len(held) > 0 {
		g.held = append(g.held, held...)
		g.report(problem.Problem{
			Severity: problem.Warning, Path: g.name,
			Text: fmt.Sprintf("Its sheets were left as they are. Packing them again would drop %s that cannot be packed on this machine: %s.",
				size.Plural(len(held), "published sprite"), problem.FirstFew(held)),
			Fix: "Put the rest of the group's art in this folder, or let those sprites go.", Action: problem.AllowRemovals,
		})
		return false
	}
	for _, s := range lacking {
		for _, a := range s.source.Assets {
			delete(all, a.Name)
		}
		delete(g.made.Sources, s.path)
	}
	// What is left of a pair is an ordinary sprite.
	twins := map[*sprite]bool{}
	for _, s := range all {
		if s.normals != nil && all[s.normals.name] == nil {
			s.normals = nil
		}
		twins[s.normals] = true
	}
	for _, s := range all {
		s.isTwin = twins[s]
	}
	return true
}

func sheetOf(key string, placed layout.Sheet, all sprites) *sheet {
	sheetSize := format.Size{W: placed.W, H: placed.H}
	p := asset.Picture{
		Kind: asset.KindSheet, Tiers: []asset.Tier{{Scale: 1, Size: sheetSize}}, Style: placed.Style,
		Sprites: make(map[string]asset.Placement, len(placed.Sprites)),
	}
	for _, at := range placed.Sprites {
		p.Sprites[at.Name] = asset.Placement{Rect: format.RectOf(at.Rect()), Pixels: all[at.Name].Pixels}
		p.Data = p.Data || all[at.Name].Data
	}
	p.Pixels = p.SheetRecipe()
	return &sheet{key: key, picture: p}
}

// draw gives the sheet its PNG, or says which sprites stand in the way. A carried
// sheet that has not changed needs none of its sprites' art.
func (g *group) draw(ctx context.Context, s *sheet, all sprites) error {
	old := g.carried.Pictures[s.key]
	isCarried := func(name string) bool { return all[name].file == nil }
	if old.Pixels == s.picture.Pixels && slices.ContainsFunc(s.picture.SpriteNames(), isCarried) {
		old.Sprites = s.picture.Sprites
		s.picture = old
		return nil
	}
	png, err := g.cache.drawn(s.picture.Pixels, func() ([]byte, error) { return g.render(ctx, s, all) })
	if !errors.Is(err, errLacking) {
		s.picture.Tiers[0].Original = asset.Variant{Format: "png", File: png}
		return err
	}
	// It differs only by the pixels of a removed sprite, which nothing names.
	if old.Full().Size == s.picture.Full().Size && old.Style == s.picture.Style && maps.Equal(old.Sprites, s.picture.Sprites) {
		s.picture, s.lacking = old, nil
	}
	return nil
}

func (g *group) putAtlas(sheets []*sheet, all sprites) {
	for _, key := range g.carried.Sheets() {
		delete(g.made.Pictures, key)
	}
	for _, s := range sheets {
		g.putPicture(s.key, s.picture)
	}
	g.putSprites(all)
}

func (g *group) putSprites(all sprites) {
	for _, s := range all {
		g.made.Sources[s.path] = s.source
	}
}
