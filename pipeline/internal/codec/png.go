package codec

import (
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"iter"
)

var pngReader = reader{
	format:  "png",
	name:    "PNG",
	magic:   []string{pngMagic},
	config:  png.DecodeConfig,
	survey:  surveyPNG,
	decode:  decodePNG,
	animate: animatePNG,
	strip:   stripPNG,
}

const pngMagic = "\x89PNG\r\n\x1a\n"

// PNG's colour types.
const (
	pngGrey      = 0
	pngRGB       = 2
	pngPalette   = 3
	pngGreyAlpha = 4
	pngRGBA      = 6
)

var pngChannels = map[byte]int{pngGrey: 1, pngRGB: 3, pngPalette: 1, pngGreyAlpha: 2, pngRGBA: 4}

// deflateRatio is the most that deflate can shrink anything.
const deflateRatio = 1032

// pngChunk is a chunk's name, body and checksum, as they lie in the file.
type pngChunk []byte

func (c pngChunk) name() string { return string(c[:4]) }
func (c pngChunk) body() []byte { return c[4 : len(c)-4] }

func (c pngChunk) intact() bool {
	return crc32.ChecksumIEEE(c[:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

func (c pngChunk) appendTo(out []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(c.body())))
	return append(out, c...)
}

// saysSRGB reports whether a chunk names sRGB, or holds its gamma or primaries.
func (c pngChunk) saysSRGB() bool {
	switch c.name() {
	case "gAMA":
		return near(c.body(), 45455)
	case "cHRM":
		return near(c.body(), 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
	}
	return c.name() == "sRGB" && len(c.body()) == 1
}

// pngChunks yields each whole chunk, up to and including IEND.
func pngChunks(data []byte) iter.Seq[pngChunk] {
	return func(yield func(pngChunk) bool) {
		for rest := data[len(pngMagic):]; len(rest) >= 12; {
			end := 12 + int64(binary.BigEndian.Uint32(rest))
			if end > int64(len(rest)) {
				return
			}
			c := pngChunk(rest[4:end])
			if !yield(c) || c.name() == "IEND" {
				return
			}
			rest = rest[end:]
		}
	}
}

// pngHeader is the IHDR chunk.
type pngHeader struct {
	w, h, depth int
	colourType  byte
	interlaced  bool
}

func readPNGHeader(b []byte) pngHeader {
	if len(b) != 13 {
		return pngHeader{}
	}
	return pngHeader{int(binary.BigEndian.Uint32(b)), int(binary.BigEndian.Uint32(b[4:])), int(b[8]), b[9], b[12] != 0}
}

func (h pngHeader) rowBytes() int { return (h.w*pngChannels[h.colourType]*h.depth + 7) / 8 }

func surveyPNG(data []byte) traits {
	var (
		t                         traits
		header                    pngHeader
		pixelBytes                int
		ended, sRGB, otherColours bool
		frames                    int
		animated, poster          bool
	)
	for c := range pngChunks(data) {
		body := c.body()
		switch c.name() {
		case "IHDR":
			header = readPNGHeader(body)
		case "IDAT":
			pixelBytes += len(body)
		case "IEND":
			ended = true
		case "acTL":
			// Without this chunk before the pixels, a browser shows a still.
			animated = animated || pixelBytes == 0
		case "fcTL":
			// Pixels before the first frame are a further picture, for programs that cannot animate.
			poster = poster || frames == 0 && pixelBytes > 0
			frames++
			t.ambiguous = true
		case "eXIf":
			t.orientation = exifOrientation(body)
		case "iCCP":
			t.colours.profile = body
			t.colours.deflated = true
		case "cICP":
			t.colours.codePoints = body
		case "sRGB":
			sRGB = true
		case "gAMA", "cHRM":
			otherColours = otherColours || !c.saysSRGB()
		case "CgBI":
			t.refused = refusal("Cannot be read: Xcode compressed this PNG into a form that only Apple's systems read (CgBI).",
				"Use the file from before it was built into an app, or open it on a Mac and export it as a PNG.")
		}
	}
	if animated && (frames > 1 || poster) {
		t.frames = frames
	}
	t.deep = header.depth > 8
	t.cutShort = !ended || header.h > 0 && pixelBytes*deflateRatio/header.h < header.rowBytes()
	// Gamma and chromaticities are ignored here, but browsers apply them unless
	// something better overrides them.
	t.ambiguous = t.ambiguous || otherColours && !sRGB && t.colours.untagged()
	return t
}

// near reports whether a chunk holds sRGB's own numbers, give or take the
// rounding of the programs that write them.
func near(body []byte, want ...int) bool {
	if len(body) != 4*len(want) {
		return false
	}
	for i, w := range want {
		if d := int(binary.BigEndian.Uint32(body[4*i:])) - w; d < -100 || d > 100 {
			return false
		}
	}
	return true
}
