package ask

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// sheet is the layout of a dialog's content. It keeps the buttons, for Key to find.
type sheet struct {
	stack
	buttons []*kit.PushButton
}

// stack lets a layout embed another, whose field would otherwise hide the method.
type stack = fyne.Layout

func newSheet(content fyne.CanvasObject, buttons []*kit.PushButton) *fyne.Container {
	padded := kit.Pad(look.Margin-look.Tight, kit.Sized(width, 0, content))
	return container.New(&sheet{padded.Layout, buttons}, padded.Objects...)
}

func buttonsOf(overlay fyne.CanvasObject) []*kit.PushButton {
	if pop, ok := overlay.(*widget.PopUp); ok {
		if content, ok := pop.Content.(*fyne.Container); ok {
			if s, ok := content.Layout.(*sheet); ok {
				return s.buttons
			}
		}
	}
	return nil
}

// usual returns the button that Enter presses, or nil.
func usual(buttons []*kit.PushButton) *kit.PushButton {
	if n := len(buttons); n > 0 && buttons[n-1].Importance == widget.HighImportance {
		return buttons[n-1]
	}
	return nil
}

// focusFirst starts in the first field or, with none, on the button that is safe to press.
func focusFirst(c fyne.Canvas, body fyne.CanvasObject, buttons []*kit.PushButton) {
	harmless := slices.IndexFunc(buttons, func(b *kit.PushButton) bool { return b.Importance != widget.DangerImportance })
	switch field := firstField(body); {
	case field != nil:
		c.Focus(field)
	case usual(buttons) != nil:
		c.Focus(usual(buttons))
	case harmless >= 0:
		c.Focus(buttons[harmless])
	}
}

func firstField(o fyne.CanvasObject) *kit.Entry {
	if field, ok := o.(*kit.Entry); ok && field.Visible() {
		return field
	}
	for _, part := range kit.Parts(o) {
		if field := firstField(part); field != nil {
			return field
		}
	}
	return nil
}

// Key answers a key that the topmost dialog's focused control had no use for.
func Key(w fyne.Window, key fyne.KeyName) {
	buttons := buttonsOf(w.Canvas().Overlays().Top())
	focused, _ := w.Canvas().Focused().(*kit.PushButton)
	step := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1}[key]
	switch at := slices.Index(buttons, focused); {
	case key == fyne.KeyEscape:
		Dismiss(w)
	case kit.IsEnter(key) && usual(buttons) != nil && !usual(buttons).Disabled():
		usual(buttons).OnTapped()
	case step != 0 && at >= 0:
		w.Canvas().Focus(buttons[max(0, min(len(buttons)-1, at+step))])
	}
}

// Dismiss closes the topmost dialog or menu without an answer, and reports whether there was one.
func Dismiss(w fyne.Window) bool {
	top := w.Canvas().Overlays().Top()
	if top != nil {
		top.Hide()
		w.Canvas().Overlays().Remove(top)
	}
	return top != nil
}
