package codec

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// decodePNG reads what paint programs write, 8-bit RGBA, RGB and palette
// files, straight into the result. The standard library reads every other kind,
// and says what is wrong with a bad file. BenchmarkPNG compares the two.
func decodePNG(data []byte) (image.Image, error) {
	if p, ok := splitPNG(data); ok {
		if img, err := p.decode(); err == nil {
			return img, nil
		}
	}
	return png.Decode(bytes.NewReader(essentialChunks(data)))
}

// essential reports whether a chunk bears on the pixels. Like a browser, the
// reader does not mind damage to any other.
func (c pngChunk) essential() bool { return c[0]&0x20 == 0 || c.name() == "tRNS" }

func essentialChunks(data []byte) []byte {
	out := append(make([]byte, 0, len(data)), pngMagic...)
	for c := range pngChunks(data) {
		if c.essential() {
			out = c.appendTo(out)
		}
	}
	return out
}

// commonPNG is a file of one of the kinds that are read here.
type commonPNG struct {
	pngHeader
	colours, alphas []byte
	deflated        []byte
}

func splitPNG(data []byte) (p commonPNG, ok bool) {
	var stream [][]byte
	for c := range pngChunks(data) {
		if !c.essential() {
			continue
		}
		if !c.intact() {
			return p, false
		}
		switch c.name() {
		case "IHDR":
			if p.w != 0 {
				return p, false
			}
			p.pngHeader = readPNGHeader(c.body())
		case "PLTE":
			p.colours = c.body()
		case "tRNS":
			p.alphas = c.body()
		case "IDAT":
			stream = append(stream, c.body())
		}
	}
	if len(stream) == 1 {
		p.deflated = stream[0]
	} else {
		p.deflated = bytes.Join(stream, nil)
	}
	known := p.colourType == pngRGBA || p.colourType == pngRGB && p.alphas == nil || p.colourType == pngPalette && p.colours != nil
	return p, known && p.depth == 8 && !p.interlaced && len(p.deflated) > 2
}

// An inflater's tables outweigh a small sprite.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(bytes.NewReader(nil)) }}

func (p commonPNG) decode() (*image.NRGBA, error) {
	inflater := inflaters.Get().(io.Reader)
	defer inflaters.Put(inflater)
	// The chunks' checksums have vouched for the stream, so zlib's two-byte
	// header and its own, slower checksum are passed over.
	if err := inflater.(flate.Resetter).Reset(bytes.NewReader(p.deflated[2:]), nil); err != nil {
		return nil, err
	}
	img := image.NewNRGBA(image.Rect(0, 0, p.w, p.h))
	palette := p.palette()
	channels := pngChannels[p.colourType]
	line, above := make([]byte, 1+p.rowBytes()), make([]byte, 1+p.rowBytes())
	for y := range p.h {
		if _, err := io.ReadFull(inflater, line); err != nil {
			return nil, err
		}
		if err := unfilter(line[0], line[1:], above[1:], channels); err != nil {
			return nil, err
		}
		expand(row(img, y), line[1:], channels, &palette)
		line, above = above, line
	}
	return img, nil
}

func (p commonPNG) palette() (palette [256][4]byte) {
	if p.colourType != pngPalette {
		return palette
	}
	for i := range palette {
		palette[i][3] = 0xff
		if 3*i+3 <= len(p.colours) {
			copy(palette[i][:3], p.colours[3*i:])
		}
		if i < len(p.alphas) {
			palette[i][3] = p.alphas[i]
		}
	}
	return palette
}

func expand(rgba, line []byte, channels int, palette *[256][4]byte) {
	switch channels {
	case 1:
		for x, index := range line {
			*(*[4]byte)(rgba[4*x:]) = palette[index]
		}
	case 3:
		for x := range len(line) / 3 {
			*(*[4]byte)(rgba[4*x:]) = [4]byte{line[3*x], line[3*x+1], line[3*x+2], 0xff}
		}
	default:
		copy(rgba, line)
	}
}
