package aseprite

import (
	"encoding/binary"
	"image"
	"strings"
)

// fields reads little-endian values in turn. Past the end it gives zeros and
// sets short, so that a record is checked once, when all of it has been read.
type fields struct {
	rest  []byte
	short bool
}

func (r *fields) bytes(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.rest = nil
		r.short = true
		return nil
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *fields) number(n int) uint32 {
	var b [4]byte
	copy(b[:], r.bytes(n))
	return binary.LittleEndian.Uint32(b[:])
}

func (r *fields) skip(n int) { r.bytes(n) }
func (r *fields) u8() int    { return int(r.number(1)) }
func (r *fields) u16() int   { return int(r.number(2)) }
func (r *fields) i16() int   { return int(int16(r.number(2))) }
func (r *fields) u32() int   { return int(r.number(4)) }
func (r *fields) i32() int   { return int(int32(r.number(4))) }

func (r *fields) text() string { return strings.ToValidUTF8(string(r.bytes(r.u16())), "\ufffd") }

func (r *fields) point() image.Point { return image.Pt(r.i32(), r.i32()) }

// rectangle reads a corner and a size.
func (r *fields) rectangle() image.Rectangle {
	corner := r.point()
	return image.Rectangle{Min: corner, Max: corner.Add(r.point())}
}
