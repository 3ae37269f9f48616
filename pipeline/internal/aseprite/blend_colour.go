package aseprite

// rgb holds channels from 0 to 1.
type rgb [3]float64

func byColour(mix func(below, above rgb) rgb) mixer {
	fractions := func(p pixel) rgb { return rgb{float64(p[0]) / 255, float64(p[1]) / 255, float64(p[2]) / 255} }
	return func(below, above pixel) pixel {
		for i, v := range mix(fractions(below), fractions(above)) {
			above[i] = byte(int(255 * v))
		}
		return above
	}
}

func (c rgb) least() float64      { return min(c[0], c[1], c[2]) }
func (c rgb) most() float64       { return max(c[0], c[1], c[2]) }
func (c rgb) saturation() float64 { return c.most() - c.least() }

// The conversions stop the compiler from fusing steps, which would round differently on ARM.
func (c rgb) luma() float64 { return float64(0.3*c[0]) + float64(0.59*c[1]) + float64(0.11*c[2]) }

func (c rgb) withLuma(luma float64) rgb {
	shift := luma - c.luma()
	for i := range c {
		c[i] += shift
	}
	// Channels that have left the range are drawn towards grey until all fit.
	luma = c.luma()
	least, most := c.least(), c.most()
	for i := range c {
		if least < 0 {
			c[i] = luma + (c[i]-luma)*luma/(luma-least)
		}
		if most > 1 {
			c[i] = luma + (c[i]-luma)*(1-luma)/(most-luma)
		}
	}
	return c
}

func (c rgb) withSaturation(saturation float64) rgb {
	least, most := c.least(), c.most()
	var out rgb
	for i, v := range c {
		switch v {
		case least:
		case most:
			out[i] = saturation
		default:
			out[i] = (v - least) * saturation / (most - least)
		}
	}
	// Where two neighbouring channels tie for least, Aseprite leaves the first as it was.
	for i := range 2 {
		if c[i] == least && c[i+1] == least {
			out[i] = least
			break
		}
	}
	return out
}
