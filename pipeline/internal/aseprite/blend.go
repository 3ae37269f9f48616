package aseprite

import "math"

// The blend modes, by their numbers in a file.
const (
	normal = iota
	multiply
	screen
	overlay
	darken
	lighten
	colourDodge
	colourBurn
	hardLight
	softLight
	difference
	exclusion
	hue
	saturation
	colour
	luminosity
	addition
	subtract
	divide
)

// mixer gives a blend mode's colour for two opaque pixels, with the alpha of the one above.
type mixer func(below, above pixel) pixel

// mixers follow the W3C's Compositing and Blending, and round as Aseprite does,
// so that a frame equals its export. The normal mode has none.
var mixers = [...]mixer{
	multiply:    byChannel(times),
	screen:      byChannel(screened),
	overlay:     byChannel(func(below, above int) int { return hardLit(above, below) }),
	darken:      byChannel(func(below, above int) int { return min(below, above) }),
	lighten:     byChannel(func(below, above int) int { return max(below, above) }),
	colourDodge: byChannel(func(below, above int) int { return quotient(below, 255-above) }),
	colourBurn:  byChannel(func(below, above int) int { return 255 - quotient(255-below, above) }),
	hardLight:   byChannel(hardLit),
	softLight:   byChannel(softLit),
	difference:  byChannel(func(below, above int) int { return max(below-above, above-below) }),
	exclusion:   byChannel(func(below, above int) int { return below + above - 2*times(below, above) }),
	hue:         byColour(func(below, above rgb) rgb { return above.withSaturation(below.saturation()).withLuma(below.luma()) }),
	saturation:  byColour(func(below, above rgb) rgb { return below.withSaturation(above.saturation()).withLuma(below.luma()) }),
	colour:      byColour(func(below, above rgb) rgb { return above.withLuma(below.luma()) }),
	luminosity:  byColour(func(below, above rgb) rgb { return below.withLuma(above.luma()) }),
	addition:    byChannel(func(below, above int) int { return min(below+above, 255) }),
	subtract:    byChannel(func(below, above int) int { return max(below-above, 0) }),
	divide:      byChannel(quotient),
}

// blendRow puts the RGBA pixels of src on the start of dst.
func blendRow(dst, src []byte, mix mixer, opacity int) {
	for i := 0; i+4 <= len(src); i += 4 {
		above := pixel(src[i:])
		below := (*pixel)(dst[i:])
		switch {
		case above == pixel{}:
		case mix == nil && opacity == 255 && above[3] == 255:
			*below = above
		case below[3] == 0:
			above[3] = byte(times(int(above[3]), opacity))
			*below = above
		default:
			*below = blend(*below, above, mix, opacity)
		}
	}
}

// blend puts a pixel on one that is not clear.
func blend(below, above pixel, mix mixer, opacity int) pixel {
	alpha := times(int(above[3]), opacity)
	plain := over(below, above, alpha)
	if mix == nil {
		return plain
	}
	// The mode counts for as much as there is below, and again for as much as the two overlap.
	mixed := over(below, mix(below, above), alpha)
	return towards(towards(plain, mixed, int(below[3])), mixed, times(int(below[3]), alpha))
}

func over(below, above pixel, alpha int) pixel {
	total := alpha + int(below[3]) - times(alpha, int(below[3]))
	for i := range 3 {
		below[i] += byte((int(above[i]) - int(below[i])) * alpha / total)
	}
	below[3] = byte(total)
	return below
}

func towards(from, to pixel, amount int) pixel {
	for i := range 3 {
		from[i] += byte(times(int(to[i])-int(from[i]), amount))
	}
	return from
}

// times multiplies two fractions of 255.
func times(a, b int) int {
	product := a*b + 128
	return (product + product>>8) >> 8
}

// quotient divides two fractions of 255, up to a whole.
func quotient(a, b int) int {
	switch {
	case a == 0:
		return 0
	case a >= b:
		return 255
	}
	return (255*a + b/2) / b
}

func byChannel(mix func(below, above int) int) mixer {
	return func(below, above pixel) pixel {
		for i := range 3 {
			above[i] = byte(mix(int(below[i]), int(above[i])))
		}
		return above
	}
}

func screened(below, above int) int { return below + above - times(below, above) }

func hardLit(below, above int) int {
	if above < 128 {
		return times(below, 2*above)
	}
	return screened(below, 2*above-255)
}

func softLit(below, above int) int {
	b := float64(below) / 255
	strength := float64(2*above-255) / 255
	var reach float64
	switch {
	case strength < 0:
		reach = b * (1 - b)
	case b <= 0.25:
		reach = ((16*b-12)*b + 3) * b
	default:
		reach = math.Sqrt(b) - b
	}
	return int(math.Round(255 * (b + strength*reach)))
}
