package projecttest

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"strings"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Decode uses the standard library, which wrote none of the pipeline's PNGs.
func (p Project) Decode(data []byte) image.Image {
	p.T.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	p.Must(err)
	return img
}

// FramePixel is what a game draws at a point of a frame, by the rules of docs/formats.md.
func FramePixel(sheet image.Image, columns int, size format.Size, cells []format.Cell, frame int, at image.Point) color.NRGBA {
	from := at.Add(image.Pt(frame%columns*size.W, frame/columns*size.H))
	if cells != nil {
		c := cells[frame]
		at = at.Sub(image.Pt(c[4], c[5]))
		if !at.In(image.Rect(0, 0, c[2], c[3])) {
			return color.NRGBA{}
		}
		from = at.Add(image.Pt(c[0], c[1]))
	}
	if c, _ := color.NRGBAModel.Convert(sheet.At(from.X, from.Y)).(color.NRGBA); c.A > 0 {
		return c
	}
	return color.NRGBA{}
}

// Atlases builds, and reads a group's coordinates from dist.
func (p Project) Atlases(group string) (all []format.Coordinates) {
	p.T.Helper()
	_, index := p.Build(group)
	for _, atlas := range index.Atlases {
		var c format.Coordinates
		p.Must(json.Unmarshal(p.Dist(atlas.Coordinates), &c))
		all = append(all, c)
	}
	return all
}

// CheckCrops cuts each sprite out of its published PNG, as a game would, and
// holds it to its source. The sheets must have these sprites and no others.
func (p Project) CheckCrops(atlases []format.Coordinates, sources map[string]*image.NRGBA) {
	p.T.Helper()
	visible := func(c color.Color) color.NRGBA {
		if straight, _ := color.NRGBAModel.Convert(c).(color.NRGBA); straight.A > 0 {
			return straight
		}
		return color.NRGBA{}
	}
	var found []string
	for _, c := range atlases {
		sheet := p.Decode(p.Dist(strings.TrimSuffix(c.Image, "png") + c.Version + ".png"))
		for name, f := range c.Frames {
			found = append(found, name)
			if sources[name] == nil {
				continue
			}
			whole, offset := format.Size{W: f.W, H: f.H}, image.Point{}
			if f.Source != nil {
				whole, offset = *f.Source, image.Point(*f.Offset)
			}
			if want := sources[name].Rect.Size(); image.Pt(whole.W, whole.H) != want {
				p.T.Fatalf("%s is %v, want %v", name, whole, want)
			}
			for at := range Points(whole) {
				var got color.NRGBA
				if in := at.Sub(offset); in.In(image.Rect(0, 0, f.W, f.H)) {
					got = visible(sheet.At(f.X+in.X, f.Y+in.Y))
				}
				if want := visible(sources[name].At(at.X, at.Y)); got != want {
					p.T.Fatalf("%s has %v at %v, want %v", name, got, at, want)
				}
			}
		}
	}
	slices.Sort(found)
	if !slices.Equal(found, slices.Sorted(maps.Keys(sources))) {
		p.T.Fatalf("the sheets hold %v, want %v", found, slices.Sorted(maps.Keys(sources)))
	}
}

// Original decodes a tier's PNG.
func (p Project) Original(r *pipeline.Result, tier asset.Tier) image.Image {
	p.T.Helper()
	data, err := r.Read(tier.Original.File)
	p.Must(err)
	return p.Decode(data)
}

// Picture returns a build's picture at a key, and ends the test if there is none.
func (p Project) Picture(r *pipeline.Result, key string) asset.Picture {
	p.T.Helper()
	picture, ok := r.Catalog.Picture(key)
	if !ok {
		p.T.Fatalf("there is no picture at %s: %v", key, r.Problems)
	}
	return picture
}

// Asset returns the first asset of a build's source, and ends the test if there is none.
func (p Project) Asset(r *pipeline.Result, path string) asset.Asset {
	p.T.Helper()
	source, ok := r.Catalog.Source(path)
	if !ok {
		p.T.Fatalf("there is no source at %s: %v", path, r.Problems)
	}
	return source.First()
}
