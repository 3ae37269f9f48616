package changes

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/draw"
	"image/png"
	"math"

	"spritekiln/preview"
)

// tally is how two reels differ.
type tally struct {
	pixels int
	// level is the largest difference in any channel, out of 255.
	level int
	// box holds all the pixels that differ, in any frame.
	box image.Rectangle
	// frames holds the number of each frame that differs, from 1.
	frames []int
}

// compare marks in a mask each pixel that differs, with the two pictures' top left corners
// together, as a game draws them.
func (t *tally) compare(before, after *image.NRGBA, data bool) *image.Alpha {
	mask := image.NewAlpha(before.Rect.Union(after.Rect))
	for y := range mask.Rect.Dy() {
		for x := range mask.Rect.Dx() {
			a, b := before.NRGBAAt(x, y), after.NRGBAAt(x, y)
			if a == b || a.A == 0 && b.A == 0 && !data {
				continue
			}
			level := apart(int(a.A), int(b.A))
			if data || a.A > 0 && b.A > 0 {
				level = max(level, apart(int(a.R), int(b.R)), apart(int(a.G), int(b.G)), apart(int(a.B), int(b.B)))
			}
			t.pixels++
			t.level = max(t.level, level)
			t.box = t.box.Union(image.Rect(x, y, x+1, y+1))
			mask.Pix[mask.PixOffset(x, y)] = 255
		}
	}
	return mask
}

// strip is a part of some frames, side by side in one picture.
type strip struct {
	window image.Rectangle
	// zoom is 1 unless the frames are reduced.
	zoom float64
	// cell is a frame's room in the picture, and margin the part of that on each side which is
	// left clear, for marks at the frame's edge.
	cell    image.Point
	margin  int
	picture *image.NRGBA
}

func newStrip(window image.Rectangle, frames, longestSide int) *strip {
	s := &strip{window: window, zoom: min(1, float64(longestSide)/float64(max(window.Dx(), window.Dy(), 1)))}
	inner := s.reduced(window.Size())
	s.margin = max(inner.X, inner.Y)/20 + 1
	s.cell = inner.Add(image.Pt(2*s.margin, 2*s.margin))
	s.picture = image.NewNRGBA(image.Rect(0, 0, s.cell.X*frames, s.cell.Y))
	return s
}

func (s *strip) reduced(size image.Point) image.Point {
	return image.Pt(int(math.Ceil(float64(size.X)*s.zoom)), int(math.Ceil(float64(size.Y)*s.zoom)))
}

func (s *strip) corner(frame int) image.Point { return image.Pt(frame*s.cell.X+s.margin, s.margin) }

func (s *strip) put(frame int, pixels *image.NRGBA) {
	var part image.Image = preview.Part(pixels, s.window)
	if s.zoom < 1 {
		part = preview.Reduced(preview.Part(pixels, s.window), s.zoom)
	}
	draw.Draw(s.picture, part.Bounds().Add(s.corner(frame)), part, image.Point{}, draw.Src)
}

// putMask paints a pixel if any of those that it stands for differs, so that reducing hides none.
func (s *strip) putMask(frame int, mask *image.Alpha) {
	part := mask.Rect.Intersect(s.window)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if mask.Pix[mask.PixOffset(x, y)] > 0 {
				at := s.corner(frame).Add(image.Pt(int(float64(x-s.window.Min.X)*s.zoom), int(float64(y-s.window.Min.Y)*s.zoom)))
				copy(s.picture.Pix[s.picture.PixOffset(at.X, at.Y):], []uint8{255, 0, 170, 255})
			}
		}
	}
}

// place returns a mark of a frame in the strip's own pixels.
func (s *strip) place(frame int, m mark) mark {
	corner := s.corner(frame)
	round := func(n float64) float64 { return math.Round(n*100) / 100 }
	m.X = round(float64(corner.X) + (m.X-float64(s.window.Min.X))*s.zoom)
	m.Y = round(float64(corner.Y) + (m.Y-float64(s.window.Min.Y))*s.zoom)
	m.W, m.H = round(m.W*s.zoom), round(m.H*s.zoom)
	return m
}

func (s *strip) dataURL() string {
	var data bytes.Buffer
	_ = png.Encode(&data, s.picture) // It is never empty, and a buffer takes any write.
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())
}
