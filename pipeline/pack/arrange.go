package pack

import (
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/pack/internal/layout"
)

// layOut places the sprites that fit, changing as little as it can of the last
// layout. The draft is empty if they are where they were carried from.
func (g *group) layOut(all sprites) ([]layout.Sheet, draft) {
	wanted := make([]layout.Sprite, 0, len(all))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if s := all[name]; g.fits(s.Box) {
			wanted = append(wanted, layoutSprite(name, s.Pixels, s.Box))
		}
	}
	carried := layoutOf(g.carried)
	next := draft{Over: identityOf(g.carried)}
	previous, last, assets := carried, g.cache.last.Draft, all.assets()
	switch built := g.Built[g.name]; {
	case hasUnpublishedSheet(built) && built.Holds(assets):
		previous = layoutOf(built)
	// An edit that was undone goes back to the carried sheets, which need no upload.
	case last.Over == next.Over && (last.Repacked || !g.carried.Holds(assets)):
		previous = last.Sheets
		next.Repacked = last.Repacked
	}
	if g.Repack || len(previous) == 0 {
		previous = nil
		next.Repacked = g.Repack
	}
	next.Sheets = layout.UpdateApart(previous, wanted, g.lossyApart(all, previous), g.Settings.Pack.SheetSize)
	if sameLayout(next.Sheets, carried) {
		return next.Sheets, draft{}
	}
	return next.Sheets, next
}

func layoutSprite(name string, pixels digest.Content, box format.Rect) layout.Sprite {
	sequence, _ := format.SequenceOf(name)
	return layout.Sprite{Name: name, Pixels: string(pixels), W: box.W, H: box.H, Sequence: sequence}
}

// layoutOf returns a group's atlas. A sprite that a merge has left on two sheets is on the first.
func layoutOf(g asset.Group) (sheets []layout.Sheet) {
	placed := make(map[string]bool, len(g.Sources))
	for _, key := range g.Sheets() {
		p := g.Pictures[key]
		s := layout.Sheet{Number: format.SheetNumber(key), W: p.Full().Size.W, H: p.Full().Size.H}
		for _, name := range p.SpriteNames() {
			if at := p.Sprites[name]; !placed[name] {
				s.Sprites = append(s.Sprites, layout.Placed{Sprite: layoutSprite(name, at.Pixels, at.Rect), X: at.X, Y: at.Y})
			}
			placed[name] = true
		}
		sheets = append(sheets, s)
	}
	return sheets
}

func identityOf(g asset.Group) digest.Recipe {
	recipes := map[string]digest.Recipe{}
	for _, key := range g.Sheets() {
		recipes[key] = g.Pictures[key].Pixels
	}
	return digest.RecipeOf(recipes)
}

func hasUnpublishedSheet(g asset.Group) bool {
	return slices.ContainsFunc(g.Sheets(), func(key string) bool { return !g.Pictures[key].Published })
}

func sameLayout(a, b []layout.Sheet) bool {
	return slices.EqualFunc(a, b, func(a, b layout.Sheet) bool {
		return a.Number == b.Number && a.W == b.W && a.H == b.H && slices.Equal(a.Sprites, b.Sprites)
	})
}
