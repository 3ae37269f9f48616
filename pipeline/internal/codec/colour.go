package codec

import (
	"encoding/binary"
	"errors"
	"image"
	"math"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// colourSpace is what a file says that its numbers mean.
type colourSpace struct {
	// profile is an ICC profile, or if deflated the body of a PNG's iCCP chunk.
	profile  []byte
	deflated bool
	// codePoints is the body of a PNG's cICP chunk, which overrides a profile.
	codePoints []byte
}

func (s colourSpace) untagged() bool { return len(s.profile) == 0 && len(s.codePoints) == 0 }

// conversion takes a profile's colours to sRGB.
type conversion struct {
	// pipeline is nil if they are sRGB already.
	pipeline *icc.Pipeline
	// channels is 1 for grey, 3 for RGB and 4 for CMYK.
	channels int
}

// toSRGB converts a decoded picture, perhaps in place, and reports whether it
// was in sRGB already. With an error it returns the picture unconverted.
func (s colourSpace) toSRGB(decoded image.Image) (img *image.NRGBA, already bool, err error) {
	c, err := conversionFor(s)
	inks, isCMYK := inksOf(decoded)
	img = straight(decoded)
	switch {
	case err != nil:
		return img, false, err
	case isCMYK != (c.channels == 4) || c.channels == 1 && !isGrey(img):
		return img, false, errors.New("it is for another kind of picture")
	case c.pipeline == nil:
		return img, true, nil
	case isCMYK:
		c.convert(img, (*image.NRGBA)(inks))
	default:
		c.convert(img, img)
	}
	return img, false, nil
}

func isGrey(img *image.NRGBA) bool {
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		if p[0] != p[1] || p[0] != p[2] {
			return false
		}
	}
	return true
}

// convert sets dst's colour from src's four bytes a pixel. It leaves alpha alone.
func (c conversion) convert(dst, src *image.NRGBA) {
	// Art repeats its colours, and the pipeline is slow.
	type memo struct {
		from  uint32
		to    [3]byte
		known bool
	}
	const memoBits = 14
	memos := make([]memo, 1<<memoBits)
	mask := ^uint32(0) >> (32 - 8*c.channels)
	colour := c.converter()
	for y := range dst.Rect.Dy() {
		for in, out := row(src, y), row(dst, y); len(in) >= 4; in, out = in[4:], out[4:] {
			from := binary.LittleEndian.Uint32(in) & mask
			m := &memos[from*0x9e3779b1>>(32-memoBits)]
			if !m.known || m.from != from {
				*m = memo{from, colour([4]byte(in)), true}
			}
			copy(out, m.to[:])
		}
	}
}

// converter returns a function from one colour to sRGB, for one goroutine.
func (c conversion) converter() func([4]byte) [3]byte {
	in, out := make([]float64, 4), make([]float64, 4)
	level := func(v float64) byte { return byte(math.Round(255 * min(max(v, 0), 1))) }
	return func(from [4]byte) [3]byte {
		for i, v := range from {
			in[i] = float64(v) / 255
		}
		if c.channels == 4 {
			c.pipeline.TransformGeneral(out, in)
		} else {
			out[0], out[1], out[2] = c.pipeline.Transform(in[0], in[1], in[2])
		}
		return [3]byte{level(out[0]), level(out[1]), level(out[2])}
	}
}

// changesColours reports whether the conversion moves any colour on a grid by
// more than one level. The many profiles called sRGB differ by less.
func (c conversion) changesColours() bool {
	levels := []byte{0, 8, 24, 64, 128, 192, 255}
	colour := c.converter()
	changes := c.channels == 4
	for i := range len(levels) * len(levels) * len(levels) {
		from := [4]byte{levels[i%7], levels[i/7%7], levels[i/49], levels[i%7]}
		if c.channels == 1 {
			from[1], from[2] = from[0], from[0]
		}
		for n, to := range colour(from) {
			changes = changes || int(to) > int(from[n])+1 || int(to) < int(from[n])-1
		}
	}
	return changes
}
