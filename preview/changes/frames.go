package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/preview"
)

// reel is one picture or animation of a file, on one side.
type reel struct {
	// name tells it from the file's others.
	name   string
	frames []frame
	fps    float64
	// data means that alpha is not opacity, so that colour under it counts.
	data bool
}

// frame is cut from a picture's original, so that no encoder's noise shows as a change.
type frame struct {
	preview.Cut
	// sheet gives the pixels of the Cut's File.
	sheet func() (*image.NRGBA, error)
	format.Drawing
	// content is the same for frames that are sure to look alike.
	content string
}

func (f frame) pixels() (*image.NRGBA, error) {
	sheet, err := f.sheet()
	if err != nil {
		return nil, err
	}
	return f.Draw(sheet), nil
}

func (f frame) shapedAs(other frame) bool {
	return f.Size == other.Size && slices.Equal(f.marks(), other.marks())
}

// sameAs reports whether two frames are sure to have the same pixels and marks.
func (f frame) sameAs(other frame) bool {
	return f.content == other.content && f.shapedAs(other)
}

// looksLike is sameAs that also looks at the pixels, since one changed frame gives all of a
// baked sheet's frames a new file.
func (f frame) looksLike(other frame) bool {
	mine, err := f.pixels()
	theirs, otherErr := other.pixels()
	return err == nil && otherErr == nil && f.shapedAs(other) && slices.Equal(mine.Pix, theirs.Pix)
}

// storeFunc is a preview.Store.
type storeFunc func(digest.File) ([]byte, error)

func (read storeFunc) Read(f digest.File) ([]byte, error) { return read(f) }

// finder finds the pixels of files on either side.
type finder struct {
	ctx      context.Context
	found    *pipeline.Difference
	pictures *preview.Pictures
}

func newFinder(ctx context.Context, d *pipeline.Difference) *finder {
	return &finder{ctx, d, preview.NewPictures(256 * size.MB)}
}

// reels returns those of a version of a file: from the side's own pictures if they are to be
// had, or else drawn again from the file. It fails with fs.ErrNotExist if neither can be done.
func (f *finder) reels(side pipeline.Side, file string, version digest.Content) ([]reel, error) {
	if s, _ := side.Catalog.Source(file); s.Version == version {
		reels := f.cut(side, file, func(path string, original digest.File) ([]byte, error) { return f.found.Read(f.ctx, path, original) })
		err := allThere(reels)
		if !errors.Is(err, fs.ErrNotExist) {
			return reels, err
		}
	}
	again, err := f.found.Redraw(f.ctx, side, file, version)
	if err != nil {
		return nil, err
	}
	side.Catalog = again.Catalog
	reels := f.cut(side, file, func(_ string, original digest.File) ([]byte, error) { return again.Originals[original.Hash], nil })
	if len(reels) == 0 {
		return nil, fs.ErrNotExist
	}
	return reels, allThere(reels)
}

func allThere(reels []reel) error {
	for _, r := range reels {
		for _, frame := range r.frames {
			if _, err := frame.sheet(); err != nil {
				return err
			}
		}
	}
	return nil
}

// cut gives a reel for each baked sheet, and for each run of a file's numbered sprites.
func (f *finder) cut(side pipeline.Side, file string, read func(string, digest.File) ([]byte, error)) (reels []reel) {
	g := side.Catalog[side.Catalog.GroupOf(file)]
	treatment := side.Settings.Treatment(file)
	whole := func(key string) frame {
		tier := g.Pictures[key].Full()
		store := storeFunc(func(original digest.File) ([]byte, error) { return read(tier.Path(key, tier.Original), original) })
		return frame{
			Cut:     preview.Cut{From: image.Rectangle{Max: tier.Size.Point()}, Size: tier.Size.Point()},
			content: string(tier.Original.Hash),
			sheet: func() (*image.NRGBA, error) {
				if tier.Original.Hash == "" {
					return nil, fs.ErrNotExist
				}
				return f.pictures.Load(f.ctx, store, tier.Original.File)
			},
		}
	}
	for _, a := range g.Sources[file].Assets {
		key := a.PictureKey(file)
		switch {
		case a.Sprite != nil:
			sheet, at, _ := g.SheetOf(a.Name)
			one := whole(sheet)
			one.Cut = preview.Cut{From: at.Rectangle(), At: a.Sprite.Box.Rectangle().Min, Size: a.Sprite.Size.Point()}
			one.Drawing = treatment.Drawing(file, a)
			one.content = fmt.Sprint(a.Sprite.Size, a.Sprite.Box, a.Sprite.Pixels)
			run, _ := format.SequenceOf(a.Name)
			run = strings.TrimLeft(strings.TrimPrefix(run, format.Stem(file)), "/")
			if len(g.Sources[file].Assets) == 1 {
				run = ""
			}
			if len(reels) == 0 || reels[len(reels)-1].name != run {
				reels = append(reels, reel{name: run, fps: cmp.Or(treatment.FPS, side.Settings.Export.FPS), data: a.Sprite.Data})
			}
			reels[len(reels)-1].frames = append(reels[len(reels)-1].frames, one)
		case a.Baked != nil:
			r := reel{fps: side.Settings.BakedTiming(file, a, unitOf(g, file)).FPS, data: g.Pictures[key].Data}
			if len(g.Sources[file].Assets) > 1 {
				r.name = path.Base(format.Stem(key))
			}
			tier := g.Pictures[key].Full()
			for i, cut := range preview.BakedCuts(tier, a.Baked.Grid) {
				// A file of a numbered run is only one of its sheet's frames.
				if a.Frame > 0 && a.Frame != i+1 {
					continue
				}
				one := whole(key)
				one.Cut = cut
				one.content += fmt.Sprint(cut.From)
				one.Marks = treatment.Marks(a, len(r.frames)).Scaled(float64(tier.Frame.W) / float64(max(1, a.Baked.Frame.W)))
				r.frames = append(r.frames, one)
			}
			reels = append(reels, r)
		case a.Kind.HasPicture():
			one := whole(key)
			one.Drawing = treatment.Drawing(file, a)
			reels = append(reels, reel{frames: []frame{one}, data: g.Pictures[key].Data})
		}
	}
	return reels
}

func unitOf(g asset.Group, file string) *asset.Unit {
	for path, a := range g.Assets() {
		if a.Unit != nil && asset.UnitName(path) == asset.UnitName(file) {
			return a.Unit
		}
	}
	return nil
}

// mark is a pivot, a point or a box, in a frame's pixels.
type mark struct {
	Kind, Name string
	X, Y, W, H float64
}

// marks returns those of the frame, in a fixed order. Nine-slice borders are the box within them.
func (f frame) marks() (all []mark) {
	w, h := float64(f.Size.X), float64(f.Size.Y)
	if f.Anchor != nil {
		all = append(all, mark{Kind: "pivot", X: f.Anchor[0] * w, Y: f.Anchor[1] * h})
	}
	if b := f.Borders; b != nil {
		all = append(all, mark{Kind: "borders", X: float64(b.Left), Y: float64(b.Top), W: w - float64(b.Left+b.Right), H: h - float64(b.Top+b.Bottom)})
	}
	for name, p := range f.Points {
		all = append(all, mark{Kind: "point", Name: name, X: p.X, Y: p.Y})
	}
	for name, b := range f.Boxes {
		all = append(all, mark{"box", name, b.X, b.Y, b.W, b.H})
	}
	slices.SortFunc(all, func(a, b mark) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return all
}
