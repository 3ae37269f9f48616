package preview

import (
	"image"
	"image/color"
	"image/draw"
)

// Canvas sets a picture in a larger space, stretched or over the ghosts of other frames.
type Canvas struct {
	Size image.Point
	// Place is where the picture is drawn. If that is not its own size it is stretched,
	// but for its Borders: left, top, right and bottom.
	Place   image.Rectangle
	Borders [4]int
	// Ghosts show through the picture's clear pixels.
	Ghosts []Ghost
}

// Ghost is a faint, tinted frame of an onion skin.
type Ghost struct {
	Picture *image.NRGBA
	At      image.Point
	// Tint is mixed into its colours, and its alpha is how solid the ghost is.
	Tint color.NRGBA
}

func (s Scene) paintCanvas(dst *image.RGBA, v Viewport) {
	c := s.Canvas
	v.Picture = c.Size
	left, top, zoom := v.corner()
	paint := func(place image.Rectangle, src rows) {
		layer := image.NewRGBA(v.OnScreen(place).Intersect(dst.Rect))
		sample(layer, place.Size(), src, left+float64(place.Min.X)*zoom, top+float64(place.Min.Y)*zoom, zoom)
		draw.Draw(dst, layer.Rect, layer, layer.Rect.Min, draw.Over)
	}
	for _, g := range c.Ghosts {
		paint(image.Rectangle{Max: g.Picture.Rect.Size()}.Add(g.At), g.rows())
	}
	src := s.rows(s.Picture, nil)
	if own := s.Picture.Rect.Size(); own != c.Place.Size() {
		src = stretched(src, own, c.Place.Size(), c.Borders)
	}
	paint(c.Place, src)
	placed := v.OnScreen(c.Place)
	if r := placed.Intersect(dst.Rect); !r.Empty() {
		s.Ground.slideUnder(dst.SubImage(r).(*image.RGBA), placed.Min) //nolint:forcetypeassert // A part has its picture's type.
	}
}

func (g Ghost) rows() rows {
	plain := rowsOf(g.Picture)
	var line []uint8
	return func(y, left, right int) []uint8 {
		line = append(line[:0], plain(y, left, right)...)
		for i := 0; i < len(line); i += 4 {
			p := line[i : i+4 : i+4]
			p[0] = p[0]/4 + scaled(g.Tint.R, 191)
			p[1] = p[1]/4 + scaled(g.Tint.G, 191)
			p[2] = p[2]/4 + scaled(g.Tint.B, 191)
			p[3] = scaled(p[3], g.Tint.A)
		}
		return line
	}
}

// stretched works a row at a time, so that no size of nine-slice costs a picture's memory.
func stretched(src rows, from, to image.Point, borders [4]int) rows {
	across := sliced(from.X, to.X, borders[0], borders[2])
	down := sliced(from.Y, to.Y, borders[1], borders[3])
	var line []uint8
	return func(y, left, right int) []uint8 {
		row := src(down[y], 0, from.X)
		line = line[:0]
		for _, x := range across[left:right] {
			line = append(line, row[x*4:x*4+4]...)
		}
		return line
	}
}

// sliced returns the source of each pixel along one axis. As in the loader, the borders
// shrink where there is no room for both.
func sliced(from, to, first, last int) []int {
	first = min(first, from)
	last = min(last, from-first)
	head, tail := first, last
	if first+last > to {
		head = first * to / (first + last)
		tail = to - head
	}
	sources := make([]int, 0, to)
	spread := func(start, length, drawn int) {
		for i := range drawn {
			sources = append(sources, min(from-1, start+(2*i+1)*length/(2*drawn)))
		}
	}
	spread(0, first, head)
	spread(first, from-first-last, to-head-tail)
	spread(from-last, last, tail)
	return sources
}
