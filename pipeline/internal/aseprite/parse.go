package aseprite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
)

// HeaderBytes is how much of a file ReadHeader needs.
const HeaderBytes = 128

var errCutShort = io.ErrUnexpectedEOF

// The kinds of chunk that bear on the picture or its playing.
const (
	oldPaletteChunk    = 0x0004
	sixBitPaletteChunk = 0x0011
	layerChunk         = 0x2004
	celChunk           = 0x2005
	profileChunk       = 0x2007
	tagsChunk          = 0x2018
	paletteChunk       = 0x2019
	sliceChunk         = 0x2022
	tilesetChunk       = 0x2023
)

// parser is a File while it is being read.
type parser struct {
	*File
	// groups are the root and the groups within it that the next layer may join.
	groups []*layer
	// colours is the palette so far.
	colours palette
	// hasNewPalette means that old palette chunks only repeat it, without alpha.
	hasNewPalette bool
	steps         int
}

// Parse reads a file's structure and holds it to the limits, without inflating
// any pixels. The File refers to data.
func Parse(data []byte) (*File, error) {
	h, err := ReadHeader(data)
	if err != nil {
		return nil, err
	}
	if h.fileBytes > len(data) {
		return nil, errCutShort
	}
	f := &File{Header: h, root: layer{visible: true}, tilesets: map[int]*tileset{}}
	p := parser{File: f, groups: []*layer{&f.root}}
	r := fields{rest: data[HeaderBytes:]}
	for range h.Frames {
		body := r.bytes(r.u32() - 4)
		if r.short {
			return nil, errCutShort
		}
		if err := p.readFrame(&fields{rest: body}); err != nil {
			return nil, err
		}
	}
	nameTagsApart(f.Tags)
	if err := f.checkCost(); err != nil {
		return nil, err
	}
	return f, nil
}

func (p *parser) readFrame(r *fields) error {
	const frameMagic, usualMillis = 0xf1fa, 100
	if r.u16() != frameMagic {
		return errors.New("bad frame header")
	}
	oldCount := r.u16()
	millis := cmp.Or(r.u16(), p.defaultMillis, usualMillis)
	r.skip(2)
	count := cmp.Or(r.u32(), oldCount)
	p.frames = append(p.frames, frame{millis: millis, cels: map[*layer]cel{}})
	for range count {
		chunk := fields{rest: r.bytes(r.u32() - 4)}
		kind := chunk.u16()
		err := p.readChunk(kind, &chunk)
		if r.short || chunk.short {
			return fmt.Errorf("a chunk of frame %d is incomplete", len(p.frames))
		}
		if err != nil {
			return err
		}
	}
	p.keepPalette()
	return nil
}

func (p *parser) readChunk(kind int, r *fields) error {
	switch kind {
	case oldPaletteChunk:
		p.readOldPalette(r, 8)
	case sixBitPaletteChunk:
		p.readOldPalette(r, 6)
	case paletteChunk:
		p.readPalette(r)
	case profileChunk:
		p.readProfile(r)
	case layerChunk:
		return p.readLayer(r)
	case celChunk:
		return p.readCel(r)
	case tilesetChunk:
		p.readTileset(r)
	case tagsChunk:
		return p.readTags(r)
	case sliceChunk:
		return p.readSlice(r)
	}
	return nil
}

func (p *parser) readProfile(r *fields) {
	const icc, hasGamma = 2, 1
	kind := r.u16()
	flags := r.u16()
	gamma := float64(r.i32()) / (1 << 16)
	r.skip(8)
	switch {
	case kind == icc:
		p.Profile = r.bytes(r.u32())
	case flags&hasGamma != 0 && gamma > 0:
		p.Gamma = gamma
	}
}
