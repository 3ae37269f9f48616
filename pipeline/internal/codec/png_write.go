package codec

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// deflateLevel is where a higher one costs a third more time for 2% fewer bytes.
const deflateLevel = 2

// A deflater's tables outweigh a small sprite.
var deflaters = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, deflateLevel) // The level is valid.
	return w
}}

// EncodePNG returns img as a PNG file, with colour under alpha 0 kept. The same
// pixels always give the same bytes. It favours speed, since players fetch a
// PNG only when they can decode nothing smaller. BenchmarkPNG compares it with
// the standard library.
func EncodePNG(img *image.NRGBA) []byte {
	palette, indexes := indexColours(img)
	return encodePNG(img, palette, indexes)
}

// EncodeOriginal is EncodePNG for a picture whose alpha may be data. Safari
// premultiplies every indexed PNG, so such a picture is never indexed.
func EncodeOriginal(img *image.NRGBA, alphaIsData bool) []byte {
	if alphaIsData && !img.Opaque() {
		return encodePNG(img, nil, nil)
	}
	return EncodePNG(img)
}

func encodePNG(img *image.NRGBA, palette []uint32, indexes []byte) []byte {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	var colourType byte
	var rows func(y int) []byte
	switch {
	case palette != nil:
		colourType = pngPalette
		rows = func(y int) []byte { return indexes[y*w:][:w] }
	case img.Opaque():
		colourType = pngRGB
		rows = withoutAlpha(img)
	default:
		colourType = pngRGBA
		rows = func(y int) []byte { return row(img, y) }
	}

	header := binary.BigEndian.AppendUint32(nil, uint32(w))
	header = binary.BigEndian.AppendUint32(header, uint32(h))
	header = append(header, 8, colourType, 0, 0, 0)
	out := appendChunk([]byte(pngMagic), "IHDR", header)
	out = appendPalette(out, palette)
	lines := scanlines{rows, h, pngChannels[colourType]}
	out = appendChunk(out, "IDAT", lines.deflate(lines.bestFilter(), bandRows))
	return appendChunk(out, "IEND", nil)
}

func appendChunk(out []byte, name string, body []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(body)))
	start := len(out)
	out = append(out, name...)
	out = append(out, body...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}

func appendPalette(out []byte, palette []uint32) []byte {
	if palette == nil {
		return out
	}
	var colours, alphas []byte
	for _, c := range palette {
		colours = append(colours, byte(c), byte(c>>8), byte(c>>16))
		alphas = append(alphas, byte(c>>24))
	}
	out = appendChunk(out, "PLTE", colours)
	for len(alphas) > 0 && alphas[len(alphas)-1] == 0xff {
		alphas = alphas[:len(alphas)-1]
	}
	if len(alphas) == 0 {
		return out
	}
	return appendChunk(out, "tRNS", alphas)
}

// indexColours returns img's colours in order of appearance and each pixel's
// place among them, or nil if there are over 256.
func indexColours(img *image.NRGBA) (palette []uint32, indexes []byte) {
	var places [1024]uint16 // open addressing; 0 is free, else the place plus 1
	for y := range img.Rect.Dy() {
		for line := row(img, y); len(line) >= 4; line = line[4:] {
			c := binary.LittleEndian.Uint32(line)
			slot := c * 0x9e3779b1 >> 22
			for places[slot] != 0 && palette[places[slot]-1] != c {
				slot = (slot + 1) % uint32(len(places))
			}
			if places[slot] == 0 {
				if len(palette) == 256 {
					return nil, nil
				}
				palette = append(palette, c)
				places[slot] = uint16(len(palette))
			}
			indexes = append(indexes, byte(places[slot]-1))
		}
	}
	return palette, indexes
}

// withoutAlpha returns rows of RGB. Each stays valid until the next but one.
func withoutAlpha(img *image.NRGBA) func(y int) []byte {
	var lines [2][]byte
	return func(y int) []byte {
		rgb := lines[y%2][:0]
		for line := row(img, y); len(line) >= 4; line = line[4:] {
			rgb = append(rgb, line[0], line[1], line[2])
		}
		lines[y%2] = rgb
		return rgb
	}
}

// scanlines is a picture as the rows of a PNG.
type scanlines struct {
	row     func(y int) []byte
	h, step int
}

// Filters are tried on the first few rows of every band. One band starts at the
// middle, so that a short picture is not judged by its empty top.
const bandRows, trialRows = 128, 4

// bestFilter tries the quick filters. Pixel art is smallest with none, and
// paintings with one of the others.
func (s scanlines) bestFilter() byte {
	if s.step == 1 {
		return filterNone
	}
	best, fewest := byte(filterNone), math.MaxInt
	for _, filter := range []byte{filterNone, filterSub, filterUp} {
		if n := len(s.deflate(filter, trialRows)); n < fewest {
			best, fewest = filter, n
		}
	}
	return best
}

// deflate compresses the first rows of each band.
func (s scanlines) deflate(filter byte, rowsPerBand int) []byte {
	var out bytes.Buffer
	deflater := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&out)
	filtered := make([]byte, 1+len(s.row(0)))
	var above []byte
	for y := range s.h {
		if (y+bandRows-s.h/2%bandRows)%bandRows >= rowsPerBand {
			above = nil
			continue
		}
		line := s.row(y)
		filtered[0] = filter
		switch {
		case filter == filterSub:
			copy(filtered[1:], line[:s.step])
			subtractRows(filtered[1+s.step:], line[s.step:], line)
		case filter == filterUp && above != nil:
			subtractRows(filtered[1:], line, above)
		default:
			copy(filtered[1:], line)
		}
		_, _ = deflater.Write(filtered) // A buffer cannot fail.
		above = line
	}
	_ = deflater.Close()
	return out.Bytes()
}
