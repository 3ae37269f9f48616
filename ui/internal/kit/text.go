// Package kit holds the widgets and layouts that every view is made of. None
// has padding of its own, so edges line up and spacing is what the view says.
package kit

import (
	"sort"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Text is one line of text.
type Text struct {
	widget.BaseWidget
	Text  string
	Tone  look.Tone
	Align fyne.TextAlign

	size                    fyne.ThemeSizeName
	bold, elastic, optional bool
	shorter                 []string
}

func newText(text string, size fyne.ThemeSizeName, tone look.Tone, bold bool) *Text {
	t := &Text{Text: text, Tone: tone, size: size, bold: bold}
	t.ExtendBaseWidget(t)
	return t
}

// Title is a view's name, or a headline figure.
func Title(text string) *Text { return newText(text, theme.SizeNameHeadingText, look.Ink, true) }

// Heading names a card or a section.
func Heading(text string) *Text { return newText(text, theme.SizeNameSubHeadingText, look.Ink, true) }

// Strong is body text in bold.
func Strong(text string) *Text { return newText(text, theme.SizeNameText, look.Ink, true) }

// Body is ordinary text.
func Body(text string) *Text { return newText(text, theme.SizeNameText, look.Ink, false) }

// Caption is small, quiet text.
func Caption(text string) *Text { return newText(text, theme.SizeNameCaptionText, look.Muted, false) }

// Capital starts a word with a capital letter.
func Capital(word string) string {
	_, n := utf8.DecodeRuneInString(word)
	return strings.ToUpper(word[:n]) + word[n:]
}

// In sets the colour, and returns t.
func (t *Text) In(tone look.Tone) *Text {
	t.Tone = tone
	return t
}

// Aligned sets the alignment, and returns t.
func (t *Text) Aligned(align fyne.TextAlign) *Text {
	t.Align = align
	return t
}

// Elastic makes t ask for no width and end in an ellipsis when it is given too
// little. Use it for names, in a Column or under Grow. It returns t.
func (t *Text) Elastic() *Text {
	t.elastic = true
	return t
}

// Optional is Elastic for a figure that means nothing when it is cut: it shows whole, or
// not at all. It returns t.
func (t *Text) Optional() *Text {
	t.optional = true
	return t.Elastic()
}

// SetText changes the text.
func (t *Text) SetText(text string) { t.Set(text, t.Tone) }

// Set changes the text and its colour. An Elastic text that does not fit gives way to the
// first of some shorter wordings that does.
func (t *Text) Set(text string, tone look.Tone, shorter ...string) {
	if text != t.Text || tone != t.Tone {
		t.Text = text
		t.shorter = shorter
		t.Tone = tone
		t.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	line := canvas.NewText("", nil)
	return Draw(t, func(size fyne.Size) {
		line.Text = t.fitted(size.Width)
		line.Color = look.Color(t.Tone)
		line.Alignment = t.Align
		line.TextSize = theme.Size(t.size)
		line.TextStyle.Bold = t.bold
		line.Resize(size)
	}, t.minSize, line)
}

func (t *Text) measure(text string) fyne.Size {
	return fyne.MeasureText(text, theme.Size(t.size), fyne.TextStyle{Bold: t.bold})
}

func (t *Text) minSize() fyne.Size {
	if t.elastic {
		return t.measure("…")
	}
	return fyne.NewSize(t.measure(t.Text).Width, t.measure("…").Height)
}

// fitted cuts from the middle, since numbered sprites differ only at the end.
func (t *Text) fitted(width float32) string {
	if !t.elastic || t.measure(t.Text).Width <= width {
		return t.Text
	}
	for _, wording := range t.shorter {
		if t.measure(wording).Width <= width {
			return wording
		}
	}
	if width <= 0 || t.optional {
		return ""
	}
	runes := []rune(t.Text)
	cut := func(keep int) string { return string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:]) }
	return cut(sort.Search(len(runes)-1, func(n int) bool { return t.measure(cut(n+1)).Width > width }))
}

// Paragraph is text that wraps. Put it in a Column, or under Grow in a Row.
type Paragraph struct {
	widget.BaseWidget
	segment *widget.TextSegment
	rich    *widget.RichText
}

// NewParagraph returns wrapped body text in a colour.
func NewParagraph(text string, tone look.Tone) *Paragraph {
	p := &Paragraph{segment: &widget.TextSegment{Text: text, Style: widget.RichTextStyle{ColorName: tone}}}
	p.rich = widget.NewRichText(p.segment)
	p.rich.Wrapping = fyne.TextWrapWord
	p.ExtendBaseWidget(p)
	return p
}

// Centered centres the lines, and returns p.
func (p *Paragraph) Centered() *Paragraph {
	p.segment.Style.Alignment = fyne.TextAlignCenter
	return p
}

// Strong makes the text bold, and returns p.
func (p *Paragraph) Strong() *Paragraph {
	p.segment.Style.TextStyle.Bold = true
	return p
}

// Small makes the text as small as a Caption, and returns p.
func (p *Paragraph) Small() *Paragraph {
	p.segment.Style.SizeName = theme.SizeNameCaptionText
	return p
}

// String returns the text.
func (p *Paragraph) String() string { return p.segment.Text }

// SetText changes the text.
func (p *Paragraph) SetText(text string) { p.Set(text, p.segment.Style.ColorName) }

// Set changes the text and its colour.
func (p *Paragraph) Set(text string, tone look.Tone) {
	if text != p.segment.Text || tone != p.segment.Style.ColorName {
		p.segment.Text = text
		p.segment.Style.ColorName = tone
		p.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (p *Paragraph) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(Pad(-theme.InnerPadding(), p.rich))
}

// Icon returns an icon of a side, in a colour.
func Icon(icon fyne.Resource, tone look.Tone, side float32) fyne.CanvasObject {
	return container.NewCenter(Sized(side, side, widget.NewIcon(theme.NewColoredResource(icon, tone))))
}
