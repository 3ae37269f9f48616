package aseprite

import (
	"errors"
	"fmt"
	"image"
)

// The kinds of layer.
const (
	imageLayer = iota
	groupLayer
	tilemapLayer
)

type layer struct {
	name string
	kind int
	// visible is false too for a reference layer, and for any layer in a hidden group.
	visible    bool
	background bool
	mode       int
	opacity    int
	tileset    int
	children   []*layer
}

// The kinds of cel.
const (
	rawCel = iota
	linkedCel
	compressedCel
	tilemapCel
)

// cel is what one visible layer holds in one frame.
type cel struct {
	at      image.Point
	opacity int
	// z moves the cel up or down by so many layers.
	z int
	*content
}

// content is what linked cels share.
type content struct {
	// w and h count tiles in a tilemap, and pixels otherwise.
	w, h       int
	data       []byte
	compressed bool
	// tiles is nil unless it is a tilemap.
	tiles *tileFormat
}

func (p *parser) readLayer(r *fields) error {
	const visible, background, reference = 1, 8, 64
	if len(p.layers) == MaxLayers {
		return tooMany("layers", MaxLayers, "Merge some layers, or split it into several files.")
	}
	l := &layer{}
	flags := r.u16()
	l.background = flags&background != 0
	l.kind = r.u16()
	depth := r.u16()
	r.skip(4)
	l.mode = r.u16()
	l.opacity = r.u8()
	r.skip(3)
	l.name = r.text()
	if l.kind == tilemapLayer {
		l.tileset = r.u32()
	}
	if depth >= len(p.groups) {
		return errors.New("a layer is in a group that is missing")
	}
	parent := p.groups[depth]
	parent.children = append(parent.children, l)
	p.layers = append(p.layers, l)
	p.groups = p.groups[:depth+1]
	if l.kind == groupLayer {
		p.groups = append(p.groups, l)
	}
	l.visible = parent.visible && flags&visible != 0 && flags&reference == 0

	// Where these fields do not apply, they may hold anything.
	ignored := l.background || l.kind == groupLayer && !p.separateGroups
	if ignored || !p.layerOpacity {
		l.opacity = 0xff
	}
	if ignored || p.pixelBytes == grey && l.mode >= hue && l.mode <= luminosity {
		l.mode = normal
	}
	switch {
	case l.visible && l.kind > tilemapLayer:
		return unknown(l, "a type", l.kind)
	case l.visible && l.mode >= len(mixers):
		return unknown(l, "a blend mode", l.mode)
	}
	return nil
}

func (p *parser) readCel(r *fields) error {
	index := r.u16()
	c := cel{at: image.Pt(r.i16(), r.i16()), opacity: r.u8()}
	kind := r.u16()
	c.z = r.i16()
	r.skip(5)
	if index >= len(p.layers) || p.layers[index].kind == groupLayer {
		return errors.New("a cel has no layer")
	}
	l := p.layers[index]
	if !l.visible {
		return nil
	}
	var err error
	c.content, err = p.readContent(r, l, kind)
	if err != nil {
		return err
	}
	p.frames[len(p.frames)-1].cels[l] = c
	return nil
}

func (p *parser) readContent(r *fields, l *layer, kind int) (*content, error) {
	switch {
	case kind == linkedCel:
		from := r.u16()
		if from >= len(p.frames) || p.frames[from].cels[l].content == nil {
			return nil, errors.New("a cel is linked to one that is missing")
		}
		return p.frames[from].cels[l].content, nil
	case kind > tilemapCel:
		return nil, unknown(l, "a type of cel", kind)
	case (kind == tilemapCel) != (l.kind == tilemapLayer):
		return nil, errors.New("a cel does not suit its layer")
	}
	c := &content{w: r.u16(), h: r.u16(), compressed: kind != rawCel}
	cellBytes := p.pixelBytes
	if kind == tilemapCel {
		var err error
		c.tiles, err = readTileFormat(r, l)
		if err != nil {
			return nil, err
		}
		cellBytes = c.tiles.bytes
	}
	c.data = r.rest
	if !canHold(c.data, c.w*c.h*cellBytes) {
		return nil, fmt.Errorf("a cel of frame %d lacks its pixels", len(p.frames))
	}
	return c, nil
}

// canHold reports whether data could inflate to n bytes.
func canHold(data []byte, n int) bool {
	const deflateRatio = 1032
	return n <= len(data)*deflateRatio
}
