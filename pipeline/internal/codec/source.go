package codec

import (
	"errors"
	"fmt"
	"image"
	"io"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// Source is an artist's file, read.
type Source struct {
	// Image is the first frame's picture.
	Image *image.NRGBA
	// Frames holds at least one.
	Frames []Frame
	// Clips is nil for a still with no tags.
	Clips []Clip
	// Format is as in Header.
	Format string
	// Plain means that the file is a PNG or JPEG which a browser shows exactly
	// as Image, so that Original need not encode it again.
	Plain bool
	// Problems are notes and warnings, without a Path.
	Problems problem.List

	alphaIsData bool
}

// Frame is one picture of a source.
type Frame struct {
	// Image is the whole canvas, composed, upright and in sRGB.
	Image *image.NRGBA
	// Millis is how long it is shown.
	Millis int
	// Pivot is a point on the canvas, or nil.
	Pivot *image.Point
	// Borders are a nine-slice's left, top, right and bottom, from the canvas's edges, or nil.
	Borders *[4]int
}

// Clip is one animation of a source.
type Clip struct {
	// Name is a tag's name, or "" for the whole of a file that has no tags.
	Name string
	// Frames are indexes in the order of play, with reverse, ping-pong and finite repeats spelt out.
	Frames []int
	Loop   bool
}

// ReadSource reads an artist's file, whatever its name says of its format.
// With alphaIsData the channels are numbers for a shader, and no colour profile
// is applied. The error is a problem.Problem without a Path.
func ReadSource(data []byte, alphaIsData bool) (Source, error) {
	f, err := open(data)
	if err != nil {
		return Source{}, err
	}
	decoded, err := f.pixels(data)
	if err != nil {
		return Source{}, err
	}
	s := Source{alphaIsData: alphaIsData, Format: f.Format}
	sRGB := f.colours.untagged()
	if alphaIsData || sRGB {
		s.Image = straight(decoded)
	} else {
		s.Image, sRGB, err = f.colours.toSRGB(decoded)
	}
	if err != nil {
		s.warn(fmt.Sprintf("Its colour profile cannot be used (%v), so its colours are taken as sRGB.", err),
			"Convert it to sRGB when you export it.")
	}
	s.Image = f.orientation.upright(s.Image)
	s.Frames = []Frame{{Image: s.Image}}
	s.Plain = f.strip != nil && sRGB && !f.deep && !f.ambiguous && !f.orientation.turns()
	if f.deep && alphaIsData {
		s.warn("This data image has 16 bits a channel and is published with 8, so its 65,536 levels become 256.",
			"Export it with 8 bits a channel, or split each value across two channels.")
	}
	if f.morePages {
		s.warn("Only the first page of this "+f.name+" is used.", "Export each page as a PNG of its own.")
	}
	return s, nil
}

func (s *Source) warn(text, fix string) {
	s.Problems = append(s.Problems, problem.Problem{Severity: problem.Warning, Text: text, Fix: fix})
}

// pixels decodes a file that is a whole, still picture.
func (f file) pixels(data []byte) (img image.Image, err error) {
	switch {
	case f.cutShort:
		return nil, f.unreadable(io.ErrUnexpectedEOF)
	case f.frames > 0:
		return nil, refusal(
			fmt.Sprintf("Cannot be used: it is an animated %s of %s, and a sprite is one picture.", f.name, size.Plural(f.frames, "frame")),
			"Export the frames as numbered PNGs, such as walk_1.png and walk_2.png.")
	}
	// One odd file must not take the build, or the window, down with it.
	defer func() {
		if r := recover(); r != nil {
			err = f.unreadable(fmt.Errorf("%v", r))
		}
	}()
	img, err = f.decode(data)
	if err != nil {
		return nil, f.unreadable(err)
	}
	if img.Bounds().Size() != image.Pt(f.W, f.H) {
		return nil, f.unreadable(errors.New("its header and its pixels differ in size"))
	}
	return img, nil
}
