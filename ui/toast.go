package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// toastLife is long enough to read a line and reach for Undo.
const toastLife = 9 * time.Second

// toast is a passing message at the foot of the page.
type toast struct {
	do    func(func())
	layer *fyne.Container
	slot  *fyne.Container
	// shown counts messages, so that an old timer does not hide a new one.
	shown int
}

func newToast(do func(func())) *toast {
	t := &toast{do: do, slot: kit.Row(0)}
	t.layer = kit.Pad(look.Margin, kit.Column(0, kit.Spring(), t.slot))
	return t
}

// show puts up a message, with a button if act is not nil.
func (t *toast) show(text, action string, act func()) {
	width := min(kit.Body(text).MinSize().Width+2, 620)
	row := kit.Row(look.Gap, kit.Sized(width, 0, kit.NewParagraph(text, look.Ink)))
	if act != nil {
		row.Add(kit.NewPressable(kit.Inset(look.Gap, 6, kit.Strong(action).In(look.Accent)), func() {
			t.hide()
			act()
		}))
	}
	row.Add(kit.Quiet("", theme.CancelIcon(), t.hide))
	card := kit.NewPanel(theme.ColorNameMenuBackground, look.Radius, kit.Inset(look.Gap, 6, kit.Row(0, kit.Sized(look.Gap, 0, kit.Spring()), row)))
	card.Stroke = look.Accent
	kit.Fill(t.slot, kit.Spring(), card, kit.Spring())
	t.layer.Refresh()
	t.shown++
	mine := t.shown
	time.AfterFunc(toastLife, func() {
		t.do(func() {
			if t.shown == mine {
				t.hide()
			}
		})
	})
}

func (t *toast) hide() { kit.Fill(t.slot) }
