package preview

import (
	"image"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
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

// CutOf returns the cut of the sprite at a project path.
func CutOf(entries lock.Entries, path string) Cut {
	f := entries[path].Frame
	c := Cut{File: entries[entries[path].Sheet].Best(), From: rectangle(f.Rect), Size: image.Pt(f.W, f.H)}
	if f.Offset != nil {
		c.At = image.Point{X: f.Offset.X, Y: f.Offset.Y}
	}
	if f.Source != nil {
		c.Size = point(*f.Source)
	}
	return c
}

func rectangle(r format.Rect) image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.W, r.Y+r.H) }

func point(s format.Size) image.Point { return image.Pt(s.W, s.H) }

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
