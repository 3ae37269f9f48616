// Package raster moves the pixels of sprites and animation frames: it trims,
// places, resizes and gathers them.
//
// Every image has straight alpha and may be a sub-image. Pixels are copied as
// rows of bytes, since image/draw goes through premultiplied colour and would
// change the faint ones. An input is never changed unless the function says so.
package raster

import "image"

// A pixel is four bytes, of which the last is alpha.
const (
	pixelBytes = 4
	alphaByte  = 3
)

// Drawn returns the box, in img's coordinates, of the pixels whose alpha is at
// least threshold. Alpha 0 never counts. With no such pixel it returns the zero
// rectangle.
func Drawn(img *image.NRGBA, threshold uint8) image.Rectangle {
	threshold = max(threshold, 1)
	left, right := img.Rect.Min.X, img.Rect.Max.X
	var box image.Rectangle
	if img.Rect.Empty() {
		return box
	}
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		pixels := span(img, left, right, y)
		if first := firstDrawn(pixels, threshold); first >= 0 {
			box = box.Union(image.Rect(left+first, y, left+lastDrawn(pixels, threshold)+1, y+1))
		}
	}
	return box
}

// firstDrawn returns the index of the first pixel that reaches threshold, or -1.
func firstDrawn(pixels []byte, threshold uint8) int {
	for i := alphaByte; i < len(pixels); i += pixelBytes {
		if pixels[i] >= threshold {
			return i / pixelBytes
		}
	}
	return -1
}

// lastDrawn returns the index of the last pixel that reaches threshold, or -1.
func lastDrawn(pixels []byte, threshold uint8) int {
	for i := len(pixels) - 1; i >= 0; i -= pixelBytes {
		if pixels[i] >= threshold {
			return i / pixelBytes
		}
	}
	return -1
}

// Crop returns a copy of the part r of img, with its origin at zero. Whatever
// of r lies outside img is transparent.
func Crop(img *image.NRGBA, r image.Rectangle) *image.NRGBA {
	cropped := image.NewNRGBA(image.Rectangle{Max: r.Size()})
	copyRows(cropped, image.Point{}, img, r)
	return cropped
}

// ClearHidden zeroes the colour under alpha 0, in place, so that sprites which
// look the same have the same bytes.
func ClearHidden(img *image.NRGBA) {
	if img.Rect.Empty() {
		return
	}
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for p := span(img, img.Rect.Min.X, img.Rect.Max.X, y); len(p) >= pixelBytes; p = p[pixelBytes:] {
			if p[alphaByte] == 0 {
				clear(p[:pixelBytes])
			}
		}
	}
}

// span returns the bytes of row y from column left up to column right.
func span(img *image.NRGBA, left, right, y int) []byte {
	start := img.PixOffset(left, y)
	return img.Pix[start : start+(right-left)*pixelBytes]
}

// part returns the part r of img, sharing its pixels.
func part(img *image.NRGBA, r image.Rectangle) *image.NRGBA {
	return img.SubImage(r).(*image.NRGBA)
}

// copyRows copies the part r of src so that its corner lands on at in dst,
// clipped to both images.
func copyRows(dst *image.NRGBA, at image.Point, src *image.NRGBA, r image.Rectangle) {
	shift := at.Sub(r.Min)
	r = r.Intersect(src.Rect).Intersect(dst.Rect.Sub(shift))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(span(dst, r.Min.X+shift.X, r.Max.X+shift.X, y+shift.Y), span(src, r.Min.X, r.Max.X, y))
	}
}
