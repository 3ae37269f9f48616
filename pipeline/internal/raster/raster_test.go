package raster

import (
	"flag"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that every run tries the same cases unless
// -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func points(r image.Rectangle) []image.Point {
	var all []image.Point
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			all = append(all, image.Pt(x, y))
		}
	}
	return all
}

func pixel(img *image.NRGBA, p image.Point) color.NRGBA { return img.NRGBAAt(p.X, p.Y) }

func drawPoint(t *rapid.T, label string, least, most int) image.Point {
	n := rapid.IntRange(least, most)
	return image.Pt(n.Draw(t, label+".x"), n.Draw(t, label+".y"))
}

// drawImage makes a sub-image of noise, with colour under its transparent pixels
// and more noise around it.
func drawImage(t *rapid.T, size image.Point) *image.NRGBA {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	density := rapid.SampledFrom([]float64{0.3, 0.02, 0.1, 1, 0}).Draw(t, "density")
	bounds := image.Rectangle{Max: size}.Add(drawPoint(t, "origin", -3, 3))
	img := image.NewNRGBA(bounds.Inset(-2))
	for _, p := range points(img.Rect) {
		n := random.Uint32()
		c := color.NRGBA{R: byte(n), G: byte(n >> 8), B: byte(n >> 16)}
		if random.Float64() < density {
			c.A = []byte{1, 255, byte(n >> 24)}[random.IntN(3)]
		}
		img.SetNRGBA(p.X, p.Y, c)
	}
	return img.SubImage(bounds).(*image.NRGBA)
}

func drawSprite(t *rapid.T) *image.NRGBA { return drawImage(t, drawPoint(t, "size", 1, 14)) }

// slowDrawn is the box of the visible pixels of r that reach threshold.
func slowDrawn(img *image.NRGBA, r image.Rectangle, threshold uint8) (box image.Rectangle) {
	for _, p := range points(r) {
		if alpha := pixel(img, p).A; alpha > 0 && alpha >= threshold {
			box = box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		}
	}
	return box
}

func TestDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, threshold := drawImage(t, drawPoint(t, "size", 0, 14)), rapid.Byte().Draw(t, "threshold")
		if got, want := Drawn(img, threshold), slowDrawn(img, img.Rect, threshold); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCrop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img := drawSprite(t)
		r := image.Rectangle{Max: drawPoint(t, "crop", 0, 16)}.Add(drawPoint(t, "corner", -6, 14))
		got := Crop(img, r)
		if got.Rect != r.Sub(r.Min) {
			t.Fatalf("a crop of %v has bounds %v", r, got.Rect)
		}
		for _, p := range points(got.Rect) {
			if want := pixel(img, p.Add(r.Min)); pixel(got, p) != want {
				t.Fatalf("at %v: got %v, want %v", p, pixel(got, p), want)
			}
		}
	})
}

func TestClearHidden(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img := drawSprite(t)
		want := &image.NRGBA{Pix: slices.Clone(img.Pix), Stride: img.Stride, Rect: img.Rect}
		for _, p := range points(want.Rect) {
			if pixel(want, p).A == 0 {
				want.SetNRGBA(p.X, p.Y, color.NRGBA{})
			}
		}
		if ClearHidden(img); !slices.Equal(img.Pix, want.Pix) {
			t.Fatalf("got %v, want %v", img.Pix, want.Pix)
		}
	})
}
