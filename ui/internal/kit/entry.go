package kit

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Entry is a line of text. Tab selects all of it, so that typing replaces it. Enter is
// the window's unless OnSubmitted is set.
type Entry struct {
	widget.Entry
	// OnLeft, if set, is called as it loses the focus, and OnEscape just before Escape takes that.
	OnLeft, OnEscape func()
	// OnShortcut, if set, sees each shortcut first, and reports whether it had a use for it.
	OnShortcut func(fyne.Shortcut) bool

	// options drop down from a Combo.
	options []string
	// away means that another program has the keyboard.
	away bool
}

// NewEntry returns a field with some text, and a hint for while it is empty.
func NewEntry(text, hint string) *Entry {
	e := &Entry{}
	e.Text = text
	e.PlaceHolder = hint
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

// Search is a text field with a magnifying glass.
func Search(hint string, changed func(string)) *Entry {
	e := NewEntry("", hint)
	e.Icon = theme.NewColoredResource(theme.SearchIcon(), look.Muted)
	e.OnChanged = changed
	return e
}

// NewCombo returns an empty field with a menu of likely answers, which Down opens.
func NewCombo(hint string, options []string) *Entry {
	e := NewEntry("", hint)
	e.options = options
	e.ActionItem = NewCell(Pad(look.Tight, Icon(theme.MenuDropDownIcon(), look.Ink, 18)), e.dropDown)
	return e
}

// SetOptions replaces the likely answers.
func (e *Entry) SetOptions(options []string) { e.options = options }

func (e *Entry) dropDown() {
	Focus(e)
	if len(e.options) == 0 {
		return
	}
	menu := fyne.NewMenu("")
	for _, option := range e.options {
		menu.Items = append(menu.Items, fyne.NewMenuItem(option, func() {
			e.SetText(option)
			e.TypedShortcut(&fyne.ShortcutSelectAll{})
		}))
	}
	pop := widget.NewPopUpMenu(menu, canvasOf(e))
	pop.ShowAtRelativePosition(fyne.NewPos(0, e.Size().Height), e)
	pop.Resize(fyne.NewSize(e.Size().Width, pop.MinSize().Height))
}

// Typed returns the text without the spaces that a paste brings.
func (e *Entry) Typed() string { return strings.TrimSpace(e.Text) }

// KeepCursor has the focused field stay as it is when its window next comes to the
// front. Fyne tells a field of that just as it tells of Tab.
func KeepCursor(c fyne.Canvas) {
	if e, ok := c.Focused().(*Entry); ok {
		e.away = true
	}
}

// FocusGained implements fyne.Focusable. A click goes on to put the cursor where it fell.
func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	if !e.away {
		e.TypedShortcut(&fyne.ShortcutSelectAll{})
		scrollTo(e)
	}
	e.away = false
}

// FocusLost implements fyne.Focusable.
func (e *Entry) FocusLost() {
	e.Entry.FocusLost()
	if e.OnLeft != nil {
		e.OnLeft()
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Entry) TypedShortcut(s fyne.Shortcut) {
	if e.OnShortcut == nil || !e.OnShortcut(s) {
		e.Entry.TypedShortcut(s)
	}
}

// windowKeys mean nothing to one line of text.
var windowKeys = []fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown, fyne.KeyF1, fyne.KeyF5}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	switch {
	case key.Name == fyne.KeyEscape:
		if e.OnEscape != nil {
			e.OnEscape()
		}
		Unfocus(e)
		PassOn(e, key)
	case key.Name == fyne.KeyDown && len(e.options) > 0:
		e.dropDown()
	case IsEnter(key.Name) && e.OnSubmitted == nil, slices.Contains(windowKeys, key.Name):
		PassOn(e, key)
	default:
		e.Entry.TypedKey(key)
	}
}
