package raster

import (
	"image"
	"image/color"
	"testing"
)

// discs returns a sheet of 4 × 4 frames of 512 px, each with a disc half as wide.
func discs() (*image.NRGBA, Grid) {
	sheet := image.NewNRGBA(image.Rect(0, 0, 2048, 2048))
	for _, p := range points(sheet.Rect) {
		if x, y := p.X%512-256, p.Y%512-256; x*x+y*y < 128*128 {
			sheet.SetNRGBA(p.X, p.Y, color.NRGBA{R: byte(x), G: byte(y), A: 255})
		}
	}
	return sheet, Grid{4, 4, 16}
}

func BenchmarkFrameBoxes(b *testing.B) {
	sheet, g := discs()
	b.SetBytes(int64(len(sheet.Pix)))
	for b.Loop() {
		FrameBoxes(sheet, g, 1)
	}
}

func BenchmarkResizeFrames(b *testing.B) {
	sheet, g := discs()
	b.SetBytes(int64(len(sheet.Pix)))
	for b.Loop() {
		ResizeFrames(sheet, g, image.Pt(256, 256))
	}
}

func BenchmarkPlace(b *testing.B) {
	sprite, _ := discs()
	sheet := image.NewNRGBA(sprite.Rect.Inset(-2))
	b.SetBytes(int64(len(sprite.Pix)))
	for b.Loop() {
		Place(sheet, sprite, image.Point{}, sprite.Rect.Inset(-1), false)
	}
}
