package pack

import (
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/layout"
)

// plan is a layout, and whether it is the lock's.
type plan struct {
	draft
	locked bool
}

// layOut places the sprites, changing as little as it can of the last layout.
func (g *group) layOut(sprites map[string]*sprite) plan {
	wanted := make([]layout.Sprite, 0, len(sprites))
	for _, key := range slices.Sorted(maps.Keys(sprites)) {
		if s := sprites[key]; g.fits(s) {
			wanted = append(wanted, layoutSprite(key, s.entry))
		}
	}
	locked, over := g.lockedLayout()
	next, previous := draft{Over: over}, locked
	// An edit that was undone goes back to the lock's sheets, which need no upload.
	if last := g.notes.last.Draft; last.Over == over && (last.Repacked || !holds(locked, sprites)) {
		next.Repacked, previous = last.Repacked, last.Sheets
	}
	if g.Repack || len(previous) == 0 {
		next.Sheets, next.Repacked = layout.Pack(wanted, g.Settings.Pack.SheetSize), g.Repack
	} else {
		next.Sheets = layout.Update(previous, wanted, g.Settings.Pack.SheetSize)
	}
	return plan{next, sameLayout(next.Sheets, locked)}
}

func (g *group) keepDraft(p plan) {
	if p.locked {
		p.draft = draft{}
	}
	g.notes.setDraft(p.draft)
}

func layoutSprite(key string, e lock.Entry) layout.Sprite {
	sequence, _ := format.SequenceOf(format.Stem(key))
	return layout.Sprite{Name: key, Pixels: string(e.Pixels), W: e.Frame.W, H: e.Frame.H, Sequence: sequence}
}

// lockedLayout returns the atlas as the lock has it, and its identity.
func (g *group) lockedLayout() ([]layout.Sheet, digest.Recipe) {
	var sheets []layout.Sheet
	identity := map[string]digest.Recipe{}
	for key, members := range g.locked.BySheet() {
		e, ok := g.locked.Current(key)
		if !ok || e.Kind != lock.Sheet {
			continue
		}
		s := layout.Sheet{Number: format.SheetNumber(key), W: e.Size.W, H: e.Size.H}
		for _, member := range members {
			m := g.locked[member]
			s.Sprites = append(s.Sprites, layout.Placed{Sprite: layoutSprite(member, m), X: m.Frame.X, Y: m.Frame.Y})
		}
		sheets, identity[key] = append(sheets, s), e.Atlas.Members
	}
	slices.SortFunc(sheets, func(a, b layout.Sheet) int { return a.Number - b.Number })
	return sheets, digest.RecipeOf(identity)
}

// holds reports whether the sheets have just these sprites.
func holds(sheets []layout.Sheet, sprites map[string]*sprite) bool {
	count := 0
	for _, sheet := range sheets {
		for _, p := range sheet.Sprites {
			if s := sprites[p.Name]; s == nil || string(s.entry.Pixels) != p.Pixels {
				return false
			}
		}
		count += len(sheet.Sprites)
	}
	return count == len(sprites)
}

func sameLayout(a, b []layout.Sheet) bool {
	return slices.EqualFunc(a, b, func(a, b layout.Sheet) bool {
		return a.Number == b.Number && a.W == b.W && a.H == b.H && slices.Equal(a.Sprites, b.Sprites)
	})
}
