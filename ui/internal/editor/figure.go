package editor

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Figures lie on the art and on any ground, so they do not follow the theme.
var (
	chosenInk = color.NRGBA{R: 0xff, G: 0x8a, B: 0x3d, A: 0xff}
	otherInk  = color.NRGBA{R: 0x4c, G: 0xc8, B: 0xf4, A: 0xff}
	unsetInk  = color.NRGBA{R: 0xb0, G: 0xa8, B: 0xa0, A: 0xff}
)

// nearEnough is how far from a figure the pointer can take hold of it.
const nearEnough = 7

type shape int

const (
	cross shape = iota
	dot
	box
	// upright and level are lines right across the stage.
	upright
	level
)

// figure is something on a picture that can be moved, in that picture's pixels.
type figure struct {
	shape      shape
	x, y, w, h float64
	label      string
	// chosen is for the one that the arrow keys move. unset is for one that only shows where to start.
	chosen, unset bool

	choose func()
	// drag moves the figure, or some sides of a box, from where it was when this was made.
	drag  func(held sides, dx, dy float64)
	nudge func(by image.Point)
}

// sides says which sides of a box are held: -1 for the left or the top, 1 for the right or the
// bottom, and 0 for neither. With neither of either, the whole box is.
type sides struct{ x, y int }

// grip is a figure, and where it is held. The zero grip holds nothing.
type grip struct {
	figure
	sides sides
}

// lens maps a picture's pixels to a stage of some size.
type lens struct {
	origin fyne.Position
	zoom   float32
	size   fyne.Size
}

func (l lens) at(x, y float64) fyne.Position {
	return l.origin.AddXY(float32(x)*l.zoom, float32(y)*l.zoom)
}

func (l lens) pixel(p fyne.Position) (x, y float64) {
	return float64((p.X - l.origin.X) / l.zoom), float64((p.Y - l.origin.Y) / l.zoom)
}

func (f figure) pick() {
	if f.choose != nil && !f.chosen {
		f.choose()
	}
}

// jumps reports whether the figure is at a single place.
func (f figure) jumps() bool { return f.shape == cross || f.shape == dot }

// hit reports whether the pointer can take hold of the figure. Of several, the one of least rank is meant.
func (f figure) hit(l lens, at fyne.Position) (held sides, rank float64, ok bool) {
	from, to := at.Subtract(l.at(f.x, f.y)), at.Subtract(l.at(f.x+f.w, f.y+f.h))
	dx, dy := math.Abs(float64(from.X)), math.Abs(float64(from.Y))
	if !f.chosen {
		rank = 0.5
	}
	switch f.shape {
	case upright:
		return held, rank + dx, dx <= nearEnough
	case level:
		return held, rank + dy, dy <= nearEnough
	case cross, dot:
		return held, rank + math.Hypot(dx, dy) - 2*nearEnough, math.Hypot(dx, dy) <= 2*nearEnough
	}
	// A small box keeps its middle for moving it.
	side := func(from, to float32) int {
		near := min(nearEnough, (from-to)/4)
		switch {
		case to > -near:
			return 1
		case from < near:
			return -1
		}
		return 0
	}
	held = sides{side(from.X, to.X), side(from.Y, to.Y)}
	if held == (sides{}) {
		rank += 1 + f.w*f.h
	}
	return held, rank, min(from.X, from.Y) >= -nearEnough && max(to.X, to.Y) <= nearEnough
}

func (g grip) cursor() desktop.Cursor {
	switch {
	case g.drag == nil:
		return desktop.DefaultCursor
	case g.sides.x != 0 && g.sides.y != 0:
		return desktop.CrosshairCursor
	case g.shape == upright || g.sides.x != 0:
		return desktop.HResizeCursor
	case g.shape == level || g.sides.y != 0:
		return desktop.VResizeCursor
	}
	return desktop.PointerCursor
}

func (f figure) draw(p *pen, l lens) {
	ink := otherInk
	switch {
	case f.unset:
		ink = unsetInk
	case f.chosen:
		ink = chosenInk
	}
	at, end := l.at(f.x, f.y), l.at(f.x+f.w, f.y+f.h)
	switch f.shape {
	case cross:
		p.hair(0, at.Y, l.size.Width, 0, ink)
		p.hair(at.X, 0, 0, l.size.Height, ink)
		p.circle(at, 10, ink)
		p.knob(at, 2, ink)
		at = at.AddXY(12, -10)
	case dot:
		p.knob(at, 4.5, ink)
		at = at.AddXY(6, -4)
	case upright:
		p.line(at.X, 0, 0, l.size.Height, ink)
		p.knob(fyne.NewPos(at.X, end.Y), 4.5, ink)
	case level:
		p.line(0, at.Y, l.size.Width, 0, ink)
		p.knob(fyne.NewPos(end.X, at.Y), 4.5, ink)
	case box:
		p.frame(at, end, ink)
		if f.chosen {
			for _, corner := range []fyne.Position{at, end, {X: at.X, Y: end.Y}, {X: end.X, Y: at.Y}} {
				p.knob(corner, 3.5, ink)
			}
		}
		at = at.AddXY(0, -5)
	}
	if f.label != "" {
		p.label(at, f.label, ink)
	}
}
