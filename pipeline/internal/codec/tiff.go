package codec

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/tiff"
)

var tiffReader = reader{
	format: "tiff",
	name:   "TIFF",
	magic:  []string{"II*\x00", "MM\x00*"},
	config: tiff.DecodeConfig,
	survey: surveyTIFF,
	decode: decodeTIFF,
}

// The TIFF tags that are read here. EXIF shares the structure.
const (
	tagSubfileType   = 254
	tagWidth         = 256
	tagHeight        = 257
	tagBitsPerSample = 258
	tagOrientation   = 274
	tagSamples       = 277
	tagPlanar        = 284
	tagTileWidth     = 322
	tagTileHeight    = 323
	tagProfile       = 34675
)

// directory is one page's tags. Its methods trust no offset or count.
type directory struct {
	file  []byte
	order binary.ByteOrder
	// entries are 12 bytes each: tag, type, count, and the value or its offset.
	entries []byte
	next    uint32
}

func firstDirectory(file []byte) directory {
	d := directory{file: file, order: binary.LittleEndian}
	if startsWith(file, "MM") {
		d.order = binary.BigEndian
	}
	if len(file) >= 8 {
		d.next = d.order.Uint32(file[4:])
	}
	return d.following()
}

// following returns the next page's directory, with no entries if there is none.
func (d directory) following() directory {
	page := directory{file: d.file, order: d.order}
	at := int64(d.next)
	count := d.span(at, 2)
	if at == 0 || count == nil {
		return page
	}
	length := 12 * int64(d.order.Uint16(count))
	page.entries = d.span(at+2, length)
	if next := d.span(at+2+length, 4); next != nil {
		page.next = d.order.Uint32(next)
	}
	return page
}

func (d directory) span(at, length int64) []byte {
	if at+length > int64(len(d.file)) {
		return nil
	}
	return d.file[at : at+length]
}

// value returns a tag's bytes, and the width of each number in them.
func (d directory) value(tag uint16) (value []byte, width int64) {
	for e := d.entries; len(e) >= 12; e = e[12:] {
		if d.order.Uint16(e) != tag {
			continue
		}
		const short, long = 3, 4
		width = max(1, map[uint16]int64{short: 2, long: 4}[d.order.Uint16(e[2:])])
		length := width * int64(d.order.Uint32(e[4:]))
		if length <= 4 {
			return e[8 : 8+length], width
		}
		return d.span(int64(d.order.Uint32(e[8:])), length), width
	}
	return nil, 0
}

// number returns a tag's first number, or 0.
func (d directory) number(tag uint16) int {
	value, width := d.value(tag)
	switch {
	case len(value) == 0:
		return 0
	case width == 2:
		return int(d.order.Uint16(value))
	case width == 4:
		return int(d.order.Uint32(value))
	}
	return int(value[0])
}

func surveyTIFF(data []byte) traits {
	const thumbnail = 1
	d := firstDirectory(data)
	second := d.following()
	t := traits{
		morePages:   second.entries != nil && second.number(tagSubfileType)&thumbnail == 0,
		deep:        d.number(tagBitsPerSample) > 8,
		orientation: orientation(d.number(tagOrientation)),
		cutShort:    d.entries == nil,
	}
	// LZW shrinks a flat picture a little further than deflate can. Fax coding,
	// for one bit a pixel, has no such bound.
	if bits := d.number(tagBitsPerSample); bits > 1 {
		raw := float64(d.number(tagWidth)) * float64(d.number(tagHeight)) * float64(bits) / 8
		t.cutShort = raw > float64(len(data))*2*deflateRatio
	}
	t.colours.profile, _ = d.value(tagProfile)
	return t
}

func decodeTIFF(data []byte) (image.Image, error) {
	d := firstDirectory(data)
	const separate = 2
	if d.number(tagPlanar) == separate && d.number(tagSamples) > 1 {
		// The library would read the planes as interleaved pixels.
		return nil, tiff.UnsupportedError("channels stored one after another")
	}
	if d.number(tagTileWidth) > MaxSide || d.number(tagTileHeight) > MaxSide {
		return nil, tiff.FormatError("oversized tiles")
	}
	return tiff.Decode(bytes.NewReader(data))
}
