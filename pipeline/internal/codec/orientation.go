package codec

import (
	"bytes"
	"image"
)

const exifPrefix = "Exif\x00\x00"

// orientation is EXIF's number, from 1 to 8, for how a picture was stored. Any
// other number means upright.
type orientation int

func exifOrientation(exif []byte) orientation {
	return orientation(firstDirectory(bytes.TrimPrefix(exif, []byte(exifPrefix))).number(tagOrientation))
}

func (o orientation) turns() bool         { return o >= 2 && o <= 8 }
func (o orientation) turnsSideways() bool { return o >= 5 && o <= 8 }

// upright returns the picture as it is meant to be seen.
func (o orientation) upright(stored *image.NRGBA) *image.NRGBA {
	if !o.turns() {
		return stored
	}
	w, h := stored.Rect.Dx(), stored.Rect.Dy()
	// Where the upright picture starts in the stored one, and the steps that
	// lead right and down from there.
	start := 0
	right, down := 4, stored.Stride
	if o == 2 || o == 3 || o == 7 || o == 8 {
		start += (w - 1) * right
		right = -right
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		start += (h - 1) * down
		down = -down
	}
	if o.turnsSideways() {
		w, h = h, w
		right, down = down, right
	}
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		out := row(img, y)
		for x := range w {
			copy(out[4*x:4*x+4], stored.Pix[start+y*down+x*right:])
		}
	}
	return img
}
