package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Gather returns a catalog's sprites, units and loose images in order, at full size.
func Gather(c asset.Catalog, settings project.Settings) (bundles []*Bundle) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		g := gatherer{c[name], settings}
		if len(g.Sheets()) > 0 {
			bundles = append(bundles, g.sprites(name))
		}
		bundles = append(bundles, g.pictures()...)
	}
	return bundles
}

// MarkImages puts a mark before the extension of every page's image.
func MarkImages(bundles []*Bundle, mark string) {
	for _, b := range bundles {
		for _, p := range b.Pages {
			p.Image = p.Stem + "." + mark + "." + p.tier.Original.Format
		}
		b.linkTwins()
	}
}

func (b *Bundle) linkTwins() {
	for _, p := range b.Pages {
		if p.twin != nil {
			p.Normals = p.twin.Image
		}
	}
}

type gatherer struct {
	asset.Group
	settings project.Settings
}

func (g gatherer) page(key, name string) *Page {
	tier, stem := g.Pictures[key].Full(), safePath(name)
	return &Page{Image: stem + "." + tier.Original.Format, Stem: stem, Size: tier.Size, key: key, tier: tier}
}

// add puts a frame on the page, given its published coordinates.
func (p *Page) add(name string, placed format.Frame) *Frame {
	f := &Frame{
		Name: name, Rect: placed.Rect, Source: *cmp.Or(placed.Source, &format.Size{W: placed.W, H: placed.H}),
		Offset: *cmp.Or(placed.Offset, &format.Point{}), Borders: placed.Borders, Scale: cmp.Or(placed.Scale, 1),
		Points: placed.Points, Boxes: placed.Boxes, Page: p,
	}
	f.Trimmed = f.Source != format.Size{W: f.W, H: f.H}
	if placed.Anchor != nil {
		f.Pivot = &format.Spot{X: placed.Anchor[0], Y: placed.Anchor[1]}
	}
	p.Frames = append(p.Frames, f)
	return f
}

// sprites numbers its pages afresh, so that a game can count on a page 0.
func (g gatherer) sprites(group string) *Bundle {
	b := &Bundle{Kind: Sprites, Name: group, Stem: safePath("atlases/" + format.GroupStem(group))}
	sprites, drawn := map[string]asset.Asset{}, map[string]format.Drawing{}
	for path, a := range g.Assets() {
		if a.Sprite != nil {
			sprites[a.Name] = a
			drawn[a.Name] = g.settings.Treatment(path).Drawing(path, a)
		}
	}
	frames, number := map[string]*Frame{}, 0
	for _, key := range g.Sheets() {
		var p *Page
		if last := len(b.Pages) - 1; last >= 0 && format.TwinPath(b.Pages[last].key) == key {
			p = g.page(key, format.Stem(format.TwinPath(b.Pages[last].Image)))
			b.Pages[last].twin = p
		} else {
			p = g.page(key, fmt.Sprintf("%s-%d", b.Stem, number))
			number++
		}
		p.PixelArt = true
		for _, name := range g.Pictures[key].SpriteNames() {
			a := sprites[name]
			placed := a.Sprite.Frame(g.Pictures[key].Sprites[name])
			placed.Drawing = drawn[name]
			frames[name] = p.add(name, placed)
			p.PixelArt = p.PixelArt && (a.PixelArt() || a.Sprite.Pixels == asset.Blank)
		}
		b.Pages = append(b.Pages, p)
	}
	b.linkTwins()
	sequences := g.settings.Sequences(g.Group)
	for _, name := range slices.Sorted(maps.Keys(sequences)) {
		var shown []*Frame
		for _, sprite := range sequences[name].Frames {
			shown = append(shown, frames[sprite])
		}
		timing := sequences[name].Timing
		timing.FPS = cmp.Or(timing.FPS, g.settings.Export.FPS)
		b.Animations = append(b.Animations, animationOf(name, shown, timing))
	}
	return b
}

func animationOf(name string, frames []*Frame, timing format.Timing) *Animation {
	a := &Animation{Name: name, FPS: timing.FPS, Even: len(timing.Durations) == 0, Loop: timing.Loop == nil || *timing.Loop}
	for i, f := range frames {
		step := Step{f, 1000 / timing.FPS}
		if i < len(timing.Durations) {
			step.Millis = float64(timing.Durations[i])
		}
		a.Steps = append(a.Steps, step)
	}
	return a
}

// pictures returns the units and the loose images. A still that the artist drew is a loose
// image, and one that was cut from a sheet is only for the loader.
func (g gatherer) pictures() (bundles []*Bundle) {
	described := map[string]*asset.Unit{}
	for path, a := range g.Assets() {
		if a.Unit != nil {
			described[asset.UnitName(path)] = a.Unit
		}
	}
	units, owners := map[string]*Bundle{}, g.Owners()
	for _, key := range slices.Sorted(maps.Keys(owners)) {
		owner := owners[key]
		if owner.Baked == nil {
			bundles = append(bundles, g.image(key, owner))
			continue
		}
		name := asset.UnitName(key)
		if units[name] == nil {
			folder := asset.UnitFolder(key)
			units[name] = &Bundle{Kind: Unit, Name: folder, Stem: safePath(folder)}
			bundles = append(bundles, units[name])
		}
		g.addBaked(units[name], key, owner, described[name])
	}
	return bundles
}

func (g gatherer) image(key string, owner asset.Owner) *Bundle {
	path := owner.Paths[0]
	p := g.page(key, format.Stem(key))
	p.PixelArt = owner.PixelArt()
	p.add(format.Stem(key), format.Frame{
		Rect: format.Rect{W: p.Size.W, H: p.Size.H}, Drawing: g.settings.Treatment(path).Drawing(path, owner.Asset),
	})
	return &Bundle{Kind: Image, Name: format.Stem(key), Stem: p.Stem, Pages: []*Page{p}}
}

// addBaked numbers the frames with four digits, since some engines sort them as text.
func (g gatherer) addBaked(b *Bundle, key string, owner asset.Owner, about *asset.Unit) {
	baked, name := owner.Baked, format.Stem(key)
	if name == asset.UnitFolder(key) {
		name += "/" + baked.Animation
	}
	p := g.page(key, name)
	p.PixelArt = owner.PixelArt()
	longest := func(s format.Size) float64 { return float64(max(s.W, s.H)) }
	scale := longest(p.tier.Frame) / longest(baked.Frame)
	marks := g.settings.BakedMarks(g.Group, owner)
	usual := g.settings.SheetMarks(owner, marks)
	for i, place := range p.tier.Frames(baked.Grid) {
		placed := format.Frame{Rect: format.RectOf(place), Source: &p.tier.Frame}
		if i < len(p.tier.Cells) {
			placed.Offset = &format.Point{X: p.tier.Cells[i][4], Y: p.tier.Cells[i][5]}
		}
		placed.Drawing = format.Drawing{Marks: marks[i].Scaled(scale), Scale: scale}
		placed.Anchor = cmp.Or(placed.Anchor, usual.Anchor)
		p.add(fmt.Sprintf("%s/%04d", name, i+1), placed)
	}
	a := animationOf(name, p.Frames, g.settings.BakedTiming(owner.Paths[0], owner.Asset, about))
	a.Action, a.Direction, a.Angle = baked.Animation, baked.Direction, baked.Angle
	b.Pages = append(b.Pages, p)
	b.Animations = append(b.Animations, a)
}
