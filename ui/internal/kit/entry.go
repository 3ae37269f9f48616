package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Entry is a text field that leaves Escape to the window. Fyne's own would
// swallow it, and so keep a dialog open.
type Entry struct{ widget.Entry }

// NewEntry returns a field with some text, and a hint for while it is empty.
func NewEntry(text, hint string) *Entry {
	e := &Entry{}
	e.Text = text
	e.PlaceHolder = hint
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

// Typed returns the text without the spaces that a paste brings.
func (e *Entry) Typed() string { return strings.TrimSpace(e.Text) }

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) { passEscape(e, key, e.Entry.TypedKey) }

// Combo is an Entry with a menu of likely answers.
type Combo struct{ widget.SelectEntry }

// NewCombo returns an empty field.
func NewCombo(hint string, options []string) *Combo {
	c := &Combo{}
	c.PlaceHolder = hint
	c.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	c.ExtendBaseWidget(c)
	c.SetOptions(options)
	return c
}

// Typed returns the text without the spaces that a paste brings.
func (c *Combo) Typed() string { return strings.TrimSpace(c.Text) }

// TypedKey implements fyne.Focusable.
func (c *Combo) TypedKey(key *fyne.KeyEvent) { passEscape(c, key, c.SelectEntry.TypedKey) }

func passEscape(field fyne.CanvasObject, key *fyne.KeyEvent, otherwise func(*fyne.KeyEvent)) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(field); key.Name == fyne.KeyEscape && c != nil && c.OnTypedKey() != nil {
		c.Unfocus()
		c.OnTypedKey()(key)
	} else {
		otherwise(key)
	}
}
