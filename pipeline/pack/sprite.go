package pack

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/pack/internal/raster"
	"spritekiln/pipeline/problem"
)

// sprite is one member of an atlas.
type sprite struct {
	// entry is whole but for its place on a sheet.
	entry lock.Entry
	// source is nil for a sprite that is known only from the lock, and whose
	// pixels have to be carried over from its last sheet.
	source *source
	// box is the part of the source that is packed, and kept is that part, if
	// it has been decoded and there was memory to keep it.
	box  image.Rectangle
	kept *image.NRGBA
}

// sprites returns the members of the group's atlas by path: the local files
// that can be packed, and all that the lock has besides.
func (g *group) sprites(ctx context.Context, sources []source) (map[string]*sprite, error) {
	measured := make([]*sprite, len(sources))
	err := parallel.Each(ctx, len(sources), func(i int) (err error) {
		measured[i], err = g.measureSprite(ctx, &sources[i])
		return g.collect(err)
	})
	sprites := make(map[string]*sprite, len(sources))
	for key, e := range g.locked {
		if _, replaced := g.made[key]; e.Kind == lock.Sprite && !e.Removed && !replaced {
			sprites[key] = &sprite{entry: e}
		}
	}
	for _, s := range measured {
		if s != nil {
			sprites[s.source.Path] = s
		}
	}
	return sprites, err
}

func (g *group) measureSprite(ctx context.Context, src *source) (*sprite, error) {
	s := &sprite{source: src}
	f, err := g.measure(ctx, *src, src.question(), func(img *image.NRGBA, f *facts) {
		if f.Box = img.Rect; src.Trim {
			f.Box = raster.Drawn(img, 1)
		}
		pixels := cut(img, f.Box, src.Data)
		if f.Pixels = layout.Blank; !f.Box.Empty() {
			f.Pixels = identify(pixels, src.Data)
		}
		if s.kept = pixels; g.kept.Add(int64(len(pixels.Pix))) > maxKept {
			g.letGo(s)
		}
	})
	if err == nil {
		err = g.checkRoom(src.Path, f.Box.Size())
	}
	if err != nil {
		g.letGo(s)
		return nil, err
	}
	s.box = f.Box
	s.entry = lock.Entry{Kind: lock.Sprite, Data: src.Data, Pixels: f.Pixels, Source: src.content.Hash, Frame: frameOf(f, src.Anchor)}
	if s.entry.Size = f.Size; g.Settings.Pack.SingleSprites {
		s.entry.Picture = f.picture()
	}
	return s, nil
}

func (g *group) letGo(s *sprite) {
	if s.kept != nil {
		g.kept.Add(-int64(len(s.kept.Pix)))
		s.kept = nil
	}
}

func (g *group) checkRoom(key string, s image.Point) error {
	room, side, way := layout.Room(g.Settings.Pack.SheetSize), s.X, "wide"
	if s.Y > s.X {
		side, way = s.Y, "tall"
	}
	if side <= room {
		return nil
	}
	return problem.Problem{
		Severity: problem.Warning, Path: key,
		Text: fmt.Sprintf("Skipped: it is %s px %s and a sheet has room for %s.", size.Count(side), way, size.Count(room)),
		Fix:  "Scale it down, or move it to artwork.",
	}
}

func frameOf(f facts, anchor *[2]float64) *format.Frame {
	frame := &format.Frame{Rect: format.Rect{W: max(f.Box.Dx(), 1), H: max(f.Box.Dy(), 1)}, Anchor: anchor}
	if frame.W != f.Size.W || frame.H != f.Size.H {
		frame.Offset, frame.Source = &format.Point{X: f.Box.Min.X, Y: f.Box.Min.Y}, new(f.Size)
	}
	return frame
}

// cut returns the part of an image that is packed. Sprites that look the same
// get the same bytes, and an empty box gives one clear pixel.
func cut(img *image.NRGBA, box image.Rectangle, data bool) *image.NRGBA {
	if box.Empty() {
		return image.NewNRGBA(image.Rect(0, 0, 1, 1))
	}
	pixels := raster.Crop(img, box)
	if !data {
		raster.ClearHidden(pixels)
	}
	return pixels
}

// identify hashes what cut returned, and how it is to be placed.
func identify(pixels *image.NRGBA, data bool) digest.Content {
	head := binary.AppendVarint(nil, int64(pixels.Rect.Dx()))
	if data {
		head = append(head, "data"...)
	}
	return digest.Of(slices.Concat(head, []byte(digest.Of(pixels.Pix))))
}
