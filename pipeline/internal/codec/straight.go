package codec

import (
	"image"
	"image/color"
	"image/draw"
)

// straight returns any decoder's image as 8-bit straight alpha. It avoids
// draw.Draw wherever there is transparency, since that goes through
// premultiplied colour and so damages soft edges.
func straight(src image.Image) *image.NRGBA {
	b := src.Bounds()
	rect := image.Rect(0, 0, b.Dx(), b.Dy())
	if img, ok := src.(*image.NRGBA); ok && b == rect {
		return img
	}
	dst := image.NewNRGBA(rect)
	if o, ok := src.(interface{ Opaque() bool }); ok && o.Opaque() && !isDeep(src) {
		draw.Draw((*image.RGBA)(dst), rect, src, b.Min, draw.Src)
		return dst
	}
	for y := range rect.Max.Y {
		for x := range rect.Max.X {
			dst.SetNRGBA(x, y, straightColour(src.At(b.Min.X+x, b.Min.Y+y)))
		}
	}
	return dst
}

// isDeep reports whether img has 16 bits a channel, which draw.Draw would cut
// off rather than round.
func isDeep(img image.Image) bool {
	switch img.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		return true
	}
	return false
}

func straightColour(c color.Color) color.NRGBA {
	if c, ok := c.(color.NRGBA); ok {
		return c
	}
	deep := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	return color.NRGBA{eightBits(deep.R), eightBits(deep.G), eightBits(deep.B), eightBits(deep.A)}
}

// eightBits returns the nearest of 256 levels.
func eightBits(v uint16) uint8 { return uint8((uint32(v) + 128) / 257) }

// row returns the bytes of one line of pixels.
func row(img *image.NRGBA, y int) []byte { return img.Pix[y*img.Stride:][:4*img.Rect.Dx()] }

// Unpremultiply divides, in place, colour that was multiplied by its alpha.
func Unpremultiply(img *image.NRGBA) {
	for y := range img.Rect.Dy() {
		for p := row(img, y); len(p) >= 4; p = p[4:] {
			alpha := int(p[3])
			for c := 0; c < 3 && alpha > 0; c++ {
				p[c] = uint8(min(0xff, (int(p[c])*0xff+alpha/2)/alpha))
			}
		}
	}
}
