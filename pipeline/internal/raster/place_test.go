package raster

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// filledWith returns an image of one colour.
func filledWith(r image.Rectangle, c color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(r)
	for _, p := range points(r) {
		img.SetNRGBA(p.X, p.Y, c)
	}
	return img
}

// paint gives every visible pixel one colour, and every hidden one black.
func paint(img *image.NRGBA, c color.NRGBA) {
	for _, p := range points(img.Rect) {
		if c.A = pixel(img, p).A; c.A > 0 {
			img.SetNRGBA(p.X, p.Y, c)
		} else {
			img.SetNRGBA(p.X, p.Y, color.NRGBA{})
		}
	}
}

func channels(c color.NRGBA) [4]float64 {
	return [4]float64{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
}

func nearest(p image.Point, r image.Rectangle) image.Point {
	return image.Pt(min(max(p.X, r.Min.X), r.Max.X-1), min(max(p.Y, r.Min.Y), r.Max.Y-1))
}

// slowBleed is a pixel or, if it is hidden, the colour of its most opaque neighbour, sides before corners.
func slowBleed(img *image.NRGBA, at image.Point) color.NRGBA {
	if pixel(img, at).A > 0 {
		return pixel(img, at)
	}
	for _, steps := range [][]image.Point{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}, {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}} {
		step := slices.MaxFunc(steps, func(a, b image.Point) int { return int(pixel(img, at.Add(a)).A) - int(pixel(img, at.Add(b)).A) })
		if c := pixel(img, at.Add(step)); c.A > 0 {
			return color.NRGBA{R: c.R, G: c.G, B: c.B}
		}
	}
	return pixel(img, at)
}

func TestPlace(t *testing.T) {
	background := color.NRGBA{R: 1, G: 2, B: 3, A: 4}
	rapid.Check(t, func(t *rapid.T) {
		sprite, at, data := drawSprite(t), drawPoint(t, "at", 0, 4), rapid.Bool().Draw(t, "data")
		sheet := filledWith(image.Rect(0, 0, 18, 18), background)
		cell := image.Rectangle{Min: at.Sub(drawPoint(t, "before", 0, 3)), Max: at.Add(sprite.Rect.Size()).Add(drawPoint(t, "after", 0, 5))}
		Place(sheet, sprite, at, cell, data)
		for _, p := range points(sheet.Rect) {
			from := p.Sub(at).Add(sprite.Rect.Min)
			want := pixel(sprite, nearest(from, sprite.Rect))
			if !p.In(cell) {
				want = background
			} else if !data {
				want = slowBleed(sprite, nearest(from, sprite.Rect))
			}
			if pixel(sheet, p) != want {
				t.Fatalf("at %v: got %v, want %v", p, pixel(sheet, p), want)
			}
		}
	})
}

// bilinear samples as a GPU does a straight-alpha texture that is clamped at its edge.
func bilinear(img *image.NRGBA, x, y float64) (sum [4]float64) {
	corner := image.Pt(int(math.Floor(x-0.5)), int(math.Floor(y-0.5)))
	for _, p := range points(image.Rect(0, 0, 2, 2).Add(corner)) {
		weight := (1 - math.Abs(float64(p.X)+0.5-x)) * (1 - math.Abs(float64(p.Y)+0.5-y))
		for i, level := range channels(pixel(img, nearest(p, img.Rect))) {
			sum[i] += weight * level
		}
	}
	return sum
}

// A sprite of one colour, between opaque neighbours, must filter to that colour
// (no fringe) with the alpha it has as a texture of its own (no seam).
func TestFilteringShowsNoSeamOrFringe(t *testing.T) {
	const gutter = 2
	orange, blue := color.NRGBA{R: 250, G: 160, B: 30}, color.NRGBA{B: 255, A: 255}
	rapid.Check(t, func(t *rapid.T) {
		sprite := drawSprite(t)
		paint(sprite, orange)
		sprite = Crop(sprite, sprite.Rect)
		w, h := sprite.Rect.Dx(), sprite.Rect.Dy()
		sheet := image.NewNRGBA(image.Rect(-32, -32, 32, 32))
		Place(sheet, sprite, image.Point{}, sprite.Rect.Inset(-1), false)
		for _, p := range points(image.Rect(-1, -1, 2, 2)) {
			if p != (image.Point{}) {
				at := image.Pt(p.X*(w+gutter), p.Y*(h+gutter))
				Place(sheet, filledWith(sprite.Rect, blue), at, sprite.Rect.Inset(-1).Add(at), false)
			}
		}
		for _, quarters := range points(image.Rect(0, 0, 4*w+1, 4*h+1)) {
			x, y := float64(quarters.X)/4, float64(quarters.Y)/4
			got, want := bilinear(sheet, x, y), channels(orange)
			want[3] = bilinear(sprite, x, y)[3]
			if got != want && got[3]+want[3] > 0 {
				t.Fatalf("at %v, %v: got %v, want %v", x, y, got, want)
			}
		}
	})
}
