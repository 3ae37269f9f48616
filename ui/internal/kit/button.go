package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// PushButton is a button that Space or Enter presses.
type PushButton struct {
	widget.Button
	ring Ring
	// struck is the key that went down here. One that is still held from opening a
	// dialog repeats, and must not answer it.
	struck fyne.KeyName
}

// Button is an ordinary action. The icon may be nil.
func Button(label string, icon fyne.Resource, tapped func()) *PushButton {
	b := &PushButton{}
	b.Text = label
	b.Icon = icon
	b.OnTapped = tapped
	b.ExtendBaseWidget(b)
	return b
}

// Primary is the one action that a view leads to.
func Primary(label string, icon fyne.Resource, tapped func()) *PushButton {
	b := Button(label, icon, tapped)
	b.Importance = widget.HighImportance
	return b
}

// Quiet is a button with no background, for toolbars and rows.
func Quiet(label string, icon fyne.Resource, tapped func()) *PushButton {
	b := Button(label, icon, tapped)
	b.Importance = widget.LowImportance
	return b
}

// FocusGained implements fyne.Focusable.
func (b *PushButton) FocusGained() {
	b.ring.filled = b.Importance == widget.HighImportance || b.Importance == widget.DangerImportance
	b.ring.Gain(b)
}

// FocusLost implements fyne.Focusable.
func (b *PushButton) FocusLost() { b.ring.Lose() }

// KeyDown implements desktop.Keyable.
func (b *PushButton) KeyDown(e *fyne.KeyEvent) { b.struck = e.Name }

// KeyUp implements desktop.Keyable.
func (*PushButton) KeyUp(*fyne.KeyEvent) {}

// TypedKey implements fyne.Focusable.
func (b *PushButton) TypedKey(e *fyne.KeyEvent) {
	if IsEnter(e.Name) {
		b.press(e.Name)
	} else if e.Name != fyne.KeySpace {
		PassOn(b, e)
	}
}

// TypedRune implements fyne.Focusable. Space acts here, after its key, or else it would
// be typed into a field that the button has opened.
func (b *PushButton) TypedRune(r rune) {
	if r == ' ' {
		b.press(fyne.KeySpace)
	}
}

// press leaves the focus where it is, as a click does not.
func (b *PushButton) press(key fyne.KeyName) {
	repeated := key != b.struck
	b.struck = ""
	if !repeated && usable(b) && b.OnTapped != nil {
		b.OnTapped()
	}
}

// CreateRenderer implements fyne.Widget.
func (b *PushButton) CreateRenderer() fyne.WidgetRenderer {
	return b.ring.Around(b.Button.CreateRenderer())
}
