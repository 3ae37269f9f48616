package codec

import (
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"slices"
)

// pngFrame is the body of an fcTL chunk, and the pixel data that follow it.
type pngFrame struct {
	control  []byte
	deflated [][]byte
}

func animatePNG(data []byte) ([]Frame, []Clip, error) {
	const sequenceBytes, controlBytes = 4, 26
	var (
		header, tables []byte
		stored         []pngFrame
		plays          int
	)
	for c := range pngChunks(data) {
		name, body := c.name(), c.body()
		last := len(stored) - 1
		switch {
		case name == "PLTE" || name == "tRNS":
			tables = c.appendTo(tables)
		case name == "IHDR" && header == nil:
			header = body
		case name == "acTL" && len(body) == 8:
			plays = int(binary.BigEndian.Uint32(body[4:]))
		case name != "fcTL" && name != "fdAT" && name != "IDAT":
		case !c.intact():
			return nil, nil, errors.New("invalid checksum")
		case name == "fcTL" && len(body) == controlBytes:
			stored = append(stored, pngFrame{control: body})
		case name == "IDAT" && last < 0: // This is the picture for programs that cannot animate.
		case name == "IDAT":
			stored[last].deflated = append(stored[last].deflated, body)
		case name == "fdAT" && last >= 0 && len(body) >= sequenceBytes:
			stored[last].deflated = append(stored[last].deflated, body[sequenceBytes:])
		default:
			return nil, nil, errBadFrame
		}
	}
	patches := make([]patch, len(stored))
	for i, f := range stored {
		patches[i] = f.patch(header, tables)
	}
	canvas := readPNGHeader(header)
	frames, err := compose(image.Rect(0, 0, canvas.w, canvas.h), patches)
	return frames, wholeClip(len(patches), plays), err
}

func (f pngFrame) patch(header, tables []byte) patch {
	long := func(at int) int { return int(binary.BigEndian.Uint32(f.control[at:])) }
	short := func(at int) int { return int(binary.BigEndian.Uint16(f.control[at:])) }
	perSecond := cmp.Or(short(22), 100)
	return patch{
		place:    image.Rect(0, 0, long(4), long(8)).Add(image.Pt(long(12), long(16))),
		millis:   (1000*short(20) + perSecond/2) / perSecond,
		disposal: map[byte]disposal{1: clearPatch, 2: undoPatch}[f.control[24]],
		blend:    f.control[25] == 1,
		// A frame is a PNG of its own size, with the rest of the file's header.
		decode: func() (image.Image, error) {
			still := appendChunk([]byte(pngMagic), "IHDR", slices.Concat(f.control[4:12], header[8:]))
			still = append(still, tables...)
			still = appendChunk(still, "IDAT", slices.Concat(f.deflated...))
			return decodePNG(appendChunk(still, "IEND", nil))
		},
	}
}
