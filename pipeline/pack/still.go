package pack

import (
	"context"
	"fmt"
	"image"
	"path"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// stillSide is the longest side of a still that is cut from a sheet. Every
// unit's still is in memory for the whole match.
const stillSide = 128

// putStill records a unit's stand-in: the artist's own wherever that is, or
// else its first idle frame that is not blank.
func (g *group) putStill(ctx context.Context, u *unit, own []*source.File) error {
	cut, hasOwn := "", false
	for key, p := range u.carried.Pictures {
		if p.Kind != asset.KindStill {
			continue
		}
		if _, hasSource := g.made.Sources[key]; hasSource {
			hasOwn = true
		} else {
			cut = key
		}
	}
	first := asset.FirstIdle(u.all)
	idle := slices.IndexFunc(u.sheets, func(b *baked) bool { return b.Path == first })
	switch {
	case len(own) > 0:
		delete(g.made.Pictures, cut)
		return g.putOwnStill(ctx, own[0])
	case hasOwn || idle < 0:
		return nil
	}
	delete(g.made.Pictures, cut)
	// An animation may be called "still" too.
	name := path.Join(u.folder, "still")
	for u.all[name+".png"] != nil {
		name += "_"
	}
	return g.putCutStill(ctx, name+".png", u.sheets[idle])
}

func (g *group) putOwnStill(ctx context.Context, f *source.File) error {
	key := f.MeasureKey()
	key.Grid = format.Grid{}
	r, _, err := g.measure(ctx, f, key)
	if err != nil {
		return err
	}
	g.putImage(f, r)
	if s := r.Parts[0].Size; max(s.W, s.H) > 2*stillSide {
		g.report(problem.Problem{
			Kind:     problem.LargeStill,
			Severity: problem.Note, Path: f.Path,
			Text: fmt.Sprintf("It takes %s of memory for the whole of a match.", size.Decoded(s.W, s.H)),
			Fix:  fmt.Sprintf("Scale it down to about %d px. It is still drawn as large as a frame.", stillSide),
		})
	}
	return nil
}

func (g *group) putCutStill(ctx context.Context, key string, b *baked) error {
	frame := b.about.Frame
	small := frame
	if longest := max(frame.W, frame.H); longest > stillSide && !b.Data {
		small = frame.Scaled(b.allowed(stillSide / float64(longest)))
	}
	// A unit that fades in would otherwise have nothing to stand in for it.
	first := max(0, slices.IndexFunc(b.measured.Frames, func(box image.Rectangle) bool { return !box.Empty() }))
	cell := b.about.Cell(first, frame)
	recipe := b.recipe("still", cell, small)
	png, err := g.redraw(ctx, b, recipe, func(img *image.NRGBA) *image.NRGBA {
		return b.resize(raster.Crop(img, cell), format.Grid{Columns: 1, Rows: 1, Frames: 1}, small)
	})
	if err != nil {
		return err
	}
	tiers := []asset.Tier{{Scale: 1, Size: small, Original: png}}
	g.putPicture(key, asset.Picture{Kind: asset.KindStill, Data: b.Data, Pixels: recipe, Tiers: tiers})
	return nil
}
