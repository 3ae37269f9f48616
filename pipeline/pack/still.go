package pack

import (
	"context"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/raster"
	"spritekiln/pipeline/problem"
)

// stillSide is the longest side of a still that is cut from a sheet. Every
// unit's still is in memory for the whole match.
const stillSide = 128

// putStill records a unit's stand-in: the artist's own wherever that is, or
// else its first idle frame that is not blank.
func (g *group) putStill(ctx context.Context, u *unit, local []source, locked lock.Entries) error {
	idle, key := u.firstIdle(), path.Join(path.Dir(u.key), "still.png")
	if len(local) > 0 {
		key = local[0].Path
	}
	for old, e := range locked {
		switch {
		case e.Kind != lock.Still:
		case e.Source != "" && len(local) == 0:
			return nil
		case e.Source == "" && (old != key || idle == "" && len(local) == 0):
			g.drop(old)
		}
	}
	if len(local) > 0 {
		return g.putOwnStill(ctx, local[0], u.all[idle].Source)
	}
	if i := slices.IndexFunc(u.sheets, func(b *baked) bool { return b.Path == idle }); i >= 0 {
		return g.putCutStill(ctx, key, u.sheets[i])
	}
	return nil
}

// firstIdle returns the path of the first idle sheet or, lacking one, of any.
func (u *unit) firstIdle() string {
	keys := slices.Sorted(maps.Keys(u.all))
	if len(keys) == 0 {
		return ""
	}
	return keys[max(0, slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(u.all[key].Name, "idle") }))]
}

// putOwnStill has the artist's still drawn as large as fits in a frame.
func (g *group) putOwnStill(ctx context.Context, s source, frame format.Size) error {
	f, err := g.measure(ctx, s, s.question(), nil)
	if err != nil {
		return err
	}
	if max(f.Size.W, f.Size.H) > 2*stillSide {
		g.report(problem.Note, s.Path, fmt.Sprintf("It takes %s of memory for the whole of a match.", size.Decoded(f.Size.W, f.Size.H)),
			fmt.Sprintf("Scale it down to about %d px. It is still drawn as large as a frame.", stillSide))
	}
	e := lock.Entry{Kind: lock.Still, Picture: f.picture(), Source: s.content.Hash, Drawn: f.Size}
	if frame.W > 0 {
		e.Drawn = scaled(f.Size, min(float64(frame.W)/float64(f.Size.W), float64(frame.H)/float64(f.Size.H)))
	}
	g.putForContest(s.Path, e, g.task(s.Treatment), s.content.Hash, e.Drawn)
	return nil
}

func (g *group) putCutStill(ctx context.Context, key string, b *baked) error {
	frame, small := b.about.Source, b.about.Source
	if longest := max(frame.W, frame.H); longest > stillSide && !b.Data {
		small = scaled(frame, stillSide/float64(longest))
	}
	// A unit that fades in would otherwise have nothing to stand in for it.
	first := max(0, slices.IndexFunc(b.Frames, func(box image.Rectangle) bool { return !box.Empty() }))
	cell := image.Rect(0, 0, frame.W, frame.H).Add(image.Pt(first%b.about.Columns*frame.W, first/b.about.Columns*frame.H))
	recipe := digest.RecipeOf("still", b.content.Hash, cell, small, b.Data)
	png, err := g.redraw(ctx, b, recipe, func(img *image.NRGBA) *image.NRGBA {
		if img = raster.Crop(img, cell); small == frame {
			return img
		}
		return raster.ResizeFrames(img, raster.Grid{Columns: 1, Rows: 1, Frames: 1}, pointOf(small))
	})
	if err == nil {
		g.putForContest(key, lock.Entry{Kind: lock.Still, Picture: original(small, "png", png), Drawn: frame}, g.task(b.Treatment), recipe)
	}
	return err
}
