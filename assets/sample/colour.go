package sample

import (
	"image/color"
	"math"
)

// A colour has straight alpha, and channels from 0 to 1.
type colour struct{ r, g, b, a float64 }

var (
	ink     = rgb(0x1d1528)
	sunbeam = rgb(0xfff6dc)
	steel   = rgb(0xb4c2d2)
	gold    = rgb(0xf2b632)
	wood    = rgb(0x96603a)
	leather = rgb(0x65412f)
	bone    = rgb(0xe9e2c8)
	ruby    = rgb(0xdc3c46)
	azure   = rgb(0x3f9be6)
)

func rgb(hex uint32) colour {
	return colour{float64(hex>>16) / 255, float64(hex>>8&0xff) / 255, float64(hex&0xff) / 255, 1}
}

func (c colour) mix(d colour, t float64) colour {
	return colour{lerp(c.r, d.r, t), lerp(c.g, d.g, t), lerp(c.b, d.b, t), lerp(c.a, d.a, t)}
}

// lit warms a colour for an amount above zero, and cools it for one below.
func (c colour) lit(amount float64) colour {
	if amount < 0 {
		return c.mix(rgb(0x241a45), -amount)
	}
	return c.mix(sunbeam, amount)
}

func (c colour) faded(opacity float64) colour {
	c.a *= opacity
	return c
}

func (c colour) nrgba() color.NRGBA {
	level := func(v float64) uint8 { return uint8(min(max(v, 0), 1)*255 + 0.5) }
	return color.NRGBA{level(c.r), level(c.g), level(c.b), level(c.a)}
}

func lerp(a, b, t float64) float64 { return a + (b-a)*t }

// ramp eases from 0 where v is from to 1 where v is to.
func ramp(from, to, v float64) float64 {
	t := min(max((v-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// scatter is a number from 0 to 1 that looks random and depends only on i and j.
func scatter(i, j int) float64 {
	h := uint32(i)*0x9e3779b1 + uint32(j)*0x85ebca77 + 0x27d4eb2f
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h^h>>15) / (1 << 32)
}

// noise is smooth, from 0 to 1, with features about one unit wide and finer detail on top.
func noise(x, y float64) float64 {
	sum, weight := 0.0, 8.0/15
	for range 4 {
		fx, fy := math.Floor(x), math.Floor(y)
		i, j, s, t := int(fx), int(fy), ramp(0, 1, x-fx), ramp(0, 1, y-fy)
		sum += weight * lerp(lerp(scatter(i, j), scatter(i+1, j), s), lerp(scatter(i, j+1), scatter(i+1, j+1), s), t)
		x, y, weight = x*2+17.3, y*2+5.7, weight/2
	}
	return sum
}
