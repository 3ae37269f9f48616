package codec

import (
	"errors"
	"image"
	"image/color"
	"io"
)

// psdPlane is one channel of the merged picture, in rows of whole bytes.
type psdPlane struct {
	data     []byte
	w, depth int
}

// at returns pixel i's level, out of 65,535.
func (p psdPlane) at(i int) int {
	switch p.depth {
	case 1:
		x := i % p.w
		black := p.data[i/p.w*((p.w+7)/8)+x/8] >> (7 - x%8) & 1
		return 0xffff * int(1-black)
	case 8:
		return 257 * int(p.data[i])
	}
	return int(p.data[2*i])<<8 | int(p.data[2*i+1])
}

func decodePSD(data []byte) (image.Image, error) {
	d := parsePSD(data)
	if err := d.check(); err != nil {
		return nil, err
	}
	planes, err := d.planes()
	if err != nil {
		return nil, err
	}
	rect := image.Rect(0, 0, d.w, d.h)
	if d.mode == psdIndexed {
		return &image.Paletted{Pix: planes[0].data, Stride: d.w, Rect: rect, Palette: d.indexedColours()}, nil
	}
	colours := planes[:d.colours()]
	matted := d.transparent && overWhite(colours, planes[len(colours)], d.w*d.h)
	pix := make([]byte, 4*d.w*d.h)
	alphas := image.NewAlpha(rect)
	for i := range alphas.Pix {
		alpha := 0xffff
		if d.transparent {
			alpha = planes[len(colours)].at(i)
		}
		alphas.Pix[i] = eightBits(uint16(alpha))
		for c, plane := range colours {
			level := plane.at(i)
			if matted && alpha < 0xffff {
				level = max(0, level+alpha-0xffff) * 0xffff / max(alpha, 1)
			}
			pix[4*i+c] = eightBits(uint16(level))
		}
	}
	if d.mode == psdCMYK {
		// Photoshop stores how much paper shows, not how much ink.
		for i := range pix {
			pix[i] = ^pix[i]
		}
		return translucentInks{&image.CMYK{Pix: pix, Stride: 4 * d.w, Rect: rect}, alphas}, nil
	}
	for i, alpha := range alphas.Pix {
		p := pix[4*i:]
		if len(colours) == 1 {
			p[1], p[2] = p[0], p[0]
		}
		p[3] = alpha
	}
	return &image.NRGBA{Pix: pix, Stride: 4 * d.w, Rect: rect}, nil
}

// overWhite reports whether soft pixels were mixed with white, as Photoshop
// does and some other programs do not. A mixed pixel is never darker than the
// white that shows through it.
func overWhite(colours []psdPlane, alphas psdPlane, pixels int) bool {
	const rounding = 3 * 257
	var soft, darker int
	for i := range pixels {
		alpha := alphas.at(i)
		if alpha == 0 || alpha == 0xffff {
			continue
		}
		for _, plane := range colours {
			soft++
			if plane.at(i)+rounding < 0xffff-alpha {
				darker++
			}
		}
	}
	return darker <= soft/100
}

func (d *psdDocument) indexedColours() color.Palette {
	palette := make(color.Palette, 256)
	clearIndex := fields{rest: d.resources[psdClearIndex]}
	index := clearIndex.number(2)
	for i := range palette {
		c := color.NRGBA{d.palette[i], d.palette[256+i], d.palette[512+i], 0xff}
		if i == index && !clearIndex.short {
			c.A = 0
		}
		palette[i] = c
	}
	return palette
}

// planes returns the colour channels, and then any transparency.
func (d *psdDocument) planes() ([]psdPlane, error) {
	planes := make([]psdPlane, d.colours(), d.colours()+1)
	if d.transparent {
		planes = append(planes, psdPlane{})
	}
	rowBytes := (d.w*d.depth + 7) / 8
	f := fields{rest: d.merged}
	var rowLengths fields
	if d.compression != 0 {
		rowLengths.rest = f.bytes(2 * d.version * d.channels * d.h)
	}
	for c := range planes {
		planes[c] = psdPlane{w: d.w, depth: d.depth}
		if d.compression == 0 {
			planes[c].data = f.bytes(rowBytes * d.h)
			continue
		}
		planes[c].data = make([]byte, rowBytes*d.h)
		for y := range d.h {
			packed := f.bytes(rowLengths.number(2 * d.version))
			if !f.short && !unpackBits(planes[c].data[y*rowBytes:][:rowBytes], packed) {
				return nil, errors.New("a row has the wrong length")
			}
		}
	}
	if f.short {
		return nil, io.ErrUnexpectedEOF
	}
	return planes, nil
}

// unpackBits expands PackBits coding, and reports whether it filled row exactly.
func unpackBits(row, packed []byte) bool {
	for len(row) > 0 && len(packed) > 1 {
		n := int(int8(packed[0]))
		packed = packed[1:]
		switch {
		case n == -128:
		case max(n, -n) >= len(row) || n >= len(packed):
			return false
		case n >= 0:
			copy(row, packed[:n+1])
			row, packed = row[n+1:], packed[n+1:]
		default:
			for i := range 1 - n {
				row[i] = packed[0]
			}
			row, packed = row[1-n:], packed[1:]
		}
	}
	return len(row) == 0
}

// translucentInks is a CMYK picture with transparency.
type translucentInks struct {
	*image.CMYK
	alpha *image.Alpha
}

func (t translucentInks) Opaque() bool { return t.alpha.Opaque() }

func (t translucentInks) At(x, y int) color.Color {
	c := straightColour(t.CMYKAt(x, y))
	c.A = t.alpha.AlphaAt(x, y).A
	return c
}

// inksOf returns a picture's inks, if it is in CMYK.
func inksOf(img image.Image) (*image.CMYK, bool) {
	if t, ok := img.(translucentInks); ok {
		return t.CMYK, true
	}
	inks, ok := img.(*image.CMYK)
	return inks, ok
}
