package kit

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/ui/internal/look"
)

// pageLength is how many rows Paged makes at a time.
const pageLength = 40

// Lines is a recess that lists any number of names, at most rows at a time. Any
// tones are those of the lines, in order.
func Lines(lines []string, rows int, tones ...look.Tone) fyne.CanvasObject {
	list := NewList(func() int { return len(lines) },
		func() fyne.CanvasObject { return Body("").Elastic() },
		func(i int, o fyne.CanvasObject) {
			tone := look.Ink
			if i < len(tones) {
				tone = tones[i]
			}
			o.(*Text).Set(lines[i], tone)
		})
	height := float32(min(rows, len(lines))) * (Body("").MinSize().Height + theme.Padding())
	return NewPanel(look.Well, 7, Inset(look.Gap+look.Tight, look.Gap, Sized(0, height, list)))
}

// Paged is a Column of n rows of any height with lines between them. It makes
// the first few, and more when asked.
func Paged(n int, row func(int) fyne.CanvasObject) *fyne.Container {
	rows := Column(look.Gap + look.Tight)
	made := 0
	more := Button("", nil, nil)
	footer := Row(0, more)
	more.OnTapped = func() {
		for end := min(n, made+pageLength); made < end; made++ {
			if made > 0 {
				rows.Objects = append(rows.Objects, Rule())
			}
			rows.Objects = append(rows.Objects, row(made))
		}
		more.SetText(fmt.Sprintf("Show more (%s left)", size.Count(n-made)))
		footer.Hidden = made == n
		rows.Refresh()
	}
	more.OnTapped()
	return Column(look.Wide, rows, footer)
}

// Field is a control under its label.
func Field(label string, control fyne.CanvasObject) *fyne.Container {
	return Column(look.Tight, Caption(label), control)
}
