package pack

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/source"
)

var errLacking = errors.New("a sprite's pixels are not to be had")

// render returns a sheet's PNG, or fills in its lacking and returns errLacking.
func (g *group) render(ctx context.Context, s *sheet, all sprites) ([]byte, error) {
	tier := s.picture.Full()
	release, err := g.reserve(ctx, 2*tier.Memory())
	if err != nil {
		return nil, err
	}
	defer release()
	canvas := image.NewNRGBA(image.Rectangle{Max: tier.Size.Point()})
	// Equal sprites share a rectangle, and any one of them can fill it.
	filled := map[format.Rect]bool{}
	carrier := &carrier{group: g}
	for _, member := range g.drawingOrder(s.picture.SpriteNames(), all) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at := s.picture.Sprites[member.name]
		if filled[at.Rect] || at.Pixels == asset.Blank {
			continue
		}
		part, err := carrier.partOf(ctx, member)
		if err != nil {
			return nil, err
		}
		if part == nil {
			s.lacking = append(s.lacking, member)
			continue
		}
		raster.Place(canvas, part, image.Pt(at.X, at.Y), s.picture.Style.Cell(at.Rect), member.Data)
		filled[at.Rect] = true
	}
	if len(s.lacking) > 0 {
		return nil, errLacking
	}
	return codec.EncodeOriginal(canvas, s.picture.Data), nil
}

// drawingOrder puts the local sprites first, and then the others by the sheet
// that they are carried from, so that each of those is decoded once.
func (g *group) drawingOrder(names []string, all sprites) (order []*sprite) {
	from := map[*sprite]string{}
	for _, name := range names {
		order = append(order, all[name])
		if all[name].file == nil {
			from[all[name]], _, _ = g.origin(all[name]).SheetOf(name)
		}
	}
	slices.SortStableFunc(order, func(a, b *sprite) int { return strings.Compare(from[a], from[b]) })
	return order
}

// origin returns the carried group that has a sprite's pixels. It is another if a rule has moved the sprite.
func (g *group) origin(s *sprite) asset.Group { return g.Carried[g.Carried.GroupOf(s.path)] }

// carrier finds sprites' pixels. It keeps the carried sheet that it last cut from,
// whose pixels are nil if it is not to be had.
type carrier struct {
	*group
	key    string
	pixels *image.NRGBA
}

// partOf returns the part of a sprite that is packed, or nil if it is not to be had.
func (c *carrier) partOf(ctx context.Context, s *sprite) (*image.NRGBA, error) {
	if s.kept != nil {
		return s.kept, nil
	}
	if s.file != nil {
		img, err := source.Load(c.store, s.path, s.original, s.Data)
		if err != nil {
			return nil, err
		}
		return source.Cut(img, s.Box.Rectangle(), s.Data), nil
	}
	part, err := c.fromSheet(ctx, s)
	if part != nil || err != nil || s.Single == nil {
		return part, err
	}
	single, err := c.load(ctx, s.Single.Path(s.name), *s.Single)
	return provenCut(single, s.Box, s.Sprite), err
}

func (c *carrier) fromSheet(ctx context.Context, s *sprite) (part *image.NRGBA, err error) {
	origin := c.origin(s)
	key, at, placed := origin.SheetOf(s.name)
	if !placed {
		return nil, nil
	}
	if key != c.key {
		tier := origin.Pictures[key].Full()
		c.key = key
		c.pixels, err = c.load(ctx, tier.Path(key, tier.Original), tier.Original)
	}
	return provenCut(c.pixels, at.Rect, s.Sprite), err
}

// load decodes a published file, or returns nil if it is not to be had.
func (c *carrier) load(ctx context.Context, path string, v asset.Variant) (*image.NRGBA, error) {
	found, err := c.store.Obtain(ctx, c.Fetch, path, v.File)
	if !found {
		return nil, err
	}
	data, err := c.store.Get(v.File)
	if err != nil {
		return nil, err
	}
	return source.DecodePublished(data)
}

// provenCut returns a part of an image only if it is the very pixels of the sprite.
func provenCut(img *image.NRGBA, box format.Rect, s *asset.Sprite) *image.NRGBA {
	if img == nil || !box.Rectangle().In(img.Rect) {
		return nil
	}
	part := source.Cut(img, box.Rectangle(), s.Data)
	if source.PixelsOf(part, s.Data) != s.Pixels {
		return nil
	}
	return part
}
