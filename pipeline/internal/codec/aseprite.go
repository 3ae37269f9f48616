package codec

import (
	"errors"
	"image"
	"io"

	"spritekiln/pipeline/internal/aseprite"
	"spritekiln/pipeline/problem"
)

var asepriteReader = reader{
	format: "aseprite",
	name:   "Aseprite",
	// The file opens with its own length, which may spell a BMP's magic. So
	// these go on to the colour depth, and are tried before that.
	magic:   []string{"????\xe0\xa5??????\x08\x00", "????\xe0\xa5??????\x10\x00", "????\xe0\xa5??????\x20\x00"},
	config:  asepriteConfig,
	survey:  surveyAseprite,
	animate: animateAseprite,
}

func asepriteConfig(r io.Reader) (image.Config, error) {
	start, err := io.ReadAll(io.LimitReader(r, aseprite.HeaderBytes))
	if err != nil {
		return image.Config{}, err
	}
	h, err := aseprite.ReadHeader(start)
	return image.Config{Width: h.W, Height: h.H}, err
}

func surveyAseprite(data []byte) traits {
	h, err := aseprite.ReadHeader(data)
	t := traits{frames: h.Frames, aspect: h.Aspect}
	if err != nil || (Header{W: h.W, H: h.H, Frames: h.Frames}).withinLimits(0) != nil {
		return t
	}
	f, err := aseprite.Parse(data)
	if _, refused := errors.AsType[problem.Problem](err); refused {
		t.refused = err
	}
	if err == nil {
		t.colours.profile = f.Profile
		t.gamma = f.Gamma
	}
	return t
}

func animateAseprite(data []byte) ([]Frame, []Clip, error) {
	f, err := aseprite.Parse(data)
	if err != nil {
		return nil, nil, err
	}
	images, err := f.Draw()
	if err != nil {
		return nil, nil, err
	}
	frames := make([]Frame, len(images))
	for i, img := range images {
		frames[i] = Frame{img, f.Millis(i), f.Pivot(i), f.Borders(i)}
	}
	if len(f.Tags) == 0 {
		return frames, wholeClip(len(frames), forever), nil
	}
	clips := make([]Clip, len(f.Tags))
	for i, tag := range f.Tags {
		clips[i] = Clip(tag)
	}
	return frames, clips, nil
}
