package editor

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// farthest bounds what can be typed, well within what a sidecar may say.
const farthest = 50_000

// field shows a value of the draft. What is typed over that counts once Enter is pressed or
// the field is left, and until then the frames that play leave it alone.
type field struct {
	*kit.Entry
	// shown is the value as it was last shown.
	shown string
}

func newField(view *View, hint string, entered func(string)) *field {
	f := &field{Entry: kit.NewEntry("", hint)}
	view.fields = append(view.fields, f)
	f.OnLeft = func() {
		typed := f.Typed()
		if !f.typedIn() {
			return
		}
		f.SetText(f.shown)
		if view.draft != nil {
			entered(typed)
		}
	}
	f.OnSubmitted = func(string) { view.focus(view.player.stage) }
	f.OnEscape = func() {
		view.escapeUsed = true
		f.SetText(f.shown)
	}
	// With nothing typed, Undo and Redo are the project's.
	f.OnShortcut = func(s fyne.Shortcut) bool {
		item := menuItem(view.host.Window(), s)
		passes := item != nil && !f.typedIn() && (s.ShortcutName() == "Undo" || s.ShortcutName() == "Redo")
		if passes {
			view.focus(view.player.stage)
			item.Action()
		}
		return passes
	}
	return f
}

func (f *field) typedIn() bool { return f.Text != f.shown }

// menuItem returns the one that has a shortcut, or nil.
func menuItem(w fyne.Window, s fyne.Shortcut) *fyne.MenuItem {
	for _, menu := range w.MainMenu().Items {
		for _, item := range menu.Items {
			if item.Shortcut != nil && item.Shortcut.ShortcutName() == s.ShortcutName() {
				return item
			}
		}
	}
	return nil
}

// newNumber returns a field that refuses what is not a number.
func newNumber(view *View, entered func(float64)) *field {
	return newField(view, "–", func(typed string) {
		n, err := strconv.ParseFloat(strings.Replace(strings.TrimSuffix(typed, "%"), ",", ".", 1), 64)
		if err != nil || math.IsNaN(n) || math.Abs(n) > farthest {
			view.inspector.refuse("That was not changed. Type a number, such as 12.")
			return
		}
		entered(n)
	})
}

func (f *field) set(text string) {
	typedIn := f.typedIn()
	f.shown = text
	if typedIn || f.Text == text {
		return
	}
	selected := f.SelectedText() != ""
	f.SetText(text)
	if selected {
		f.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

// setNumber leaves the field empty unless there is a value.
func (f *field) setNumber(n float64, has bool) {
	if has {
		f.set(number(n))
	} else {
		f.set("")
	}
}

// number has two decimals at most, and no sign on zero.
func number(n float64) string {
	return strconv.FormatFloat(cmp.Or(math.Round(n*100)/100, 0), 'f', -1, 64)
}

// labelled returns the field under its label, to share a row with others.
func (f *field) labelled(label string) fyne.CanvasObject { return kit.Grow(kit.Field(label, f.Entry)) }

func hint(text string) *kit.Paragraph { return kit.NewParagraph(text, look.Muted) }

// showOnly shows or hides some controls, and reports whether that changed anything.
func showOnly(show bool, objects ...fyne.CanvasObject) (changed bool) {
	changed = objects[0].Visible() != show
	kit.ShowIf(show, objects...)
	return changed
}
