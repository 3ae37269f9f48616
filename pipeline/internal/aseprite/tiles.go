package aseprite

import (
	"errors"
	"fmt"
	"image"
)

type tileset struct {
	name        string
	w, h, count int
	// firstIsEmpty means that tile 0 stands for no tile.
	firstIsEmpty bool
	// embedded is false if the tiles are in another file.
	embedded   bool
	compressed []byte
}

// tileFormat is how a tilemap stores a tile: its size, and the masks of its parts.
type tileFormat struct {
	bytes                       int
	id, flipX, flipY, transpose uint32
}

func (p *parser) readTileset(r *fields) {
	const external, embedded, firstIsEmpty = 1, 2, 4
	id := r.u32()
	flags := r.u32()
	t := &tileset{count: r.u32(), w: r.u16(), h: r.u16()}
	t.embedded = flags&embedded != 0
	t.firstIsEmpty = flags&firstIsEmpty != 0
	r.skip(16)
	t.name = r.text()
	if flags&external != 0 {
		r.skip(8)
	}
	if t.embedded {
		t.compressed = r.bytes(r.u32())
	}
	p.tilesets[id] = t
}

func readTileFormat(r *fields, l *layer) (*tileFormat, error) {
	bits := r.u16()
	t := &tileFormat{bytes: bits / 8, id: r.number(4), flipX: r.number(4), flipY: r.number(4), transpose: r.number(4)}
	r.skip(10)
	if bits != 8 && bits != 16 && bits != 32 {
		return nil, unknown(l, "a size of tile index", bits)
	}
	return t, nil
}

// usableTileset returns a tilemap layer's tileset, if its tiles can be drawn.
func (f *File) usableTileset(l *layer) (*tileset, error) {
	t := f.tilesets[l.tileset]
	switch {
	case t == nil || t.w == 0 || t.h == 0:
		return nil, errors.New("a tilemap has no tileset")
	case !t.embedded:
		return nil, unsupported(fmt.Sprintf("its layer %q uses the external tileset %q, which is kept in another file", l.name, t.name),
			"Convert that layer to a normal layer, or export the frames as PNGs.")
	case t.count > MaxHeldPixels/(t.w*t.h):
		return nil, errTooMuchHeld
	case !canHold(t.compressed, t.w*t.h*t.count*f.pixelBytes):
		return nil, errors.New("a tileset lacks its pixels")
	}
	return t, nil
}

// tilePixels inflates a tileset when it is first needed.
func (d *drawer) tilePixels(t *tileset) ([]byte, error) {
	if pixels, ok := d.inflated[t]; ok {
		return pixels, nil
	}
	var pixels []byte
	strip := content{h: 1, data: t.compressed, compressed: true}
	err := d.eachRow(&strip, make([]byte, t.w*t.h*t.count*d.pixelBytes), func(_ int, all []byte) { pixels = all })
	d.inflated[t] = pixels
	return pixels, err
}

func (d *drawer) drawTilemap(b brush, c cel, t *tileset) error {
	pixels, err := d.tilePixels(t)
	if err != nil {
		return err
	}
	tileBytes := t.w * t.h * d.pixelBytes
	return d.eachRow(c.content, d.rowBuffer(c.w*c.tiles.bytes), func(y int, row []byte) {
		r := fields{rest: row}
		for x := range c.w {
			value := r.number(c.tiles.bytes)
			id := int(value & c.tiles.id)
			if id >= t.count || id == 0 && t.firstIsEmpty {
				continue
			}
			place := image.Rect(0, 0, t.w, t.h).Add(c.at).Add(image.Pt(x*t.w, y*t.h))
			d.drawTile(b, place, pixels[id*tileBytes:], c.tiles.flips(value))
		}
	})
}

// flips apply to a tile in this order: transpose, then x and y.
type flips struct{ transpose, x, y bool }

func (t *tileFormat) flips(value uint32) flips {
	return flips{value&t.transpose != 0, value&t.flipX != 0, value&t.flipY != 0}
}

// source returns which pixel of a tile shows at p.
func (f flips) source(p, size image.Point) image.Point {
	if f.x {
		p.X = size.X - 1 - p.X
	}
	if f.y {
		p.Y = size.Y - 1 - p.Y
	}
	if f.transpose {
		p.X, p.Y = p.Y, p.X
	}
	return p
}

func (d *drawer) drawTile(b brush, place image.Rectangle, tile []byte, f flips) {
	size := place.Size()
	shown := place.Intersect(b.canvas.Rect)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		if f == (flips{}) {
			row := tile[(y-place.Min.Y)*size.X*d.pixelBytes:]
			d.drawRow(b, image.Pt(place.Min.X, y), row[:size.X*d.pixelBytes])
			continue
		}
		for x := shown.Min.X; x < shown.Max.X; x++ {
			at := image.Pt(x, y)
			from := f.source(at.Sub(place.Min), size)
			// A transposed tile that is not square leaves part of its place empty.
			if from.X < size.X && from.Y < size.Y {
				d.drawRow(b, at, tile[(from.Y*size.X+from.X)*d.pixelBytes:][:d.pixelBytes])
			}
		}
	}
}
