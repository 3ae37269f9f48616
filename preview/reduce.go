package preview

import (
	"image"
	"math"
)

// Reduced returns a picture at a zoom below 1, with its pixels averaged by area.
func Reduced(src *image.NRGBA, zoom float64) *image.RGBA {
	side := func(length int) int { return int(math.Ceil(float64(length) * zoom)) }
	dst := image.NewRGBA(image.Rect(0, 0, side(src.Rect.Dx()), side(src.Rect.Dy())))
	sample(dst, src.Rect.Size(), rowsOf(src), 0, 0, zoom)
	return dst
}
