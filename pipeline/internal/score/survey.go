package score

import (
	"bytes"
	"image"
)

// Lossy alpha leaves specks this faint in clear margins. They cannot be seen,
// so they do not widen a sprite.
const faintAlpha = 4

// Errors are averaged over at most this many times the area of the art. A
// tighter limit fails thin outlines that look fine, because the coarse scales
// spread a line's errors over the clear space beside it.
const mostDilution = 4

// coverage is what can be seen in one rectangle of a pair.
type coverage struct {
	// art bounds the original's pixels that are not clear, and visible counts them.
	art     image.Rectangle
	visible int
	// shown bounds the art and whatever the decoded picture shows around it.
	shown image.Rectangle
	// opaque means that the background shows through neither picture.
	opaque bool
	// same means that the bytes are equal, or that there is nothing to see.
	same bool
}

func (p Pair) survey(r image.Rectangle) coverage {
	if p.Original.Rect != p.Decoded.Rect {
		panic("score: the pictures have different bounds")
	}
	c := coverage{opaque: true, same: true}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		original, decoded := row(p.Original, r, y), row(p.Decoded, r, y)
		c.same = c.same && bytes.Equal(original, decoded)
		if p.AlphaIsData {
			continue
		}
		corner := image.Pt(r.Min.X, y)
		c.art = c.art.Union(span(original, 0).Add(corner))
		c.shown = c.shown.Union(span(decoded, faintAlpha).Add(corner))
		if p.premultiplied {
			c.shown = c.shown.Union(colourSpan(decoded).Add(corner))
		}
		c.visible += countVisible(original)
		c.opaque = c.opaque && isOpaque(original) && isOpaque(decoded)
	}
	if p.AlphaIsData {
		c.art = r
		c.visible = area(r)
	}
	c.shown = c.shown.Union(c.art)
	c.same = c.same || c.shown.Empty()
	return c
}

// asSprite takes its area from the original alone, so that specks around a
// sprite lower its score and never dilute its errors.
func (c coverage) asSprite() region {
	r := region{rect: c.shown, repeat: true, gain: 1, opaque: c.opaque}
	if c.visible > 0 {
		r.gain = float64(area(c.shown)) / float64(min(area(c.art), mostDilution*c.visible))
	}
	return r
}

// span bounds the pixels of one row whose alpha is above a level.
func span(pixels []byte, above byte) image.Rectangle {
	left, right := 0, len(pixels)/4
	for left < right && pixels[4*left+3] <= above {
		left++
	}
	for left < right && pixels[4*right-1] <= above {
		right--
	}
	return image.Rect(left, 0, right, 1)
}

// colourSpan bounds the premultiplied pixels of one row that have more than a faint colour.
func colourSpan(pixels []byte) image.Rectangle {
	faint := func(x int) bool { return max(pixels[4*x], pixels[4*x+1], pixels[4*x+2]) <= faintAlpha }
	left, right := 0, len(pixels)/4
	for left < right && faint(left) {
		left++
	}
	for left < right && faint(right-1) {
		right--
	}
	return image.Rect(left, 0, right, 1)
}

func countVisible(pixels []byte) int {
	n := 0
	for i := 3; i < len(pixels); i += 4 {
		if pixels[i] != 0 {
			n++
		}
	}
	return n
}

func isOpaque(pixels []byte) bool {
	for i := 3; i < len(pixels); i += 4 {
		if pixels[i] != 255 {
			return false
		}
	}
	return true
}

// row returns the bytes of row y that lie within r.
func row(img *image.NRGBA, r image.Rectangle, y int) []byte {
	return img.Pix[img.PixOffset(r.Min.X, y):][:4*r.Dx()]
}

func area(r image.Rectangle) int {
	return r.Dx() * r.Dy()
}
