package codec

import (
	"errors"
	"image"
	"slices"
)

// forever is the number of plays of an animation that loops.
const forever = 0

// maxPlays is the most plays that are spelt out. Programs write a larger count
// to mean a loop.
const maxPlays = 100

var (
	errBadFrame  = errors.New("bad frame")
	errOffCanvas = errors.New("a frame lies outside the picture")
)

// disposal is what becomes of a patch when the next frame is due.
type disposal int

const (
	keepPatch disposal = iota
	clearPatch
	undoPatch
)

// patch is how a GIF, PNG or WebP stores a frame: as a change to the one before.
type patch struct {
	place  image.Rectangle
	millis int
	// blend lays the patch over what is there, where otherwise it takes its place.
	blend    bool
	disposal disposal
	decode   func() (image.Image, error)
}

// compose returns the frames that a browser shows. Like a browser, it starts
// from and clears to transparency, whatever background colour the file names.
func compose(canvas image.Rectangle, patches []patch) ([]Frame, error) {
	var (
		frames []Frame
		// The next frame starts as base, with the cleared part made transparent.
		base    *image.NRGBA
		cleared image.Rectangle
	)
	for _, p := range patches {
		if !p.place.In(canvas) || p.place.Empty() {
			return nil, errOffCanvas
		}
		decoded, err := p.decode()
		if err != nil {
			return nil, err
		}
		if decoded.Bounds().Size() != p.place.Size() {
			return nil, errSizesDiffer
		}
		img := straight(decoded)
		if p.place != canvas || p.blend && base != nil {
			img = p.drawn(img, startFrom(base, canvas, cleared))
		}
		frames = append(frames, Frame{Image: img, Millis: shownMillis(p.millis)})
		switch p.disposal {
		case keepPatch:
			base = img
			cleared = image.Rectangle{}
		case clearPatch:
			base = img
			cleared = p.place
		case undoPatch:
		}
	}
	return frames, nil
}

func startFrom(base *image.NRGBA, canvas, cleared image.Rectangle) *image.NRGBA {
	if base == nil {
		return image.NewNRGBA(canvas)
	}
	img := &image.NRGBA{Pix: slices.Clone(base.Pix), Stride: base.Stride, Rect: canvas}
	for y := cleared.Min.Y; y < cleared.Max.Y; y++ {
		clear(row(img, y)[4*cleared.Min.X : 4*cleared.Max.X])
	}
	return img
}

// drawn puts the patch's pixels on the canvas, and returns the canvas.
func (p patch) drawn(pixels, canvas *image.NRGBA) *image.NRGBA {
	for y := range p.place.Dy() {
		dst := row(canvas, p.place.Min.Y+y)[4*p.place.Min.X:]
		if p.blend {
			layOver(dst, row(pixels, y))
		} else {
			copy(dst, row(pixels, y))
		}
	}
	return canvas
}

// layOver blends in straight alpha, since draw.Draw would damage soft edges.
func layOver(dst, src []byte) {
	for i := 0; i+4 <= len(src); i += 4 {
		above := [4]byte(src[i:])
		below := (*[4]byte)(dst[i:])
		switch {
		case above[3] == 0:
		case above[3] == 255 || below[3] == 0:
			*below = above
		default:
			aboveWeight := 255 * int(above[3])
			belowWeight := int(below[3]) * (255 - int(above[3]))
			total := aboveWeight + belowWeight
			for c := range 3 {
				below[c] = byte((int(above[c])*aboveWeight + int(below[c])*belowWeight + total/2) / total)
			}
			below[3] = byte((total + 127) / 255)
		}
	}
}

// shownMillis gives a frame of 10 ms or less the 100 ms that browsers give it.
func shownMillis(stored int) int {
	if stored <= 10 {
		return 100
	}
	return stored
}

// wholeClip returns the one clip of a file that has no tags, or nil for a still.
func wholeClip(frames, plays int) []Clip {
	if frames == 1 {
		return nil
	}
	once := make([]int, frames)
	for i := range once {
		once[i] = i
	}
	if plays == forever || plays > maxPlays {
		return []Clip{{Frames: once, Loop: true}}
	}
	return []Clip{{Frames: slices.Repeat(once, plays)}}
}
