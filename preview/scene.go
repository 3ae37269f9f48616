package preview

import (
	"image"
	"image/color"
	"image/draw"
)

// Scene is a picture and how to show it.
type Scene struct {
	Picture *image.NRGBA
	// Cut, if there is one, shows that sprite or frame of Picture and not all of it.
	Cut *Cut
	// Canvas, if there is one, has Picture at a place of its own, with room around it.
	Canvas *Canvas
	// Original is what Picture was encoded from, at the same size. A Difference
	// and a Wipe need it.
	Original *image.NRGBA
	Lens
	// Wipe is the fraction of the screen, from the left, that shows Original.
	Wipe   float64
	Ground Ground
	// Boxes are drawn over the picture, in order.
	Boxes []Box
}

// Ground is the two colours of the checkerboard behind a picture. They are
// the same for a plain ground.
type Ground [2]color.NRGBA

// The plain grounds.
var (
	Black = Ground{{A: 255}, {A: 255}}
	White = Ground{{255, 255, 255, 255}, {255, 255, 255, 255}}
)

// Box is an outline around some pixels of a picture.
type Box struct {
	Rect   image.Rectangle
	Colour color.NRGBA
	// Width is in screen pixels. The line lies outside Rect, and hides none of it.
	Width int
}

// checkSide is the side of the checkerboard's squares on the screen.
const checkSide = 8

// Size returns the size of what is shown.
func (s Scene) Size() image.Point {
	switch {
	case s.Picture == nil:
		return image.Point{}
	case s.Canvas != nil:
		return s.Canvas.Size
	case s.Cut != nil:
		return s.Cut.Size
	}
	return s.Picture.Rect.Size()
}

// Render draws what is in sight, and touches no other part of the picture. The
// result is the size of the screen, at origin zero, and clear around the picture.
func (s Scene) Render(v Viewport) *image.RGBA {
	dst := image.NewRGBA(image.Rectangle{Max: v.Screen})
	if s.Picture == nil {
		return dst
	}
	if s.Canvas != nil {
		s.paintCanvas(dst, v)
		return dst
	}
	if s.Cut != nil {
		s.Picture = s.Cut.Draw(s.Picture)
	}
	v.Picture = s.Picture.Rect.Size()
	left, top, zoom := v.corner()
	placed := v.OnScreen(image.Rectangle{Max: v.Picture})
	paint := func(picture *image.NRGBA, lens Lens, from, to int) {
		if r := image.Rect(from, 0, to, v.Screen.Y).Intersect(placed); !r.Empty() {
			region := &image.RGBA{Pix: dst.Pix[dst.PixOffset(r.Min.X, r.Min.Y):], Stride: dst.Stride, Rect: r}
			add := addRow
			if lens.Premultiplied {
				add = addPremultipliedRow
			}
			sampleWith(add, region, v.Picture, lens.rows(picture, s.Original), left, top, zoom)
			s.Ground.slideUnder(region, placed.Min)
		}
	}
	split := 0
	if s.Original != nil {
		split = int(min(max(s.Wipe, 0), 1) * float64(v.Screen.X))
		lens := s.Lens
		lens.Premultiplied = false
		if lens.Channel == Difference { // Its difference from itself would be all black.
			lens.Channel = Colour
		}
		paint(s.Original, lens, 0, split)
	}
	paint(s.Picture, s.Lens, split, v.Screen.X)
	for _, box := range s.Boxes {
		box.outline(dst, v.OnScreen(box.Rect))
	}
	return dst
}

// slideUnder makes dst opaque. The squares start at corner, so that they move
// with the picture.
func (g Ground) slideUnder(dst *image.RGBA, corner image.Point) {
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(dst.Rect.Min.X, y):]
		band := (y - corner.Y) / checkSide
		for x := range dst.Rect.Dx() {
			p := row[x*4 : x*4+4 : x*4+4]
			if p[3] == 255 {
				continue
			}
			under := g[(band+(dst.Rect.Min.X+x-corner.X)/checkSide)&1]
			shows := 255 - p[3]
			p[0] += min(scaled(under.R, shows), 255-p[0])
			p[1] += min(scaled(under.G, shows), 255-p[1])
			p[2] += min(scaled(under.B, shows), 255-p[2])
			p[3] = 255
		}
	}
}

func scaled(level, alpha uint8) uint8 { return uint8((uint32(level)*uint32(alpha) + 127) / 255) }

func (b Box) outline(dst *image.RGBA, inner image.Rectangle) {
	outer := inner.Inset(-b.Width)
	if !outer.Overlaps(dst.Rect) {
		return
	}
	ink := image.NewUniform(b.Colour)
	for _, side := range []image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y),
		image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y),
		image.Rect(inner.Max.X, inner.Min.Y, outer.Max.X, inner.Max.Y),
	} {
		draw.Draw(dst, side, ink, image.Point{}, draw.Over)
	}
}
