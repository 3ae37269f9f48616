package pack

import (
	"context"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// putBaked records a sheet at each tier, drawing those that differ from the
// artist's file.
func (g *group) putBaked(ctx context.Context, u *unit, b *baked) (err error) {
	tiers := b.shapes(g.Settings, u.factorOf(b, g.Settings))
	pixels := b.recipe(b.about.Grid, tiers)
	for i, tier := range tiers {
		tiers[i].Original = b.measured.Original
		if tier.Frame == b.about.Frame && tier.Cells == nil {
			continue
		}
		reshape := func(img *image.NRGBA) *image.NRGBA { return b.reshape(img, tier) }
		tiers[i].Original, err = g.redraw(ctx, b, b.recipe(b.about.Grid, tier), reshape)
		if err != nil {
			return err
		}
	}
	if g.Settings.Animations.Shrink {
		g.checkTexture(b.Path, tiers[0].Size, "Bake smaller frames.", "")
	} else {
		g.checkTexture(b.Path, tiers[0].Size, "Have frames shrunk to their footprints, or bake smaller ones.", problem.ShrinkUnits)
	}
	g.putPicture(b.Path, asset.Picture{Kind: asset.KindBaked, Data: b.Data, Pixels: pixels, Tiers: tiers})
	return nil
}

// recipe identifies pixels that are made from the sheet in some way.
func (b *baked) recipe(how ...any) digest.Recipe {
	return recipeOf(b.Version, b.Data, b.block > 0, how)
}

// resize gives some of the sheet's frames a size that [baked.allowed] has allowed.
func (b *baked) resize(img *image.NRGBA, grid format.Grid, frame format.Size) *image.NRGBA {
	switch {
	case frame == b.about.Frame:
		return img
	case b.block > 0:
		return raster.Reduce(img, b.about.Frame.W/frame.W)
	}
	return raster.ResizeFrames(img, raster.Grid(grid), frame.Point())
}

// redraw returns the PNG of a picture that is made from a baked sheet.
func (g *group) redraw(ctx context.Context, b *baked, recipe digest.Recipe, draw func(*image.NRGBA) *image.NRGBA) (asset.Variant, error) {
	png, err := g.cache.drawn(recipe, func() ([]byte, error) {
		release, err := g.reserve(ctx, 2*size.Decoded(b.measured.Size.W, b.measured.Size.H))
		if err != nil {
			return nil, err
		}
		defer release()
		img, err := source.Load(g.store, b.sources[0].path, b.measured.Original, b.Data)
		if err != nil {
			return nil, err
		}
		return codec.EncodeOriginal(draw(img), b.Data), nil
	})
	return asset.Variant{Format: "png", File: png}, err
}

// reshape draws one of the sheet's shapes.
func (b *baked) reshape(img *image.NRGBA, tier asset.Tier) *image.NRGBA {
	img = b.resize(img, b.about.Grid, tier.Frame)
	if tier.Cells == nil {
		return img
	}
	from := make([]image.Rectangle, len(tier.Cells))
	to := make([]image.Point, len(tier.Cells))
	for i, c := range tier.Cells {
		corner := b.about.Cell(i, tier.Frame).Min.Add(image.Pt(c[4], c[5]))
		from[i] = image.Rect(0, 0, c[2], c[3]).Add(corner)
		to[i] = image.Pt(c[0], c[1])
	}
	return raster.Gather(img, from, to, tier.Size.Point())
}
