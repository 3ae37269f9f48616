package score

import (
	"image"
	"image/color"

	"spritekiln/pipeline/internal/arttest"
)

// damaged blurs the colour a little and rounds it to multiples of step, much as
// a lossy encoder does. Alpha stays.
func damaged(img *image.NRGBA, step int) *image.NRGBA {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	spoil := func(here, next uint8) uint8 {
		blurred := (7*int(here) + int(next)) / 8
		return uint8(min(255, (blurred+step/2)/step*step))
	}
	return arttest.Draw(w, h, func(x, y int) color.NRGBA {
		c, next := img.NRGBAAt(x, y), img.NRGBAAt(min(x+1, w-1), y)
		return color.NRGBA{spoil(c.R, next.R), spoil(c.G, next.G), spoil(c.B, next.B), c.A}
	})
}

func damagedPair(img *image.NRGBA, step int) Pair {
	return Pair{Original: img, Decoded: damaged(img, step)}
}

// redraw gives both pictures a new size, with at choosing each pixel from the old one.
func redraw(p Pair, w, h int, at func(old *image.NRGBA, x, y int) color.NRGBA) Pair {
	draw := func(old *image.NRGBA) *image.NRGBA {
		return arttest.Draw(w, h, func(x, y int) color.NRGBA { return at(old, x, y) })
	}
	return Pair{Original: draw(p.Original), Decoded: draw(p.Decoded)}
}

// repeated fills a square with copies of the rectangle r.
func repeated(p Pair, r image.Rectangle, side int) Pair {
	return redraw(p, side, side, func(old *image.NRGBA, x, y int) color.NRGBA {
		return old.NRGBAAt(r.Min.X+x%r.Dx(), r.Min.Y+y%r.Dy())
	})
}

func withMargin(p Pair, margin int) Pair {
	size := p.Original.Rect.Size()
	return redraw(p, size.X+2*margin, size.Y+2*margin, func(old *image.NRGBA, x, y int) color.NRGBA {
		return old.NRGBAAt(x-margin, y-margin)
	})
}

func flat(w, h int, c color.NRGBA) *image.NRGBA {
	return arttest.Draw(w, h, func(int, int) color.NRGBA { return c })
}
