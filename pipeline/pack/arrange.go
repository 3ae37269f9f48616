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
	members := all.members()
	wanted := make([]layout.Sprite, 0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		s := members[name]
		pixels := s.Pixels
		if s.normals != nil {
			pixels = pairedPixels(pixels, s.normals.Pixels)
		}
		if g.fits(s.Box) {
			wanted = append(wanted, layoutSprite(name, pixels, s.Box))
		}
	}
	carried := layoutOf(g.carried)
	next := draft{Over: identityOf(g.carried)}
	previous, last, assets := carried, g.cache.last.Draft, all.assets()
	switch built := g.Built[g.name]; {
	case hasUnpublishedSheet(built) && built.Holds(assets) && g.inStyle(layoutOf(built), members):
		previous = layoutOf(built)
	// An edit that was undone goes back to the carried sheets, which need no upload.
	case last.Over == next.Over && (last.Repacked || !g.carried.Holds(assets)) && g.inStyle(last.Sheets, members):
		previous = last.Sheets
		next.Repacked = last.Repacked
	}
	if g.Repack || len(previous) == 0 || slices.ContainsFunc(previous, g.hasOldStyle) {
		previous = nil
		next.Repacked = g.Repack
	}
	next.Sheets = layout.UpdateApart(previous, wanted, g.sidesOf(members, previous), g.rulesOf)
	if sameLayout(next.Sheets, carried) {
		return next.Sheets, draft{}
	}
	return next.Sheets, next
}

// rulesOf returns what the sheets of one side may be like.
func (g *group) rulesOf(side layout.Side) layout.Rules {
	p := g.Settings.Pack
	if side&tieredSide != 0 {
		return layout.Rules{MaxSide: p.SheetSize, Style: p.TieredStyle()}
	}
	return layout.Rules{MaxSide: p.SheetSize, Style: p.Style()}
}

// hasOldStyle reports whether a sheet was laid out under other settings.
func (g *group) hasOldStyle(s layout.Sheet) bool {
	return s.Style != g.Settings.Pack.Style() && s.Style != g.Settings.Pack.TieredStyle()
}

// inStyle reports whether a layout was made under these settings. One that was not must
// not take the place of the carried sheets, which may have been.
func (g *group) inStyle(sheets []layout.Sheet, members sprites) bool {
	if slices.ContainsFunc(sheets, g.hasOldStyle) {
		return false
	}
	if len(g.Settings.Pack.Tiers) < 2 {
		return true
	}
	sides := g.sidesOf(members, sheets)
	for _, sheet := range sheets {
		suits := func(s layout.Placed) bool {
			return members[s.Name] == nil || g.rulesOf(sides[s.Name]).Style == sheet.Style
		}
		if !slices.ContainsFunc(sheet.Sprites, suits) {
			return false
		}
	}
	return true
}

func layoutSprite(name string, pixels digest.Content, box format.Rect) layout.Sprite {
	sequence, _ := format.SequenceOf(name)
	return layout.Sprite{Name: name, Pixels: string(pixels), W: box.W, H: box.H, Sequence: sequence}
}

// layoutOf returns a group's atlas. A sprite that a merge has left on two sheets is on the first.
func layoutOf(g asset.Group) (sheets []layout.Sheet) {
	placed := make(map[string]bool, len(g.Sources))
	for _, key := range g.Sheets() {
		if format.IsTwin(key) {
			continue
		}
		normals := map[format.Rect]digest.Content{}
		for _, at := range g.Pictures[format.TwinPath(key)].Sprites {
			normals[at.Rect] = at.Pixels
		}
		p := g.Pictures[key]
		s := layout.Sheet{Number: format.SheetNumber(key), W: p.Full().Size.W, H: p.Full().Size.H, Style: p.Style}
		for _, name := range p.SpriteNames() {
			if at := p.Sprites[name]; !placed[name] {
				pixels := pairedPixels(at.Pixels, normals[at.Rect])
				s.Sprites = append(s.Sprites, layout.Placed{Sprite: layoutSprite(name, pixels, at.Rect), X: at.X, Y: at.Y})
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
		return a.Number == b.Number && a.W == b.W && a.H == b.H && a.Style == b.Style && slices.Equal(a.Sprites, b.Sprites)
	})
}
