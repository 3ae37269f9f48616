package ask

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
)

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

func firstField(body fyne.CanvasObject) *kit.Entry {
	for _, stop := range kit.Stops(body) {
		if field, ok := stop.(*kit.Entry); ok {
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
	default:
		kit.ScrollByKey(w.Canvas().Overlays().Top(), key)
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
