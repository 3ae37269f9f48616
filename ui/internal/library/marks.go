package library

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// marks lies over a tile or a card. It outlines the one that the keys or a drop act on, and
// fades one that has been cut.
type marks struct {
	widget.BaseWidget
	radius          float32
	outlined, faded bool
}

func newMarks(radius float32) *marks {
	m := &marks{radius: radius}
	m.ExtendBaseWidget(m)
	return m
}

func (m *marks) set(outlined, faded bool) {
	if outlined != m.outlined || faded != m.faded {
		m.outlined, m.faded = outlined, faded
		m.Refresh()
	}
}

func (m *marks) CreateRenderer() fyne.WidgetRenderer {
	box := &canvas.Rectangle{CornerRadius: m.radius}
	return kit.Draw(m, func(size fyne.Size) {
		box.FillColor, box.StrokeWidth = color.Transparent, 0
		if m.faded {
			veil := look.Color(look.Surface)
			veil.A = 160
			box.FillColor = veil
		}
		if m.outlined {
			box.StrokeColor, box.StrokeWidth = look.Color(look.Accent), 2
		}
		box.Resize(size)
	}, func() fyne.Size { return fyne.Size{} }, box)
}
