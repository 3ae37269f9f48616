package preview

import (
	"image"

	"spritekiln/pipeline/digest"
)

// Cut is how a game takes one sprite or frame out of a published sheet.
type Cut struct {
	// File is the sheet's winner.
	File digest.File
	// From is the rectangle on the sheet.
	From image.Rectangle
	// At is where From goes in the untrimmed picture, whose size is Size.
	At, Size image.Point
}

// Kept returns the part of the untrimmed picture that is on the sheet.
func (c Cut) Kept() image.Rectangle { return image.Rectangle{Min: c.At, Max: c.At.Add(c.From.Size())} }

// Draw returns the untrimmed picture. Whatever lies off the sheet is clear.
func (c Cut) Draw(sheet *image.NRGBA) *image.NRGBA {
	dst := image.NewNRGBA(image.Rectangle{Max: c.Size})
	shift := c.From.Min.Sub(c.At)
	r := c.From.Intersect(sheet.Rect).Sub(shift).Intersect(dst.Rect)
	// Rows are copied, because image/draw would premultiply them on the way.
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(dst.Pix[dst.PixOffset(r.Min.X, y):][:r.Dx()*4], sheet.Pix[sheet.PixOffset(r.Min.X+shift.X, y+shift.Y):])
	}
	return dst
}
