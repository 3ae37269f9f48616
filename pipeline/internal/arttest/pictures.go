// Package arttest draws pictures for tests, and runs the outside programs that
// check our codecs. The same arguments always give the same picture.
package arttest

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// Draw returns a picture with the colour that at gives for each pixel.
func Draw(w, h int, at func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			img.SetNRGBA(x, y, at(x, y))
		}
	}
	return img
}

func wave(x, y int, across, down float64) uint8 {
	return uint8(128 + 90*math.Sin(float64(x)/across)*math.Cos(float64(y)/down))
}

// Painting is opaque and smooth, with a little grain. Lossy encoders win it.
func Painting(w, h int) *image.NRGBA {
	grain := rand.New(rand.NewPCG(1, 1))
	return Draw(w, h, func(x, y int) color.NRGBA {
		g := uint8(grain.IntN(7))
		return color.NRGBA{wave(x, y, 17, 29) + g, wave(x, y, 31, 13) + g, wave(y, x, 23, 37) + g, 255}
	})
}

// Panel is dark and finely textured. A lossy encoder wipes its grain at a good PSNR.
func Panel(w, h int) *image.NRGBA {
	grain := rand.New(rand.NewPCG(4, 4))
	blotches := Noise(w/2+1, h/2+1)
	return Draw(w, h, func(x, y int) color.NRGBA {
		g := blotches.NRGBAAt(x/2, y/2).R / 32
		return color.NRGBA{20 + g + uint8(grain.IntN(5)), 18 + g + uint8(grain.IntN(5)), 24 + g + uint8(grain.IntN(5)), 255}
	})
}

// Sprite is a painted disc with a wide soft edge. The paint goes on under alpha 0.
func Sprite(w, h int) *image.NRGBA {
	paint := Painting(w, h)
	return Draw(w, h, func(x, y int) color.NRGBA {
		c := paint.NRGBAAt(x, y)
		fromCentre := math.Hypot(float64(x)/float64(w)-0.5, float64(y)/float64(h)-0.5)
		c.A = uint8(255 * min(max((0.4-fromCentre)*6, 0), 1))
		return c
	})
}

// Noise has every byte of every pixel at random.
func Noise(w, h int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix) // It cannot fail.
	return img
}

// PixelArt has five opaque colours with no pattern, and clear black between
// them. Lossless encoders win it.
func PixelArt(w, h int) *image.NRGBA {
	palette := []color.NRGBA{{}, {220, 40, 40, 255}, {30, 160, 60, 255}, {40, 60, 230, 255}, {250, 220, 90, 255}, {20, 10, 30, 255}}
	pick := rand.New(rand.NewPCG(2, 2))
	return Draw(w, h, func(int, int) color.NRGBA { return palette[pick.IntN(len(palette))] })
}

// Furthest returns the largest difference in any byte of two pictures, colour
// under alpha 0 included, or 256 if they differ in size.
func Furthest(a, b *image.NRGBA) int {
	if a.Rect != b.Rect {
		return 256
	}
	most := 0
	for y := range a.Rect.Dy() {
		for i := range 4 * a.Rect.Dx() {
			d := int(a.Pix[y*a.Stride+i]) - int(b.Pix[y*b.Stride+i])
			most = max(most, d, -d)
		}
	}
	return most
}
