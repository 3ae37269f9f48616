package aseprite

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
)

var errBadPixels = errors.New("bad pixel data")

// drawer holds what is used again from cel to cel. Cels are inflated a row at
// a time, so that layers cost no memory.
type drawer struct {
	*File
	frame    frame
	inflater io.Reader
	inflated map[*tileset][]byte
	// spare holds canvases that groups have finished with.
	spare            []*image.NRGBA
	stored, expanded []byte
}

// brush is how one cel or group is put on a canvas.
type brush struct {
	canvas  *image.NRGBA
	mix     mixer
	opacity int
	colours *palette
}

// Draw returns every frame, with its visible layers merged.
func (f *File) Draw() ([]*image.NRGBA, error) {
	d := drawer{File: f, inflated: map[*tileset][]byte{}, expanded: make([]byte, 4*f.W)}
	// Unless groups are drawn separately, they only hide their layers.
	layers := f.layers
	if f.separateGroups {
		layers = f.root.children
	}
	images := make([]*image.NRGBA, len(f.frames))
	for i, frame := range f.frames {
		d.frame = frame
		images[i] = image.NewNRGBA(image.Rect(0, 0, f.W, f.H))
		if err := d.drawLayers(images[i], layers); err != nil {
			return nil, err
		}
	}
	return images, nil
}

// stacked returns the layers that show in this frame, from the bottom, as their cels' z-indexes order them.
func (d *drawer) stacked(layers []*layer) []*layer {
	type entry struct {
		*layer
		place, z int
	}
	var entries []entry
	for place, l := range layers {
		c, hasCel := d.frame.cels[l]
		switch {
		case hasCel && l.background:
			entries = append(entries, entry{l, math.MinInt, 0})
		case hasCel || l.kind == groupLayer && l.visible && d.separateGroups:
			entries = append(entries, entry{l, place + c.z, c.z})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.z, b.z)) })
	stack := make([]*layer, len(entries))
	for i, e := range entries {
		stack[i] = e.layer
	}
	return stack
}

func (d *drawer) drawLayers(canvas *image.NRGBA, layers []*layer) error {
	for _, l := range d.stacked(layers) {
		draw := d.drawCel
		if l.kind == groupLayer {
			draw = d.drawGroup
		}
		if err := draw(brush{canvas: canvas, mix: mixers[l.mode], opacity: l.opacity}, l); err != nil {
			return err
		}
	}
	return nil
}

func (d *drawer) drawGroup(b brush, group *layer) error {
	if len(d.spare) == 0 {
		d.spare = append(d.spare, image.NewNRGBA(b.canvas.Rect))
	}
	last := len(d.spare) - 1
	merged := d.spare[last]
	d.spare = d.spare[:last]
	if err := d.drawLayers(merged, group.children); err != nil {
		return err
	}
	blendRow(b.canvas.Pix, merged.Pix, b.mix, b.opacity)
	clear(merged.Pix)
	d.spare = append(d.spare, merged)
	return nil
}

func (d *drawer) drawCel(b brush, l *layer) error {
	c := d.frame.cels[l]
	b.opacity = times(b.opacity, c.opacity)
	b.colours = d.frame.palette
	if d.pixelBytes == indexed && !l.background {
		b.colours = new(*b.colours)
		b.colours[d.transparentIndex] = pixel{}
	}
	if c.tiles != nil {
		return d.drawTilemap(b, c, d.tilesets[l.tileset])
	}
	return d.eachRow(c.content, d.rowBuffer(c.w*d.pixelBytes), func(y int, row []byte) {
		d.drawRow(b, c.at.Add(image.Pt(0, y)), row)
	})
}

// drawRow draws as much of a row of stored pixels as is on the canvas.
func (d *drawer) drawRow(b brush, at image.Point, stored []byte) {
	left := max(at.X, 0)
	right := min(at.X+len(stored)/d.pixelBytes, d.W)
	if at.Y < 0 || at.Y >= d.H || left >= right {
		return
	}
	shown := stored[(left-at.X)*d.pixelBytes : (right-at.X)*d.pixelBytes]
	blendRow(b.canvas.Pix[b.canvas.PixOffset(left, at.Y):], expand(d.expanded, shown, d.pixelBytes, b.colours), b.mix, b.opacity)
}

func (d *drawer) rowBuffer(n int) []byte {
	d.stored = slices.Grow(d.stored[:0], n)
	return d.stored[:n]
}

// eachRow fills row with each of c's rows in turn.
func (d *drawer) eachRow(c *content, row []byte, use func(y int, row []byte)) error {
	if len(row) == 0 || c.h == 0 {
		return nil
	}
	r, err := d.open(c)
	if err != nil {
		return errBadPixels
	}
	for y := range c.h {
		if _, err := io.ReadFull(r, row); err != nil {
			return errBadPixels
		}
		use(y, row)
	}
	// The checksum is only compared at the end of the stream.
	if _, err := r.Read(make([]byte, 1)); errors.Is(err, zlib.ErrChecksum) {
		return errBadPixels
	}
	return nil
}

func (d *drawer) open(c *content) (r io.Reader, err error) {
	data := bytes.NewReader(c.data)
	switch {
	case !c.compressed:
		return data, nil
	case d.inflater == nil:
		d.inflater, err = zlib.NewReader(data)
	default:
		err = d.inflater.(zlib.Resetter).Reset(data, nil)
	}
	return d.inflater, err
}
