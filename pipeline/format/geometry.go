package format

import (
	"image"
	"math"
)

// SizeOf returns a point as a size.
func SizeOf(p image.Point) Size { return Size{W: p.X, H: p.Y} }

// Point returns the size as a point.
func (s Size) Point() image.Point { return image.Pt(s.W, s.H) }

// Scaled returns the size times a factor, with no side under one pixel.
func (s Size) Scaled(factor float64) Size {
	side := func(n int) int { return max(1, int(math.Round(float64(n)*factor))) }
	return Size{W: side(s.W), H: side(s.H)}
}

// RectOf returns a rectangle by its corner and size.
func RectOf(r image.Rectangle) Rect { return Rect{X: r.Min.X, Y: r.Min.Y, W: r.Dx(), H: r.Dy()} }

// Rectangle is the inverse of RectOf.
func (r Rect) Rectangle() image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.W, r.Y+r.H) }

// Stretch takes a box from one frame size to another. It rounds outwards, so that
// the box still holds all that it did.
func (r Rect) Stretch(from, to Size) image.Rectangle {
	right := ((r.X+r.W)*to.W + from.W - 1) / from.W
	bottom := ((r.Y+r.H)*to.H + from.H - 1) / from.H
	return image.Rect(r.X*to.W/from.W, r.Y*to.H/from.H, right, bottom)
}

// Cell returns the rectangle of the grid's nth frame.
func (g Grid) Cell(n int, frame Size) image.Rectangle {
	corner := image.Pt(n%g.Columns*frame.W, n/g.Columns*frame.H)
	return image.Rectangle{Min: corner, Max: corner.Add(frame.Point())}
}

// Divides reports whether the grid cuts a picture into whole frames.
func (g Grid) Divides(s Size) bool { return s.W%g.Columns == 0 && s.H%g.Rows == 0 }

// Scaled returns borders for a picture at a scale. Nil stays nil, and a scale of 0 changes nothing.
func (b *Borders) Scaled(scale float64) *Borders {
	if b == nil || scale == 0 {
		return b
	}
	side := func(n int) int { return int(math.Round(float64(n) * scale)) }
	return &Borders{Left: side(b.Left), Top: side(b.Top), Right: side(b.Right), Bottom: side(b.Bottom)}
}

// BordersOf reads left, top, right and bottom. Nil stays nil.
func BordersOf(sides *[4]int) *Borders {
	if sides == nil {
		return nil
	}
	return &Borders{Left: sides[0], Top: sides[1], Right: sides[2], Bottom: sides[3]}
}
