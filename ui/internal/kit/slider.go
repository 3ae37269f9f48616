package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// WithTrack makes all of a slider's track show on a card. Fyne draws it in the colour
// of a text field, which in the light theme is the card's own.
func WithTrack(slider *widget.Slider) fyne.CanvasObject {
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
