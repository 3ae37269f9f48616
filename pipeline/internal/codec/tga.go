package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
	"slices"
)

// tgaReader comes last, since a TGA has no magic number and is known only by a header that makes sense.
var tgaReader = reader{
	format:     "tga",
	name:       "TGA",
	recognises: func(data []byte) bool { return readTGAHeader(data).plausible() },
	config:     tgaConfig,
	survey:     surveyTGA,
	decode:     decodeTGA,
}

const tgaHeaderBytes = 18

// The kinds of picture, to which run-length coding adds its bit.
const (
	tgaIndexed    = 1
	tgaColour     = 2
	tgaGrey       = 3
	tgaRunLengths = 8
)

// What a version 2 file may say of its alpha channel.
const (
	tgaAlphaUnstated = iota - 1
	tgaAlphaNone
	tgaAlphaIgnored
	tgaAlphaOtherData
	tgaAlphaStraight
	tgaAlphaPremultiplied
)

// tgaHeader has the file's own layout.
type tgaHeader struct {
	IDLength, HasPalette, Kind uint8
	FirstIndex, PaletteLength  uint16
	PaletteDepth               uint8
	X, Y, W, H                 uint16
	Depth, Descriptor          uint8
}

// readTGAHeader returns zeros for a file that is too short.
func readTGAHeader(data []byte) (h tgaHeader) {
	_, _ = binary.Decode(data, binary.LittleEndian, &h)
	return h
}

func (h tgaHeader) kind() uint8         { return h.Kind &^ tgaRunLengths }
func (h tgaHeader) declaresAlpha() bool { return h.Descriptor&0x0f != 0 }

func wholeBytes(bits uint8) int { return (int(bits) + 7) / 8 }

func (h tgaHeader) plausible() bool {
	colourDepths := []uint8{15, 16, 24, 32}
	depths := map[uint8][]uint8{tgaIndexed: {8, 16}, tgaColour: colourDepths, tgaGrey: {8, 16}}
	paletteFits := h.HasPalette == 0 && h.kind() != tgaIndexed || h.HasPalette == 1 && slices.Contains(colourDepths, h.PaletteDepth)
	return paletteFits && slices.Contains(depths[h.kind()], h.Depth) && h.W > 0 && h.H > 0
}

func tgaConfig(r io.Reader) (image.Config, error) {
	var h tgaHeader
	err := binary.Read(r, binary.LittleEndian, &h)
	return image.Config{Width: int(h.W), Height: int(h.H)}, err
}

func surveyTGA(data []byte) traits {
	const longestRun = 128
	h := readTGAHeader(data)
	least := int(h.W) * int(h.H) * wholeBytes(h.Depth)
	if h.Kind&tgaRunLengths != 0 {
		least /= longestRun
	}
	// The origin is at the bottom left, unless these bits move it right or up.
	t := traits{cutShort: len(data) < least, orientation: [4]orientation{4, 3, 1, 2}[h.Descriptor>>4&3]}
	if h.Descriptor>>6 != 0 {
		t.refused = refusal("Cannot be read: a TGA with interleaved rows is not supported.", exportAgain)
	}
	return t
}

// colour reads a pixel or a palette entry.
func (h tgaHeader) colour(p []byte) color.NRGBA {
	switch {
	case len(p) == 1:
		return color.NRGBA{p[0], p[0], p[0], 0xff}
	case len(p) == 2 && h.kind() == tgaGrey:
		return color.NRGBA{p[0], p[0], p[0], p[1]}
	case len(p) == 3:
		return color.NRGBA{p[2], p[1], p[0], 0xff}
	case len(p) == 4:
		return color.NRGBA{p[2], p[1], p[0], p[3]}
	}
	bits := int(binary.LittleEndian.Uint16(p))
	level := func(shift int) uint8 { return uint8((bits>>shift&31*255 + 15) / 31) }
	c := color.NRGBA{level(10), level(5), level(0), 0xff}
	if h.declaresAlpha() && bits>>15 == 0 {
		c.A = 0
	}
	return c
}

func decodeTGA(data []byte) (image.Image, error) {
	h := readTGAHeader(data)
	f := fields{rest: data}
	f.bytes(tgaHeaderBytes + int(h.IDLength))
	entryBytes := wholeBytes(h.PaletteDepth)
	palette := f.bytes(int(h.HasPalette) * int(h.PaletteLength) * entryBytes)
	img := image.NewNRGBA(image.Rect(0, 0, int(h.W), int(h.H)))
	for out := img.Pix; len(out) > 0; {
		// A packet is some pixels, or one pixel some times, and may cross rows.
		pixels, times := len(out)/4, 1
		if h.Kind&tgaRunLengths != 0 {
			packet := f.number(1)
			pixels = min(pixels, packet&0x7f+1)
			if packet&0x80 != 0 {
				pixels, times = 1, pixels
			}
		}
		stored := f.bytes(pixels * wholeBytes(h.Depth))
		if f.short {
			return nil, io.ErrUnexpectedEOF
		}
		for p := range slices.Chunk(stored, wholeBytes(h.Depth)) {
			if h.kind() == tgaIndexed {
				var index [2]byte
				copy(index[:], p)
				at := (int(binary.LittleEndian.Uint16(index[:])) - int(h.FirstIndex)) * entryBytes
				if at < 0 || at >= len(palette) {
					return nil, errors.New("a pixel is not in its palette")
				}
				p = palette[at:][:entryBytes]
			}
			c := h.colour(p)
			for range times {
				out[0], out[1], out[2], out[3] = c.R, c.G, c.B, c.A
				out = out[4:]
			}
		}
	}
	h.settleAlpha(img, tgaAlphaKind(data))
	return img, nil
}

func tgaAlphaKind(data []byte) int {
	const footerBytes, kindAt = 26, 494
	if len(data) < footerBytes || !bytes.HasSuffix(data, []byte("TRUEVISION-XFILE.\x00")) {
		return tgaAlphaUnstated
	}
	extension := int(binary.LittleEndian.Uint32(data[len(data)-footerBytes:]))
	if extension == 0 || extension+kindAt >= len(data) {
		return tgaAlphaUnstated
	}
	return int(data[extension+kindAt])
}

// settleAlpha makes the fourth channel straight transparency. Many programs
// fill it without saying so, and many leave it at zero and mean nothing by it.
func (h tgaHeader) settleAlpha(img *image.NRGBA, kind int) {
	allZero, oneColour := true, true
	for p := range slices.Chunk(img.Pix, 4) {
		allZero = allZero && p[3] == 0
		oneColour = oneColour && [4]byte(p) == [4]byte(img.Pix)
	}
	blankFrame := oneColour && h.declaresAlpha()
	switch {
	case kind == tgaAlphaStraight:
	case kind == tgaAlphaPremultiplied:
		Unpremultiply(img)
	case kind == tgaAlphaIgnored, kind == tgaAlphaOtherData, kind == tgaAlphaNone && !h.declaresAlpha(), allZero && !blankFrame:
		for p := range slices.Chunk(img.Pix, 4) {
			p[3] = 0xff
		}
	}
}
