package preview

import (
	"image"
	"math"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Reduced returns a picture at a zoom below 1, with its pixels averaged by area.
func Reduced(src *image.NRGBA, zoom float64) *image.RGBA {
	side := func(length int) int { return int(math.Ceil(float64(length) * zoom)) }
	dst := image.NewRGBA(image.Rect(0, 0, side(src.Rect.Dx()), side(src.Rect.Dy())))
	sample(dst, src.Rect.Size(), rowsOf(src), 0, 0, zoom)
	return dst
}

// BakedCuts returns how each frame is cut from a tier of a baked sheet.
func BakedCuts(tier asset.Tier, grid format.Grid) []Cut { return bakedCuts(tier, grid) }
