package score

import (
	"image"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

const sheetSide = 2048

func reportPerMegapixel(b *testing.B) {
	b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N)/(sheetSide*sheetSide/1e6), "ms/MP")
}

// BenchmarkPicture scores an opaque picture, which needs one background. The
// target is 60 ms for each megapixel.
func BenchmarkPicture(b *testing.B) {
	p := damagedPair(arttest.Painting(sheetSide, sheetSide), 8)
	for b.Loop() {
		p.Picture()
	}
	reportPerMegapixel(b)
}

// BenchmarkSheet scores 784 sprites and then their sheet, each on both backgrounds.
func BenchmarkSheet(b *testing.B) {
	cell := image.Rect(0, 0, 72, 72)
	p := repeated(damagedPair(arttest.Sprite(72, 72), 8), cell, sheetSide)
	var sprites []image.Rectangle
	for i := range 28 * 28 {
		sprites = append(sprites, cell.Add(image.Pt(i%28, i/28).Mul(72)))
	}
	for b.Loop() {
		for _, sprite := range sprites {
			p.Sprite(sprite)
		}
		p.Picture()
	}
	reportPerMegapixel(b)
}
