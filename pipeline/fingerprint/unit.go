package fingerprint

import (
	"cmp"
	"image"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

// addUnits adds the record of each unit, given the sorted keys of its entries.
func (g *group) addUnits(units map[string][]string) {
	g.index.Units = map[string]format.Unit{}
	for name, keys := range units {
		if u := g.unit(keys); len(u.Animations) > 0 || u.Still != nil {
			g.index.Units[name] = u
		}
	}
}

func (g *group) unit(keys []string) format.Unit {
	about := lock.UnitFacts{Tiles: 1}
	u := format.Unit{Animations: map[string]format.Animation{}}
	sheets := map[string][]string{}
	for _, key := range keys {
		switch e := g.entries[key]; e.Kind {
		case lock.Unit:
			about = *e.Unit
		case lock.Still:
			u.Still = &format.Still{Image: imageOf(key, e.Picture, e.Data), Source: e.Drawn}
		default:
			sheets[e.Animation.Name] = append(sheets[e.Animation.Name], key)
		}
	}
	for name, keys := range sheets {
		u.Animations[name] = g.animation(keys, about.Animations[name])
	}
	u.Tiles, u.Data = about.Tiles, about.Data
	return u
}

func (g *group) animation(keys []string, about lock.AnimationFacts) format.Animation {
	first := g.entries[keys[0]]
	a := format.Animation{
		Grid: first.Animation.Grid, FPS: cmp.Or(about.FPS, project.DefaultFPS), Data: about.Data,
		Frame: first.FrameSize, Source: first.Animation.Source,
	}
	var extents image.Rectangle
	for _, key := range keys {
		e := g.entries[key]
		b := e.Animation
		sheet := format.BakedSheet{Path: key, Direction: b.Direction, Angle: b.Angle, Grid: b.Grid, Source: b.Source}
		for _, p := range e.Pictures() {
			sheet.Tiers = append(sheet.Tiers, format.Tier{Scale: p.Scale, Frame: p.FrameSize, Image: imageOf(key, p, e.Data), Cells: p.Cells})
		}
		a.Sheets, extents = append(a.Sheets, sheet), extents.Union(scaleBox(b.Extents, b.Source, a.Frame))
	}
	a.Extents = format.Rect{X: extents.Min.X, Y: extents.Min.Y, W: extents.Dx(), H: extents.Dy()}
	return a
}

// scaleBox takes a box from one frame size to another, rounding outwards.
func scaleBox(r format.Rect, from, to format.Size) image.Rectangle {
	return image.Rect(r.X*to.W/from.W, r.Y*to.H/from.H, ((r.X+r.W)*to.W+from.W-1)/from.W, ((r.Y+r.H)*to.H+from.H-1)/from.H)
}
