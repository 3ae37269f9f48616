// Package aseprite reads Aseprite's working files, and draws their frames as
// Aseprite does. The format is specified in docs/ase-file-specs.md of
// github.com/aseprite/aseprite.
//
// An error is a problem.Problem without a Path for a file that is past a limit
// or needs what cannot be drawn, io.ErrUnexpectedEOF for one that is cut short,
// and otherwise says what is damaged.
package aseprite

import (
	"errors"
	"fmt"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// The limits on a file. Its caller limits the canvas and the frames, from the Header.
const (
	// MaxLayers counts groups and hidden layers too.
	MaxLayers = 2048
	// MaxSlices counts the slices that have a pivot or a centre.
	MaxSlices = 4096
	// MaxSteps is the most frames that all tags play, with their repeats.
	MaxSteps = 1 << 18
	// MaxDrawnPixels is the area of the visible cels and groups of all frames.
	MaxDrawnPixels = 1 << 31
	// MaxHeldPixels is the area of the tilesets and nested groups that drawing one frame needs.
	MaxHeldPixels = 1 << 27
)

// The colour modes, as bytes a pixel.
const (
	indexed = 1
	grey    = 2
	rgba    = 4
)

// Header is what a file's first bytes say.
type Header struct {
	W, H, Frames int
	// Aspect is the shape of one pixel, which is drawn square all the same.
	Aspect image.Point

	fileBytes        int
	pixelBytes       int
	layerOpacity     bool
	separateGroups   bool
	defaultMillis    int
	transparentIndex int
}

// File is a file's structure. Its pixels stay compressed until Draw.
type File struct {
	Header
	Tags []Tag
	// Profile is an ICC profile, or nil.
	Profile []byte
	// Gamma takes the place of sRGB's curve, unless it is 0.
	Gamma float64

	layers   []*layer
	root     layer
	frames   []frame
	tilesets map[int]*tileset
	slices   []slice
}

type frame struct {
	millis  int
	palette *palette
	cels    map[*layer]cel
}

// Millis returns how long a frame is shown.
func (f *File) Millis(frame int) int { return f.frames[frame].millis }

// ReadHeader reads the start of a file.
func ReadHeader(data []byte) (Header, error) {
	const headerMagic = 0xa5e0
	r := fields{rest: data}
	var h Header
	h.fileBytes = r.u32()
	magic := r.u16()
	h.Frames = r.u16()
	h.W = r.u16()
	h.H = r.u16()
	depth := r.u16()
	h.pixelBytes = depth / 8
	flags := r.u32()
	h.layerOpacity = flags&1 != 0
	h.separateGroups = flags&2 != 0
	h.defaultMillis = r.u16()
	r.skip(8)
	h.transparentIndex = r.u8()
	r.skip(5)
	h.Aspect = image.Pt(r.u8(), r.u8())
	if h.Aspect.X == 0 || h.Aspect.Y == 0 {
		h.Aspect = image.Pt(1, 1)
	}
	switch {
	case len(data) < HeaderBytes:
		return h, errCutShort
	case magic != headerMagic || h.Frames == 0 || depth != 8*indexed && depth != 8*grey && depth != 8*rgba:
		return h, errors.New("bad header")
	}
	return h, nil
}

func unsupported(feature, fix string) error {
	return problem.Refusal("", "Cannot be drawn: "+feature+".", fix)
}

// unknown refuses what a later version of the format has added.
func unknown(l *layer, what string, number int) error {
	return unsupported(fmt.Sprintf("its layer %q has %s (number %d) that is not supported", l.name, what, number),
		"Hide that layer, or export the frames as PNGs.")
}

func tooMany(what string, limit int, fix string) error {
	return problem.Refusal("", fmt.Sprintf("Too large: it has more than %s %s, which is the limit.", size.Count(limit), what), fix)
}
