package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// PassOn gives the window a key that the focused control has no use for. Fyne's own
// controls swallow such keys, Escape among them, which is why the kit wraps each one.
func PassOn(control fyne.CanvasObject, key *fyne.KeyEvent) {
	if c := canvasOf(control); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(key)
	}
}

// IsEnter reports whether a key is either of the two Enter keys.
func IsEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

// Modifiers returns the keys such as Shift that are held down.
func Modifiers() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// presses reports whether a key works a control that is not a button. In a dialog,
// Enter is the dialog's.
func presses(control fyne.CanvasObject, key fyne.KeyName) bool {
	c := canvasOf(control)
	return key == fyne.KeySpace || IsEnter(key) && c != nil && c.Overlays().Top() == nil
}

// Keyed makes any content one stop for Tab, with a ring and keys of its own.
type Keyed struct {
	widget.BaseWidget
	// OnKey reports whether it had a use for a key. The window gets the others.
	OnKey func(fyne.KeyName) bool
	// OnRune, if set, gets characters such as +, whose keys differ between keyboards.
	OnRune func(rune)

	content fyne.CanvasObject
	ring    Ring
}

// NewKeyed returns content as a stop for Tab.
func NewKeyed(content fyne.CanvasObject, onKey func(fyne.KeyName) bool) *Keyed {
	k := &Keyed{OnKey: onKey, content: content}
	k.ExtendBaseWidget(k)
	return k
}

func (k *Keyed) held() fyne.CanvasObject { return k.content }

// FocusGained implements fyne.Focusable.
func (k *Keyed) FocusGained() { k.ring.Gain(k) }

// FocusLost implements fyne.Focusable.
func (k *Keyed) FocusLost() { k.ring.Lose() }

// TypedRune implements fyne.Focusable.
func (k *Keyed) TypedRune(r rune) {
	if k.OnRune != nil {
		k.OnRune(r)
	}
}

// TypedKey implements fyne.Focusable.
func (k *Keyed) TypedKey(e *fyne.KeyEvent) {
	if !usable(k) || !k.OnKey(e.Name) {
		PassOn(k, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (k *Keyed) CreateRenderer() fyne.WidgetRenderer {
	return k.ring.Around(widget.NewSimpleRenderer(k.content))
}
