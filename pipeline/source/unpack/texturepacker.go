package unpack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
)

// farthest is beyond any page, and keeps sums and products from overflowing.
const farthest = 1 << 24

type jsonRect struct{ X, Y, W, H float64 }

func pixels(n float64) int { return int(min(max(n, -farthest), farthest)) }

func (r jsonRect) at() image.Point   { return image.Pt(pixels(r.X), pixels(r.Y)) }
func (r jsonRect) size() image.Point { return image.Pt(pixels(r.W), pixels(r.H)) }

type jsonFrame struct {
	Filename string
	// Frame has the upright width and height, even if Rotated.
	Frame                        *jsonRect
	Rotated                      bool
	Trimmed                      *bool
	SpriteSourceSize, SourceSize *jsonRect
	Anchor, Pivot                *jsonRect
	Borders                      *struct{ Left, Top, Right, Bottom float64 }
	// Scale9Borders is the centre of a nine-slice.
	Scale9Borders *jsonRect
	VerticesUV    [][]float64
}

// jsonPage is one of a multiatlas's textures. A single page has all but Frames under "meta".
type jsonPage struct {
	Image              string
	Size               jsonRect
	PremultipliedAlpha bool
	Frames             json.RawMessage
}

// parseJSON returns no pages for JSON that is no atlas.
func parseJSON(data []byte) ([]page, error) {
	var file struct {
		Meta     jsonPage
		Frames   json.RawMessage
		Textures []jsonPage
	}
	err := json.Unmarshal(data, &file)
	if file.Frames != nil {
		file.Meta.Frames = file.Frames
		file.Textures = []jsonPage{file.Meta}
	}
	var pages []page
	isAtlas := false
	for _, texture := range file.Textures {
		frames, framesErr := jsonFrames(texture.Frames)
		err = cmp.Or(err, framesErr)
		p := page{file: texture.Image, size: texture.Size.size(), premultiplied: texture.PremultipliedAlpha}
		for _, f := range frames {
			if f.Frame == nil {
				err = cmp.Or(err, fmt.Errorf("%q has no frame", f.Filename))
				continue
			}
			isAtlas = isAtlas || f.Frame.W > 0
			p.polygons = p.polygons || f.VerticesUV != nil
			p.regions = append(p.regions, f.region())
		}
		pages = append(pages, p)
	}
	if !isAtlas {
		return nil, nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q has the wrong kind of value", wrong.Field)
	}
	return pages, err
}

// jsonFrames reads a list of frames, or a table of them by name.
func jsonFrames(data json.RawMessage) (frames []jsonFrame, err error) {
	if len(data) > 0 && data[0] == '[' {
		err = json.Unmarshal(data, &frames)
		return frames, err
	}
	var byName map[string]jsonFrame
	err = json.Unmarshal(data, &byName)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		f := byName[name]
		f.Filename = name
		frames = append(frames, f)
	}
	return frames, err
}

func (f jsonFrame) region() region {
	r := region{at: f.Frame.at(), whole: f.Frame.size(), outline: fmt.Sprint(f.VerticesUV)}
	r.Name = spriteName(f.Filename)
	var offset image.Point
	if (f.Trimmed == nil || *f.Trimmed) && f.SourceSize != nil && f.SpriteSourceSize != nil {
		r.whole = f.SourceSize.size()
		offset = f.SpriteSourceSize.at()
	}
	r.trimmed = rectAt(offset, f.Frame.size())
	if f.Rotated {
		r.degrees = -90
	}
	if anchor := cmp.Or(f.Anchor, f.Pivot); anchor != nil {
		r.Anchor = &[2]float64{anchor.X, anchor.Y}
	}
	if b := f.Borders; b != nil {
		r.Borders = &[4]int{pixels(b.Left), pixels(b.Top), pixels(b.Right), pixels(b.Bottom)}
	}
	if centre := f.Scale9Borders; centre != nil {
		near := centre.at()
		far := r.whole.Sub(near).Sub(centre.size())
		r.Borders = &[4]int{near.X, near.Y, far.X, far.Y}
	}
	return r
}
