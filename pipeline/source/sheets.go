package source

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
)

// NoGrid is the fault of a still picture in a unit's folder that nothing cuts into frames.
func NoGrid(path string) problem.Problem {
	return problem.Problem{
		Kind:     problem.Undivided,
		Severity: problem.Warning, Path: path, Text: "Skipped: nothing says how it divides into frames.",
		Fix: "Say how many columns and rows it has.", Action: problem.SetGrid,
	}
}

// addSheets measures the baked sheets of a file: one for each clip of an animation, or
// else the file's own picture, cut by its grid. whole gives the file's own original.
func (m *measurer) addSheets(read codec.Source, whole func() (asset.Variant, error)) error {
	clips := clipsOf(read)
	if len(read.Frames) == 1 && (m.Grid.Frames > 0 || len(clips) == 0) {
		return m.addGrid(read.Image, whole)
	}
	m.Derived = true
	played := map[int]bool{}
	for _, clip := range clips {
		var frames []*image.NRGBA
		playback := asset.Playback{Once: !clip.Loop}
		for _, i := range clip.Frames {
			frames = append(frames, read.Frames[i].Image)
			playback.Millis = append(playback.Millis, read.Frames[i].Millis)
			played[i] = true
		}
		sheet, err := joinSheet(m.store, frames, m.MeasureKey)
		if err != nil {
			return err
		}
		sheet.Clip, sheet.Playback = clip.Name, playback
		for _, i := range clip.Frames {
			sheet.FileFrames = append(sheet.FileFrames, i+1)
			sheet.Anchor = cmp.Or(sheet.Anchor, anchorOf(read.Frames[i]))
		}
		m.Parts = append(m.Parts, sheet)
	}
	if left := len(read.Frames) - len(played); left > 0 {
		m.Problems = append(m.Problems, problem.Problem{
			Kind:     problem.Untagged,
			Severity: problem.Note, Text: "Not published: " + size.Plural(left, "frame") + " under no tag.",
			Fix: "Tag them with the name of an animation, if the game needs them.",
		})
	}
	return nil
}

func (m *measurer) addGrid(img *image.NRGBA, whole func() (asset.Variant, error)) error {
	if m.Grid.Frames == 0 {
		return NoGrid("")
	}
	sheet, err := measureSheet(img, m.Grid, m.MeasureKey)
	if err == nil {
		sheet.Original, err = whole()
	}
	m.Parts = append(m.Parts, sheet)
	return err
}

func measureSheet(img *image.NRGBA, grid format.Grid, key MeasureKey) (Measurement, error) {
	m := Measurement{Size: format.SizeOf(img.Rect.Size()), Grid: grid}
	frame, err := frameSize(m.Size, grid)
	if err != nil {
		return m, err
	}
	m.Frames = raster.FrameBoxes(img, raster.Grid(grid), 1)
	for _, box := range raster.FrameBoxes(img, raster.Grid(grid), key.Threshold) {
		m.Box = m.Box.Union(box)
	}
	m.Colours = Colours(img, key.Data, asset.Tier{Frame: frame}.Frames(grid)...)
	m.Normals = key.Normals && raster.HoldsNormals(img)
	if block := raster.Block(img, frame.Point()); block > 1 {
		m.Block = block
	}
	return m, nil
}

// Join makes the baked sheet at path of frames that are files of their own. Each load gives
// the next. Frames of several sizes are joined by their top left corners.
func Join(store *cache.Store, path string, key MeasureKey, loads []func() (*image.NRGBA, error)) (Reading, error) {
	r := Reading{Derived: true}
	var frames []*image.NRGBA
	var frame image.Point
	for _, load := range loads {
		img, err := load()
		if err != nil {
			return r, err
		}
		frames = append(frames, img)
		frame = image.Pt(max(frame.X, img.Rect.Dx()), max(frame.Y, img.Rect.Dy()))
		// The limit is checked as they come, so that too many are never all in memory.
		if _, err := gridFor(len(loads), frame); err != nil {
			return r, problem.From(err).At(path)[0]
		}
	}
	if slices.ContainsFunc(frames, func(img *image.NRGBA) bool { return img.Rect.Size() != frame }) {
		r.Problems = problem.List{{
			Severity: problem.Warning, Text: "The frames of its animation differ in size, and are lined up by their top left corners.",
			Fix: "Export them at one size.",
		}}
	}
	sheet, err := joinSheet(store, frames, key)
	r.Parts = []Measurement{sheet}
	return r, err
}

func joinSheet(store *cache.Store, frames []*image.NRGBA, key MeasureKey) (Measurement, error) {
	var frame image.Point
	for _, img := range frames {
		frame = image.Pt(max(frame.X, img.Rect.Dx()), max(frame.Y, img.Rect.Dy()))
	}
	grid, err := gridFor(len(frames), frame)
	if err != nil {
		return Measurement{}, err
	}
	sheet := image.NewNRGBA(image.Rect(0, 0, grid.Columns*frame.X, grid.Rows*frame.Y))
	for i, img := range frames {
		raster.Paste(sheet, img, grid.Cell(i, format.SizeOf(frame)).Min)
	}
	m, err := measureSheet(sheet, grid, key)
	if err == nil {
		m.Original, err = Keep(store, sheet, key.Data)
	}
	return m, err
}

// gridFor returns a grid near to a square with the fewest empty cells, since those take memory too.
func gridFor(frames int, frame image.Point) (best format.Grid, err error) {
	square := math.Sqrt(float64(frames*frame.Y) / float64(frame.X))
	cost := func(g format.Grid) float64 {
		return float64(g.Columns*g.Rows) + 0.4*math.Abs(math.Log2(float64(g.Columns)/square))
	}
	for columns := max(1, min(frames, int(square/2))); columns <= min(frames, int(2*square)+1); columns++ {
		g := format.Grid{Columns: columns, Rows: (frames + columns - 1) / columns, Frames: frames}
		w, h := g.Columns*frame.X, g.Rows*frame.Y
		if max(w, h) <= codec.MaxSide && w*h <= codec.MaxPixels && (best.Frames == 0 || cost(g) < cost(best)) {
			best = g
		}
	}
	if best.Frames == 0 {
		fault := fmt.Sprintf("Cannot be used: %s of %s × %s px are more than one sheet can hold.",
			size.Plural(frames, "frame"), size.Count(frame.X), size.Count(frame.Y))
		return best, problem.Refusal("", fault, "Render fewer or smaller frames.")
	}
	return best, nil
}

// Frame returns the pixels of a file that is one frame of an animation.
func (f File) Frame() (*image.NRGBA, error) {
	_, read, _, err := f.read(func(size.DecodedBytes) (func(), error) { return func() {}, nil })
	if err == nil && len(read.Frames) > 1 {
		err = problem.Refusal(f.Path, "Cannot be used: it is an animation, and is numbered like one frame of another.", "Take the number out of its name.")
	}
	return read.Image, err
}
