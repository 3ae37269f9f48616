package fingerprint

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// unit is the parts of one folder of baked animations.
type unit struct {
	about  *asset.Unit
	sheets map[string]*asset.Baked
	// still is the key of its still, if it has one.
	still string
}

func (g *group) addUnits() {
	units := map[string]*unit{}
	unitOf := func(path string) *unit {
		name := asset.UnitName(path)
		if units[name] == nil {
			units[name] = &unit{about: &asset.Unit{Tiles: 1}, sheets: map[string]*asset.Baked{}}
		}
		return units[name]
	}
	for path, a := range g.Assets() {
		switch a.Kind {
		case asset.KindUnit:
			unitOf(path).about = a.Unit
		case asset.KindBaked:
			unitOf(path).sheets[path] = a.Baked
		}
	}
	for key, p := range g.Pictures {
		_, own := g.Sources[key]
		if p.Kind == asset.KindStill && (own || unitOf(key).still == "") {
			unitOf(key).still = key
		}
	}
	g.index.Units = map[string]format.Unit{}
	for name, u := range units {
		if len(u.sheets) > 0 || u.still != "" {
			g.index.Units[name] = g.recordOf(u)
		}
	}
}

func (g *group) recordOf(u *unit) format.Unit {
	record := format.Unit{Tiles: u.about.Tiles, Data: u.about.Data, Still: g.stillOf(u), Animations: map[string]format.Animation{}}
	paths := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(u.sheets)) {
		name := u.sheets[path].Animation
		paths[name] = append(paths[name], path)
	}
	for name := range paths {
		record.Animations[name] = g.animationOf(u, name, paths[name])
	}
	return record
}

// stillOf has a still drawn as large as fits in a frame.
func (g *group) stillOf(u *unit) *format.Still {
	if u.still == "" {
		return nil
	}
	p := g.Pictures[u.still]
	own := p.Full().Size
	still := &format.Still{Image: imageOf(u.still, p.Full(), p.Data), Source: own}
	idle := u.sheets[asset.FirstIdle(u.sheets)]
	if idle == nil {
		return still
	}
	still.Source = idle.Frame
	if _, drawnByArtist := g.Sources[u.still]; drawnByArtist {
		still.Source = own.Scaled(min(float64(idle.Frame.W)/float64(own.W), float64(idle.Frame.H)/float64(own.H)))
	}
	return still
}

func (g *group) animationOf(u *unit, name string, paths []string) format.Animation {
	first := u.sheets[paths[0]]
	about := u.about.Animations[name]
	a := format.Animation{
		Grid: first.Grid, FPS: cmp.Or(about.FPS, asset.DefaultFPS), Data: about.Data,
		Frame: g.Pictures[paths[0]].Full().Frame, Source: first.Frame,
	}
	var extents image.Rectangle
	for _, path := range paths {
		b := u.sheets[path]
		p := g.Pictures[path]
		sheet := format.BakedSheet{Path: path, Direction: b.Direction, Angle: b.Angle, Grid: b.Grid, Source: b.Frame}
		for _, tier := range p.Tiers {
			sheet.Tiers = append(sheet.Tiers, format.Tier{Scale: tier.Scale, Frame: tier.Frame, Image: imageOf(path, tier, p.Data), Cells: tier.Cells})
		}
		a.Sheets = append(a.Sheets, sheet)
		extents = extents.Union(b.Extents.Stretch(b.Frame, a.Frame))
	}
	a.Extents = format.RectOf(extents)
	return a
}
