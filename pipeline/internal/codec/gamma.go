package codec

import (
	"image"
	"math"
)

// gammaToSRGB converts, in place, a picture whose levels are light to the power
// of 1/gamma. A gamma of 0 means none, and 2.2 is how programs write sRGB.
func gammaToSRGB(img *image.NRGBA, gamma float64) {
	if gamma == 0 || math.Abs(gamma-2.2) < 0.05 {
		return
	}
	var levels [256]byte
	for i := range levels {
		light := math.Pow(float64(i)/255, gamma)
		level := 12.92 * light
		if light > 0.0031308 {
			level = 1.055*math.Pow(light, 1/2.4) - 0.055
		}
		levels[i] = byte(math.Round(255 * level))
	}
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		p[0], p[1], p[2] = levels[p[0]], levels[p[1]], levels[p[2]]
	}
}
