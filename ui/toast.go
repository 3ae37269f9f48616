package ui

import (
	"regexp"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const (
	// toastLife is long enough to read a line and reach for Undo.
	toastLife = 12 * time.Second
	// toastHeight has room for two lines.
	toastHeight = 40
)

// longWord finds a path that would need a third line, and keeps its ends.
var longWord = regexp.MustCompile(`(\S{20})\S{8,}(\S{32})`)

// toast is a passing message. It has a strip of its own under the page, so it neither
// covers a control nor moves one.
type toast struct {
	do    func(func())
	strip *kit.Panel
	slot  *fyne.Container
	// shown counts messages, so that an old timer does not hide a new one.
	shown int
}

func newToast(do func(func())) *toast {
	t := &toast{do: do, slot: kit.Row(look.Gap)}
	height := kit.Sized(1, toastHeight, kit.Spring())
	t.strip = kit.NewPanel(look.Page, 0, kit.Inset(look.Margin-1, 0, kit.Row(0, height, kit.Grow(t.slot))))
	t.strip.Faint = true
	t.hide()
	return t
}

// show puts up a message, with a button if act is not nil.
func (t *toast) show(text, action string, act func()) {
	parts := []fyne.CanvasObject{kit.Grow(kit.NewParagraph(longWord.ReplaceAllString(text, "$1…$2"), look.Ink))}
	if act != nil {
		parts = append(parts, kit.NewPressable(kit.Inset(look.Gap, 6, kit.Strong(action).In(look.Accent)), func() {
			t.hide()
			act()
		}))
	}
	t.fill(look.Accent, append(parts, kit.Quiet("", theme.CancelIcon(), t.hide))...)
	mine := t.shown
	time.AfterFunc(toastLife, func() {
		t.do(func() {
			if t.shown == mine {
				t.hide()
			}
		})
	})
}

func (t *toast) hide() { t.fill(look.Page, kit.Caption("F1 lists the keys")) }

func (t *toast) fill(tone look.Tone, parts ...fyne.CanvasObject) {
	t.shown++
	t.slot.Objects = parts
	t.strip.Fill = tone
	t.strip.Refresh()
}
