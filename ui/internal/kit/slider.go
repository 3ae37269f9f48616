package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Slider is a number that is dragged, or stepped with the arrows.
type Slider struct {
	widget.Slider
	ring Ring
}

// NewSlider returns a slider of whole steps.
func NewSlider(least, most float64) *Slider {
	s := &Slider{}
	s.Min = least
	s.Max = most
	s.Step = 1
	s.ExtendBaseWidget(s)
	return s
}

// FocusGained implements fyne.Focusable.
func (s *Slider) FocusGained() { s.ring.Gain(s) }

// FocusLost implements fyne.Focusable.
func (s *Slider) FocusLost() { s.ring.Lose() }

// TypedKey implements fyne.Focusable.
func (s *Slider) TypedKey(e *fyne.KeyEvent) {
	steps := map[fyne.KeyName]float64{fyne.KeyLeft: -1, fyne.KeyRight: 1, fyne.KeyPageDown: -10, fyne.KeyPageUp: 10}[e.Name]
	if steps != 0 && usable(s) {
		s.SetValue(s.Value + steps*s.Step)
	} else {
		PassOn(s, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Slider) CreateRenderer() fyne.WidgetRenderer {
	return s.ring.Around(s.Slider.CreateRenderer())
}

// WithTrack makes all of a slider's track show on a card. Fyne draws it in the colour
// of a text field, which in the light theme is the card's own.
func WithTrack(slider *Slider) fyne.CanvasObject {
	return container.NewThemeOverride(slider, trackTheme{theme.Current()})
}

type trackTheme struct{ fyne.Theme }

// Color asks the app each time, so that it follows a change of appearance.
func (trackTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameInputBackground {
		name = look.Line
	}
	return fyne.CurrentApp().Settings().Theme().Color(name, variant)
}
