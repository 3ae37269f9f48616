package raster

import (
	"encoding/binary"
	"image"
)

// Colours counts the distinct pixels in area, and stops at limit. Those with
// alpha 0 count only if withHidden is set.
func Colours(img *image.NRGBA, area image.Rectangle, withHidden bool, limit int) int {
	area = area.Intersect(img.Rect)
	seen := map[uint32]struct{}{}
	var last uint32
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for p := span(img, area.Min.X, area.Max.X, y); len(p) >= pixelBytes; p = p[pixelBytes:] {
			colour := binary.LittleEndian.Uint32(p)
			if p[alphaByte] == 0 && !withHidden || colour == last && len(seen) > 0 {
				continue
			}
			last = colour
			seen[colour] = struct{}{}
			if len(seen) == limit {
				return limit
			}
		}
	}
	return len(seen)
}

// Block returns the side of the largest squares that tile each frame of a sheet, and
// within which no pixel looks different from another. The sheet's origin is zero.
func Block(sheet *image.NRGBA, frame image.Point) int {
	shown := func(x, y int) uint32 {
		p := sheet.Pix[sheet.PixOffset(x, y):]
		if p[alphaByte] == 0 {
			return 0
		}
		return binary.LittleEndian.Uint32(p)
	}
	block := gcd(frame.X, frame.Y)
	for y := 0; y < sheet.Rect.Max.Y && block > 1; y++ {
		for x := range sheet.Rect.Max.X {
			if x > 0 && shown(x, y) != shown(x-1, y) {
				block = gcd(block, x)
			}
			if y > 0 && shown(x, y) != shown(x, y-1) {
				block = gcd(block, y)
			}
		}
	}
	return block
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Reduce returns every step-th pixel of every step-th row. If step divides the
// image's [Block], nothing that can be seen is lost.
func Reduce(img *image.NRGBA, step int) *image.NRGBA {
	reduced := image.NewNRGBA(image.Rectangle{Max: img.Rect.Size().Div(step)})
	for y := range reduced.Rect.Dy() {
		for x := range reduced.Rect.Dx() {
			reduced.SetNRGBA(x, y, img.NRGBAAt(img.Rect.Min.X+x*step, img.Rect.Min.Y+y*step))
		}
	}
	return reduced
}
