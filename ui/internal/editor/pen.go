package editor

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/ui/internal/kit"
)

// shade lies under every stroke, so that it shows on art of its own colour.
var shade = color.NRGBA{R: 0x14, G: 0x12, B: 0x11, A: 0xb0}

// pen draws shapes over a picture. It uses the same few objects for every frame that plays.
type pen struct {
	layer *fyne.Container
	drawn []fyne.CanvasObject
	rects []*canvas.Rectangle
	texts []*canvas.Text
	// usedRects and usedTexts count those in drawn.
	usedRects, usedTexts int
}

func newPen() *pen { return &pen{layer: container.NewWithoutLayout()} }

// finish shows what has been drawn since it was last called, and nothing else.
func (p *pen) finish() {
	p.layer.Objects = p.drawn
	p.layer.Refresh()
	p.drawn = nil
	p.usedRects = 0
	p.usedTexts = 0
}

func (p *pen) rect(x, y, w, h float32, fill color.NRGBA) *canvas.Rectangle {
	if p.usedRects == len(p.rects) {
		p.rects = append(p.rects, &canvas.Rectangle{})
	}
	r := p.rects[p.usedRects]
	p.usedRects++
	r.FillColor = fill
	r.StrokeWidth = 0
	r.CornerRadius = 0
	kit.Place(r, x, y, w, h)
	p.drawn = append(p.drawn, r)
	return r
}

// line is upright or level.
func (p *pen) line(x, y, w, h float32, ink color.NRGBA) {
	faint := shade
	faint.A /= 2
	p.rect(x-1, y-1, w+3, h+3, faint)
	p.rect(x, y, w+1, h+1, ink)
}

// hair is a line that must not hide the art.
func (p *pen) hair(x, y, w, h float32, ink color.NRGBA) {
	ink.A = 0xa0
	p.rect(x, y, w+1, h+1, ink)
}

func (p *pen) outline(from, to fyne.Position, radius float32, ink color.NRGBA) {
	for _, stroke := range []struct {
		width float32
		ink   color.NRGBA
	}{{4, shade}, {2, ink}} {
		out := stroke.width / 2
		r := p.rect(from.X-out, from.Y-out, to.X-from.X+2*out, to.Y-from.Y+2*out, color.NRGBA{})
		r.StrokeWidth = stroke.width
		r.StrokeColor = stroke.ink
		r.CornerRadius = radius + out
	}
}

func (p *pen) frame(from, to fyne.Position, ink color.NRGBA) { p.outline(from, to, 0, ink) }

func (p *pen) circle(at fyne.Position, radius float32, ink color.NRGBA) {
	p.outline(at.SubtractXY(radius, radius), at.AddXY(radius, radius), radius, ink)
}

func (p *pen) knob(at fyne.Position, radius float32, ink color.NRGBA) {
	disc := func(radius float32, fill color.NRGBA) {
		p.rect(at.X-radius, at.Y-radius, 2*radius, 2*radius, fill).CornerRadius = radius
	}
	disc(radius+1.5, shade)
	disc(radius, ink)
}

// label stands above and to the right of a place.
func (p *pen) label(at fyne.Position, words string, ink color.NRGBA) {
	if p.usedTexts == len(p.texts) {
		p.texts = append(p.texts, &canvas.Text{})
	}
	t := p.texts[p.usedTexts]
	p.usedTexts++
	t.Text = words
	t.Color = ink
	t.TextSize = theme.Size(theme.SizeNameCaptionText)
	size := t.MinSize()
	plate := shade
	plate.A = 0xe0
	p.rect(at.X, at.Y-size.Height-2, size.Width+8, size.Height+2, plate).CornerRadius = 4
	kit.Place(t, at.X+4, at.Y-size.Height-1, size.Width, size.Height)
	p.drawn = append(p.drawn, t)
}
