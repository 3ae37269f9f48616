package raster

import "image"

// Grid describes a baked animation sheet: equal cells, of which the first
// Frames, counted row by row, are used. Columns and Rows are at least 1, and
// Frames is at most their product.
type Grid struct{ Columns, Rows, Frames int }

// cell returns where frame i lies on a sheet with these bounds.
func (g Grid) cell(bounds image.Rectangle, i int) image.Rectangle {
	w, h := bounds.Dx()/g.Columns, bounds.Dy()/g.Rows
	return image.Rect(0, 0, w, h).Add(bounds.Min).Add(image.Pt(i%g.Columns*w, i/g.Columns*h))
}

// FrameBoxes returns the [Drawn] box of each used frame, relative to the
// frame's own corner. A blank frame has the zero rectangle.
func FrameBoxes(sheet *image.NRGBA, g Grid, threshold uint8) []image.Rectangle {
	boxes := make([]image.Rectangle, g.Frames)
	for i := range boxes {
		cell := g.cell(sheet.Rect, i)
		if box := Drawn(part(sheet, cell), threshold); !box.Empty() {
			boxes[i] = box.Sub(cell.Min)
		}
	}
	return boxes
}

// Gather returns a transparent image of the given size with each rectangle
// from[i], in sheet's coordinates, copied byte for byte to the corner to[i].
func Gather(sheet *image.NRGBA, from []image.Rectangle, to []image.Point, size image.Point) *image.NRGBA {
	gathered := image.NewNRGBA(image.Rectangle{Max: size})
	for i, r := range from {
		copyRows(gathered, to[i], sheet, r)
	}
	return gathered
}

// Paste copies an image byte for byte to a corner of a sheet.
func Paste(sheet, img *image.NRGBA, at image.Point) { copyRows(sheet, at, img, img.Rect) }
