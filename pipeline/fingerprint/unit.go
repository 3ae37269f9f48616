package fingerprint

import (
	"cmp"
	"image"
	"maps"
	"reflect"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// unit is the parts of one folder of baked animations.
type unit struct {
	// path is that of one of its files or pictures, and of the file if it is a unit by itself.
	path   string
	about  *asset.Unit
	sheets map[string]*asset.Baked
	// owners holds the asset of each of those sheets.
	owners map[string]asset.Owner
	// still is the key of its still, if it has one.
	still string
}

func (g *group) addUnits() {
	units, owners := map[string]*unit{}, g.Owners()
	unitOf := func(path string) *unit {
		name := asset.UnitName(path)
		if units[name] == nil {
			units[name] = &unit{path: path, about: &asset.Unit{Tiles: 1}, sheets: map[string]*asset.Baked{}, owners: owners}
		}
		if project.UnitPath(path) == path {
			units[name].path = path
		}
		return units[name]
	}
	for path, a := range g.Assets() {
		switch a.Kind {
		case asset.KindUnit:
			unitOf(path).about = a.Unit
		case asset.KindBaked:
			unitOf(path).sheets[a.PictureKey(path)] = a.Baked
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
	record := format.Unit{Tiles: g.settings.Tiles(u.path, u.about), Data: u.about.Data, Still: g.stillOf(u), Animations: map[string]format.Animation{}}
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

// stillOf has a still drawn as large as fits in a frame. Without a pivot of its own, it
// has that of the sheet that stands for the unit.
func (g *group) stillOf(u *unit) *format.Still {
	if u.still == "" {
		return nil
	}
	p := g.Pictures[u.still]
	own := p.Full().Size
	still := &format.Still{Image: imageOf(u.still, p.Full(), p.Data), Source: own}
	source, drawnByArtist := g.Sources[u.still]
	if drawnByArtist {
		still.Anchor = g.settings.Treatment(u.still).Marks(source.First(), 0).Anchor
	}
	first := asset.FirstIdle(u.sheets)
	idle := u.sheets[first]
	if idle == nil {
		return still
	}
	still.Anchor = cmp.Or(still.Anchor, g.settings.BakedMarks(g.Group, u.owners[first])[0].Anchor)
	still.Source = idle.Frame
	if drawnByArtist {
		still.Source = own.Scaled(min(float64(idle.Frame.W)/float64(own.W), float64(idle.Frame.H)/float64(own.H)))
	}
	return still
}

func (g *group) animationOf(u *unit, name string, paths []string) format.Animation {
	first := u.sheets[paths[0]]
	timing := func(key string) format.Timing {
		return g.settings.BakedTiming(u.owners[key].Paths[0], u.owners[key].Asset, u.about)
	}
	a := format.Animation{
		Grid: first.Grid, Timing: timing(paths[0]), Data: u.about.Animations[name].Data,
		Frame: g.Pictures[paths[0]].Full().Frame, Source: first.Frame,
	}
	var extents image.Rectangle
	for _, path := range paths {
		b := u.sheets[path]
		p := g.Pictures[path]
		sheet := format.BakedSheet{Path: path, Direction: b.Direction, Angle: b.Angle, Grid: b.Grid, Source: b.Frame}
		sheet.Durations = timing(path).Durations
		sheet.Marks, sheet.FrameMarks = g.marksOf(u.owners[path])
		for _, tier := range p.Tiers {
			sheet.Tiers = append(sheet.Tiers, format.Tier{Scale: tier.Scale, Frame: tier.Frame, Image: imageOf(path, tier, p.Data), Cells: tier.Cells})
		}
		a.Sheets = append(a.Sheets, sheet)
		extents = extents.Union(b.Extents.Stretch(b.Frame, a.Frame))
	}
	a.Extents = format.RectOf(extents)
	return a
}

// marksOf returns a baked sheet's marks, and those of the frames that differ.
func (g *group) marksOf(sheet asset.Owner) (format.Marks, map[int]format.Marks) {
	frames := g.settings.BakedMarks(g.Group, sheet)
	usual := g.settings.SheetMarks(sheet, frames)
	others := map[int]format.Marks{}
	for i, marks := range frames {
		marks.Anchor = cmp.Or(marks.Anchor, usual.Anchor)
		if !reflect.DeepEqual(marks, usual) {
			others[i] = marks
		}
	}
	return usual, others
}
