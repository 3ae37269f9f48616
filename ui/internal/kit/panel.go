package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Panel is a rounded background behind some content. Refresh it after
// changing a field.
type Panel struct {
	widget.BaseWidget
	Fill, Stroke look.Tone
	// Faint draws Fill as a wash.
	Faint  bool
	Radius float32

	content fyne.CanvasObject
}

// NewPanel returns content on a background.
func NewPanel(fill look.Tone, radius float32, content fyne.CanvasObject) *Panel {
	p := &Panel{Fill: fill, Radius: radius, content: content}
	p.ExtendBaseWidget(p)
	return p
}

func (p *Panel) held() fyne.CanvasObject { return p.content }

// CreateRenderer implements fyne.Widget.
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{}
	return Draw(p, func(size fyne.Size) {
		back.FillColor = look.Color(p.Fill)
		back.CornerRadius = p.Radius
		back.StrokeWidth = 0
		if p.Faint {
			back.FillColor = look.Tint(p.Fill)
		}
		if p.Stroke != "" {
			back.StrokeColor = look.Color(p.Stroke)
			back.StrokeWidth = 1
		}
		back.Resize(size)
		p.content.Resize(size)
	}, p.content.MinSize, back, p.content)
}

// Card is a padded, outlined surface that holds a Column of objects.
func Card(objects ...fyne.CanvasObject) *Panel {
	p := NewPanel(look.Surface, look.Radius, Pad(look.Wide, Column(look.Gap+look.Tight, objects...)))
	p.Stroke = look.Line
	return p
}

// Outlined gives a drop-down list the edge that a text field has.
func Outlined(control fyne.CanvasObject) *Panel {
	p := NewPanel(look.Clear, theme.Size(theme.SizeNameInputRadius), Pad(1, control))
	p.Stroke = theme.ColorNameInputBorder
	return p
}

// Notice is a wash of colour behind a message that must not be missed.
func Notice(tone look.Tone, content fyne.CanvasObject) *Panel {
	p := NewPanel(tone, look.Radius, Inset(look.Wide, look.Gap+look.Tight, content))
	p.Faint = true
	return p
}

// Rule is a thin line: across in a Column, upright in Panes.
func Rule() fyne.CanvasObject {
	return Sized(1, 1, NewPanel(look.Line, 0, container.NewWithoutLayout()))
}

// Dot is a small disc, for a state or a legend.
func Dot(tone look.Tone) *Panel { return NewPanel(tone, 4, Sized(8, 8, container.NewWithoutLayout())) }

// Badge is a short word or count in a pill of its own colour.
type Badge struct {
	Panel
	text *Text
}

// NewBadge returns a badge. Put it in a Row, which does not stretch it.
func NewBadge(text string, tone look.Tone) *Badge {
	b := &Badge{text: newText(text, theme.SizeNameCaptionText, tone, true).Aligned(fyne.TextAlignCenter)}
	b.Fill = tone
	b.Faint = true
	b.Radius = 9
	b.content = Inset(look.Gap, 2, b.text)
	b.ExtendBaseWidget(b)
	return b
}

// Set changes the text and colour.
func (b *Badge) Set(text string, tone look.Tone) {
	if text != b.text.Text || tone != b.Fill {
		b.text.Text = text
		b.text.Tone = tone
		b.Fill = tone
		b.Refresh()
	}
}

// Header is the top of a view: its title and its controls, above a line that says
// what it shows.
func Header(title string, line *Text, controls ...fyne.CanvasObject) *fyne.Container {
	top := Row(look.Gap, append([]fyne.CanvasObject{Grow(Title(title))}, controls...)...)
	return Column(0, top, line.In(look.Muted).Elastic())
}

// Stat is a figure above its label.
func Stat(figure *Text, label string) *fyne.Container { return Column(0, figure, Caption(label)) }

// Empty fills a view that has nothing to show, and says what to do about it.
func Empty(icon fyne.Resource, title, text string, actions ...fyne.CanvasObject) *fyne.Container {
	disc := NewPanel(look.Accent, 32, Pad(look.Wide, Icon(icon, look.Accent, 32)))
	disc.Faint = true
	return container.NewCenter(Sized(420, 0, Column(look.Gap+look.Tight,
		container.NewCenter(disc),
		Heading(title).Aligned(fyne.TextAlignCenter).Elastic(),
		NewParagraph(text, look.Muted).Centered(),
		container.NewCenter(Row(look.Gap, actions...)))))
}

// Bar is a thin bar that is filled to a fraction.
type Bar struct {
	widget.BaseWidget
	fraction float64
	tone     look.Tone
}

// NewBar returns a bar.
func NewBar(fraction float64, tone look.Tone) *Bar {
	b := &Bar{fraction: fraction, tone: tone}
	b.ExtendBaseWidget(b)
	return b
}

// Set changes the fraction and colour.
func (b *Bar) Set(fraction float64, tone look.Tone) {
	if fraction != b.fraction || tone != b.tone {
		b.fraction = fraction
		b.tone = tone
		b.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Bar) CreateRenderer() fyne.WidgetRenderer {
	track := &canvas.Rectangle{CornerRadius: 3}
	fill := &canvas.Rectangle{CornerRadius: 3}
	return Draw(b, func(size fyne.Size) {
		track.FillColor = look.Color(look.Line)
		fill.FillColor = look.Color(b.tone)
		track.Resize(size)
		fill.Hidden = b.fraction <= 0
		fill.Resize(fyne.NewSize(max(size.Height, size.Width*float32(min(1, b.fraction))), size.Height))
	}, func() fyne.Size { return fyne.NewSize(24, 6) }, track, fill)
}
