// Package asetest writes Aseprite files for tests.
package asetest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"slices"
)

// The flags of a File.
const (
	LayerOpacity   = 1
	SeparateGroups = 2
)

// File is a whole document.
type File struct {
	W, H int
	// Depth is 8 for indexed, 16 for grey and 32 for RGBA.
	Depth       int
	Flags       int
	Transparent byte
	Aspect      [2]byte
	Frames      []Frame
}

// Frame is a duration and chunks, in the order in which they are stored.
type Frame struct {
	Millis int
	Chunks [][]byte
}

// Bytes returns the file as it is saved.
func (f File) Bytes() []byte {
	header := make([]byte, 124)
	copy(header, slices.Concat(Words(0xa5e0, len(f.Frames), f.W, f.H, f.Depth), Longs(f.Flags)))
	header[24] = f.Transparent
	copy(header[30:], f.Aspect[:])
	parts := [][]byte{header}
	for _, frame := range f.Frames {
		parts = append(parts, sized(Words(0xf1fa, len(frame.Chunks), frame.Millis, 0), Longs(len(frame.Chunks)), slices.Concat(frame.Chunks...)))
	}
	return sized(parts...)
}

// Animation returns an RGBA file of one layer, with a frame for each picture. More chunks go in the first frame.
func Animation(pictures []*image.NRGBA, millis int, more ...[]byte) File {
	f := File{W: pictures[0].Rect.Dx(), H: pictures[0].Rect.Dy(), Depth: 32, Flags: LayerOpacity}
	for _, img := range pictures {
		f.Frames = append(f.Frames, Frame{millis, [][]byte{Cel{}.Image(f.W, f.H, img.Pix)}})
	}
	f.Frames[0].Chunks = slices.Concat([][]byte{Layer{}.Chunk()}, more, f.Frames[0].Chunks)
	return f
}

// Layer is by default a visible, opaque, normal layer of pixels.
type Layer struct {
	Name                          string
	Hidden, Background, Reference bool
	// Kind is 1 for a group and 2 for a tilemap, which uses tileset 0.
	Kind, Depth, Mode int
	// Fade is 255 less the opacity.
	Fade byte
}

// Chunk returns the layer's chunk.
func (l Layer) Chunk() []byte {
	flags := bit(!l.Hidden, 1) | bit(l.Background, 8) | bit(l.Reference, 64)
	return Chunk(0x2004, Words(flags, l.Kind, l.Depth, 0, 0, l.Mode), []byte{255 - l.Fade, 0, 0, 0}, text(l.Name), Longs(0))
}

// Cel is a place in a layer.
type Cel struct {
	Layer, X, Y, Z int
	// Fade is 255 less the opacity.
	Fade byte
}

// Chunk returns a cel of any kind.
func (c Cel) Chunk(kind int, rest ...[]byte) []byte {
	return Chunk(0x2005, Words(c.Layer, c.X, c.Y), []byte{255 - c.Fade}, Words(kind, c.Z), make([]byte, 5), slices.Concat(rest...))
}

// Image returns a compressed cel.
func (c Cel) Image(w, h int, pixels []byte) []byte { return c.Chunk(2, Words(w, h), deflated(pixels)) }

// Link returns a cel that shows another frame's pixels.
func (c Cel) Link(frame int) []byte { return c.Chunk(1, Words(frame)) }

// The flips of a tile.
const (
	FlipX     = 1 << 31
	FlipY     = 1 << 30
	Transpose = 1 << 29
)

// Tilemap returns a cel of tiles, w to a row.
func (c Cel) Tilemap(w int, tiles ...int) []byte {
	return c.Chunk(3, Words(w, len(tiles)/w, 32), Longs(Transpose-1, FlipX, FlipY, Transpose), make([]byte, 10), deflated(Longs(tiles...)))
}

// Tileset returns tileset 0, whose first tile is the empty one. Without pixels it is external.
func Tileset(name string, count, w, h int, pixels []byte) []byte {
	flags := 1 | 4
	rest := Longs(1, 0)
	if pixels != nil {
		flags = 2 | 4
		data := deflated(pixels)
		rest = append(Longs(len(data)), data...)
	}
	return Chunk(0x2023, Longs(0, flags, count), Words(w, h, 1), make([]byte, 14), text(name), rest)
}

// Palette returns a chunk that sets named colours from an index on.
func Palette(first int, colours ...[4]byte) []byte {
	body := Longs(first+len(colours), first, first+len(colours)-1, 0, 0)
	for _, c := range colours {
		body = slices.Concat(body, Words(1), c[:], text("ink"))
	}
	return Chunk(0x2019, body)
}

// Tag is an animation. Direction counts forward, reverse, ping-pong and ping-pong reverse from 0.
type Tag struct {
	Name      string
	From, To  int
	Direction byte
	Repeat    int
}

// Tags returns the chunk of all tags.
func Tags(tags ...Tag) []byte {
	parts := [][]byte{Words(len(tags)), make([]byte, 8)}
	for _, t := range tags {
		parts = append(parts, Words(t.From, t.To), []byte{t.Direction}, Words(t.Repeat), make([]byte, 10), text(t.Name))
	}
	return Chunk(0x2018, parts...)
}

// The flags of a Slice.
const (
	Centre = 1
	Pivot  = 2
)

// Slice returns a slice's chunk. A key is its frame, x, y, w and h, then the
// centre's x, y, w and h and the pivot's x and y, if the flags call for them.
func Slice(name string, flags int, keys ...[]int) []byte {
	return Chunk(0x2022, Longs(len(keys), flags, 0), text(name), Longs(slices.Concat(keys...)...))
}

// Profile returns a chunk that holds an ICC profile.
func Profile(icc []byte) []byte { return Chunk(0x2007, Words(2, 0), Longs(0, 0, 0, len(icc)), icc) }

// Gamma returns a chunk for sRGB's colours with a fixed gamma.
func Gamma(gamma float64) []byte { return Chunk(0x2007, Words(1, 1), Longs(int(gamma*65536), 0, 0)) }

// Chunk returns a chunk of any kind.
func Chunk(kind int, body ...[]byte) []byte { return sized(Words(kind), slices.Concat(body...)) }

// Words returns 16-bit numbers.
func Words(numbers ...int) (out []byte) {
	for _, n := range numbers {
		out = binary.LittleEndian.AppendUint16(out, uint16(n))
	}
	return out
}

// Longs returns 32-bit numbers.
func Longs(numbers ...int) (out []byte) {
	for _, n := range numbers {
		out = binary.LittleEndian.AppendUint32(out, uint32(n))
	}
	return out
}

func sized(parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(Longs(4+len(body)), body...)
}

func text(s string) []byte { return append(Words(len(s)), s...) }

func bit(set bool, value int) int {
	if set {
		return value
	}
	return 0
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data) // A buffer cannot fail.
	_ = w.Close()
	return out.Bytes()
}
