package layout

import (
	"image"
	"math"

	"spritekiln/pipeline/asset"
)

// Tight lays frames out on one sheet of any size up to maxSide, with the least
// area it finds, and returns each frame's corner. Frames have the cells of a style, and
// may touch the sheet's edge unless it aligns them. An empty frame takes no room and
// is put at zero; a sheet is at least 1 × 1. If the frames do not fit, ok is false.
func Tight(sizes []image.Point, maxSide int, style asset.Style) (size image.Point, at []image.Point, ok bool) {
	// The cells start outside the sheet by overhang, on every side.
	overhang := 0
	if style.Step() == 1 {
		overhang = style.Reach()
	}
	widest := maxSide + 2*overhang
	inset := image.Pt(1, 1).Mul(style.Reach() - overhang)
	var frames []frame
	for i, s := range sizes {
		if s.X > 0 && s.Y > 0 {
			frames = append(frames, frame{i, image.Pt(style.CellSide(s.X), style.CellSide(s.Y))})
		}
	}
	at = make([]image.Point, len(sizes))
	if len(frames) == 0 {
		return image.Pt(1, 1), at, true
	}
	frames = ranked(frames, func(f frame) int64 { return byHeight(f.cell) })
	best, trial := math.MaxInt, make([]image.Point, len(sizes))
	// The widths worth trying are those at which the first row ends on a frame.
	width := 0
	for _, f := range frames {
		width = min(width+f.cell.X, widest)
		s := shelve(frames, width, trial).Sub(image.Pt(2*overhang, 2*overhang))
		if max(s.X, s.Y) <= maxSide && area(s) < best {
			best, size, ok = area(s), s, true
			at, trial = trial, at
		}
		if width == widest {
			break
		}
	}
	if !ok {
		return image.Point{}, nil, false
	}
	for _, f := range frames {
		at[f.index] = at[f.index].Add(inset)
	}
	return size, at, true
}

type frame struct {
	index int
	cell  image.Point
}

// shelve sets frames in rows no wider than width, and returns the size that their cells take.
func shelve(frames []frame, width int, at []image.Point) image.Point {
	var next, size image.Point
	for _, f := range frames {
		if next.X+f.cell.X > width {
			next = image.Pt(0, size.Y)
		}
		at[f.index] = next
		next.X += f.cell.X
		size = image.Pt(max(size.X, next.X), max(size.Y, next.Y+f.cell.Y))
	}
	return size
}
