package codec

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"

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
	// Millis is how long it is shown. It means nothing in a still.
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
	s := Source{Format: f.Format, alphaIsData: alphaIsData}
	pictures, err := f.pictures(data, &s)
	if err != nil {
		return Source{}, err
	}
	sRGB := f.colours.untagged()
	var profileErr error
	for i, decoded := range pictures {
		var img *image.NRGBA
		if alphaIsData || f.colours.untagged() {
			img = straight(decoded)
		} else {
			img, sRGB, err = f.colours.toSRGB(decoded)
			profileErr = cmp.Or(profileErr, err)
		}
		if !alphaIsData {
			gammaToSRGB(img, f.gamma)
		}
		s.Frames[i].Image = f.orientation.upright(img)
	}
	s.Image = s.Frames[0].Image
	s.Plain = f.strip != nil && sRGB && !f.deep && !f.ambiguous && !f.orientation.turns()
	if profileErr != nil {
		s.warn(problem.ColourProfile, fmt.Sprintf("Its colour profile cannot be used (%v), so its colours are taken as sRGB.", profileErr),
			"Convert it to sRGB when you export it.")
	}
	if f.aspect.X != f.aspect.Y {
		s.warn(problem.PixelShape, fmt.Sprintf("Its pixels have the shape %d:%d, and are published square.", f.aspect.X, f.aspect.Y),
			"Set its pixel aspect ratio to 1:1, and resize it if it should look as it did.")
	}
	if f.deep && alphaIsData {
		s.warn(problem.DeepData, "This data image has 16 bits a channel and is published with 8, so its 65,536 levels become 256.",
			"Export it with 8 bits a channel, or split each value across two channels.")
	}
	if f.morePages {
		s.warn(problem.ExtraPages, "Only the first page of this "+f.name+" is used.", "Export each page as a PNG of its own.")
	}
	return s, nil
}

func (s *Source) warn(kind problem.Kind, text, fix string) {
	s.Problems = append(s.Problems, problem.Problem{Severity: problem.Warning, Kind: kind, Text: text, Fix: fix})
}

var errSizesDiffer = errors.New("its header and its pixels differ in size")

// pictures decodes a file, and returns each frame's picture as it is stored.
// It fills in s's Frames and Clips.
func (f file) pictures(data []byte, s *Source) (pictures []image.Image, err error) {
	if f.cutShort {
		return nil, f.unreadable(io.ErrUnexpectedEOF)
	}
	// One odd file must not take the build, or the window, down with it.
	defer func() {
		if r := recover(); r != nil {
			err = f.unreadable(fmt.Errorf("%v", r))
		}
	}()
	if f.frames > 0 {
		s.Frames, s.Clips, err = f.animate(data)
		for _, frame := range s.Frames {
			pictures = append(pictures, frame.Image)
		}
	} else {
		s.Frames = make([]Frame, 1)
		pictures = make([]image.Image, 1)
		pictures[0], err = f.decode(data)
	}
	if err != nil {
		return nil, f.unreadable(err)
	}
	if len(pictures) != f.Frames || pictures[0].Bounds().Size() != image.Pt(f.W, f.H) {
		return nil, f.unreadable(errSizesDiffer)
	}
	return pictures, nil
}
