package raster

import (
	"encoding/binary"
	"image"
)

// Colours counts the distinct colours in area, whatever their alpha, and stops at
// limit. Those under alpha 0 count only if withHidden is set.
func Colours(img *image.NRGBA, area image.Rectangle, withHidden bool, limit int) int {
	area = area.Intersect(img.Rect)
	seen := map[uint32]struct{}{}
	var last uint32
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for p := span(img, area.Min.X, area.Max.X, y); len(p) >= pixelBytes; p = p[pixelBytes:] {
			colour := binary.LittleEndian.Uint32(p) & 0xffffff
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

// Steps counts the visible pixels that differ from their left neighbour by a little,
// as in shading, and those that differ by a lot, as at a drawn edge.
func Steps(img *image.NRGBA) (soft, hard int) {
	const softUpTo, hardAbove = 24, 48
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for p := span(img, img.Rect.Min.X, img.Rect.Max.X, y); len(p) >= 2*pixelBytes; p = p[pixelBytes:] {
			if p[pixelBytes+alphaByte] == 0 {
				continue
			}
			step := 0
			for i := range pixelBytes {
				difference := int(p[i]) - int(p[pixelBytes+i])
				step = max(step, difference, -difference)
			}
			switch {
			case step > hardAbove:
				hard++
			case step > 0 && step <= softUpTo:
				soft++
			}
		}
	}
	return soft, hard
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
	block := CommonBlock(frame.X, frame.Y)
	for y := 0; y < sheet.Rect.Max.Y && block > 1; y++ {
		for x := range sheet.Rect.Max.X {
			if x > 0 && shown(x, y) != shown(x-1, y) {
				block = CommonBlock(block, x)
			}
			if y > 0 && shown(x, y) != shown(x, y-1) {
				block = CommonBlock(block, y)
			}
		}
	}
	return block
}

// CommonBlock returns the largest block that two others are both made of. 0 stands for any.
func CommonBlock(a, b int) int {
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
