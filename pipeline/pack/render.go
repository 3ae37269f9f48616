package pack

import (
	"context"
	"errors"
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/pack/internal/raster"
)

var errLacking = errors.New("a sprite's pixels are not on this machine")

// render returns a sheet's PNG, or fills in its lacking and returns errLacking.
func (g *group) render(ctx context.Context, s *sheet, sprites map[string]*sprite) ([]byte, error) {
	release, err := g.reserve(ctx, 2*size.Decoded(s.size.W, s.size.H))
	if err != nil {
		return nil, err
	}
	defer release()
	canvas := image.NewNRGBA(image.Rect(0, 0, s.size.W, s.size.H))
	// Equal sprites share a rectangle, and any one of them can fill it.
	filled := map[format.Rect]bool{}
	var last lastSheet
	for _, key := range drawingOrder(s.keys, sprites) {
		e := s.entries[key]
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if filled[e.Frame.Rect] || e.Pixels == layout.Blank {
			continue
		}
		pixels, err := g.pixelsOf(sprites[key], &last)
		if errors.Is(err, errLacking) {
			s.lacking = append(s.lacking, key)
			continue
		} else if err != nil {
			return nil, err
		}
		raster.Place(canvas, pixels, image.Pt(e.Frame.X, e.Frame.Y), e.Data)
		filled[e.Frame.Rect] = true
	}
	if len(s.lacking) > 0 {
		return nil, errLacking
	}
	return codec.EncodePNG(canvas), nil
}

// drawingOrder puts the local sprites first, and then the others by the sheet
// that they are carried from, so that each of those is decoded once.
func drawingOrder(keys []string, sprites map[string]*sprite) []string {
	return slices.SortedStableFunc(slices.Values(keys), func(a, b string) int {
		return sprites[a].carriedFrom() - sprites[b].carriedFrom()
	})
}

func (s *sprite) carriedFrom() int {
	if s.source != nil {
		return -1
	}
	return format.SheetNumber(s.entry.Sheet)
}

// lastSheet is the sheet of the lock that was last carried from. Its pixels are
// nil if this machine lacks it.
type lastSheet struct {
	key    string
	pixels *image.NRGBA
}

func (g *group) pixelsOf(s *sprite, last *lastSheet) (*image.NRGBA, error) {
	switch {
	case s.kept != nil:
		return s.kept, nil
	case s.source == nil:
		return g.carry(s.entry, last)
	}
	img, err := s.source.decode()
	if err != nil {
		return nil, err
	}
	return cut(img, s.box, s.entry.Data), nil
}

// carry cuts a sprite back out of the lock's sheet, and proves that it is the same.
func (g *group) carry(e lock.Entry, last *lastSheet) (*image.NRGBA, error) {
	if last.key != e.Sheet {
		*last = lastSheet{key: e.Sheet}
		if data, err := g.store.Get(g.locked[e.Sheet].Files["png"]); err == nil {
			if last.pixels, err = codec.Decode(data); err != nil {
				return nil, err
			}
		}
	}
	if last.pixels == nil {
		return nil, errLacking
	}
	pixels := cut(last.pixels, image.Rect(e.Frame.X, e.Frame.Y, e.Frame.X+e.Frame.W, e.Frame.Y+e.Frame.H), e.Data)
	if identify(pixels, e.Data) != e.Pixels {
		return nil, errLacking
	}
	return pixels, nil
}
