package pack

import (
	"context"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/raster"
)

// putBaked records a sheet at each tier, drawing those that differ from the
// artist's file.
func (g *group) putBaked(ctx context.Context, u *unit, b *baked) error {
	pictures := b.shapes(g.Settings.Animations, u.factor(g.Settings))
	inputs := []any{b.content.Hash, b.about}
	for i := range pictures {
		p := &pictures[i]
		recipe := digest.RecipeOf(b.content.Hash, b.about.Grid, p)
		inputs = append(inputs, recipe)
		file, ext := b.Original, b.Ext
		if p.FrameSize != b.about.Source || p.Cells != nil {
			var err error
			file, err = g.redraw(ctx, b, recipe, func(img *image.NRGBA) *image.NRGBA { return b.reshape(img, *p) })
			if ext = "png"; err != nil {
				return err
			}
		}
		p.Format, p.Files = ext, map[string]digest.File{ext: file}
	}
	g.checkTexture(b.Path, pictures[0].Size, "Turn on shrink under [animations], or bake smaller frames.")
	e := lock.Entry{Kind: lock.Baked, Picture: pictures[0], Animation: &b.about, Source: b.content.Hash}
	if len(pictures) > 1 {
		e.Tiers = pictures[1:]
	}
	g.putForContest(b.Path, e, g.task(b.Treatment), inputs...)
	return nil
}

// redraw returns the PNG of a picture that is made from a baked sheet.
func (g *group) redraw(ctx context.Context, b *baked, recipe digest.Recipe, draw func(*image.NRGBA) *image.NRGBA) (digest.File, error) {
	return g.notes.drawn(recipe, func() ([]byte, error) {
		release, err := g.reserve(ctx, 2*size.Decoded(b.Size.W, b.Size.H))
		if err != nil {
			return nil, err
		}
		defer release()
		img, err := b.decode()
		if err != nil {
			return nil, err
		}
		return codec.EncodePNG(draw(img)), nil
	})
}

// reshape draws one of the sheet's shapes.
func (b *baked) reshape(img *image.NRGBA, p lock.Picture) *image.NRGBA {
	if p.FrameSize != b.about.Source {
		img = raster.ResizeFrames(img, raster.Grid(b.about.Grid), pointOf(p.FrameSize))
	}
	if p.Cells == nil {
		return img
	}
	from, to := make([]image.Rectangle, len(p.Cells)), make([]image.Point, len(p.Cells))
	for i, c := range p.Cells {
		corner := image.Pt(i%b.about.Columns*p.FrameSize.W+c[4], i/b.about.Columns*p.FrameSize.H+c[5])
		from[i], to[i] = image.Rect(0, 0, c[2], c[3]).Add(corner), image.Pt(c[0], c[1])
	}
	return raster.Gather(img, from, to, pointOf(p.Size))
}
