// Package look is Spritekiln's theme: an ember accent on charcoal or on warm
// paper, and the icons that Fyne does not have.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Tone names a colour by its job. Resolve it with Color at each refresh, so
// that a change of theme shows.
type Tone = fyne.ThemeColorName

// The tones.
const (
	Clear   Tone = "clear"
	Page    Tone = theme.ColorNameBackground
	Rail    Tone = "rail"    // the sidebar and other chrome
	Surface Tone = "surface" // a card
	Well    Tone = "well"    // a recess: behind a picture, under a bar
	Line    Tone = theme.ColorNameSeparator
	Edge    Tone = theme.ColorNameInputBorder // a line that must be noticed
	Ink     Tone = theme.ColorNameForeground
	Muted   Tone = "muted"
	Accent  Tone = theme.ColorNamePrimary
	Good    Tone = theme.ColorNameSuccess
	Warn    Tone = theme.ColorNameWarning
	Bad     Tone = theme.ColorNameError
	// CheckA and CheckB are the squares behind transparent art.
	CheckA Tone = "checkA"
	CheckB Tone = "checkB"
)

// Spacing and corners, in Fyne's units.
const (
	Tight  float32 = 4
	Gap    float32 = 8
	Wide   float32 = 16
	Margin float32 = 24 // around a view
	Radius float32 = 10
)

// palette holds each tone as 0xRRGGBBAA: dark, then light.
var palette = map[Tone][2]uint32{
	Clear:   {0, 0},
	Page:    {0x1c1a19ff, 0xf6f2ecff},
	Rail:    {0x151312ff, 0xede7deff},
	Surface: {0x262322ff, 0xfffdfaff},
	Well:    {0x171514ff, 0xefe9e0ff},
	Line:    {0x37322fff, 0xe0d8ccff},
	Edge:    {0x524a45ff, 0xc4b8a8ff},
	Ink:     {0xf1ebe4ff, 0x2a2420ff},
	Muted:   {0xa79d94ff, 0x6f645aff},
	Accent:  {0xff8a3dff, 0xc94f0cff},
	Good:    {0x6fcf8eff, 0x217a45ff},
	Warn:    {0xf2c14eff, 0x946200ff},
	Bad:     {0xff7468ff, 0xc22f2aff},
	CheckA:  {0x3a3634ff, 0xffffffff},
	CheckB:  {0x2e2b29ff, 0xe6e1daff},

	theme.ColorNameButton:              {0x37322fff, 0xe9e1d5ff},
	theme.ColorNameDisabledButton:      {0x2b2826ff, 0xeee9e1ff},
	theme.ColorNameDisabled:            {0x7a716aff, 0xa0968aff},
	theme.ColorNameFocus:               {0xff8a3d55, 0xc94f0c40},
	theme.ColorNameForegroundOnError:   {0x24100eff, 0xffffffff},
	theme.ColorNameForegroundOnPrimary: {0x241205ff, 0xffffffff},
	theme.ColorNameForegroundOnSuccess: {0x0d2114ff, 0xffffffff},
	theme.ColorNameForegroundOnWarning: {0x241b05ff, 0xffffffff},
	theme.ColorNameHeaderBackground:    {0x262322ff, 0xefe9e0ff},
	theme.ColorNameHover:               {0xffffff12, 0x4a2c0a10},
	theme.ColorNameHyperlink:           {0xff9d5cff, 0xb8460aff},
	theme.ColorNameInputBackground:     {0x171514ff, 0xffffffff},
	theme.ColorNameMenuBackground:      {0x2e2a28ff, 0xfffdfaff},
	theme.ColorNameOverlayBackground:   {0x262322ff, 0xfffdfaff},
	theme.ColorNamePlaceHolder:         {0x8a8079ff, 0x8c8176ff},
	theme.ColorNamePressed:             {0xffffff24, 0x4a2c0a22},
	theme.ColorNameScrollBar:           {0xffffff40, 0x4a2c0a48},
	theme.ColorNameScrollBarBackground: {0, 0},
	theme.ColorNameSelection:           {0xff8a3d30, 0xc94f0c24},
	theme.ColorNameShadow:              {0x00000066, 0x3a240a30},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13,
	theme.SizeNameCaptionText:     11.5,
	theme.SizeNameSubHeadingText:  15,
	theme.SizeNameHeadingText:     22,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameLineSpacing:     2,
	theme.SizeNameInputRadius:     7,
	theme.SizeNameSelectionRadius: 7,
	theme.SizeNameScrollBar:       10,
	theme.SizeNameScrollBarSmall:  4,
}

// Mode is the user's choice of light or dark.
type Mode string

// The modes.
const (
	System Mode = "System"
	Light  Mode = "Light"
	Dark   Mode = "Dark"
)

// Theme returns the theme in a mode.
func Theme(mode Mode) fyne.Theme { return ember{theme.DefaultTheme(), mode} }

type ember struct {
	fyne.Theme
	mode Mode
}

func (t ember) Color(name Tone, variant fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return t.Theme.Color(name, variant)
	}
	c := pair[0]
	if t.mode == Light || t.mode != Dark && variant == theme.VariantLight {
		c = pair[1]
	}
	tone := color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
	if name == Ink {
		// Fyne 2.7 draws a menu's shortcuts with the low byte of 95% of this alpha.
		// That is 50 for a full one, and 249 for this, which looks just as opaque.
		return color.RGBA64{R: uint16(tone.R) * 0x101, G: uint16(tone.G) * 0x101, B: uint16(tone.B) * 0x101, A: 0xffc3}
	}
	return tone
}

func (t ember) Size(name fyne.ThemeSizeName) float32 {
	if s, ok := sizes[name]; ok {
		return s
	}
	return t.Theme.Size(name)
}

// Color returns a tone in the theme of the moment.
func Color(tone Tone) color.NRGBA {
	if tone == "" {
		return color.NRGBA{}
	}
	c, _ := color.NRGBAModel.Convert(theme.Color(tone)).(color.NRGBA)
	return c
}

// Tint returns a faint wash of a tone, to sit behind text in that tone.
func Tint(tone Tone) color.NRGBA {
	c := Color(tone)
	c.A /= 8
	return c
}
