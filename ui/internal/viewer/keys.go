package viewer

import (
	"fyne.io/fyne/v2"

	"spritekiln/ui/internal/kit"
)

// panStep is how far an arrow moves the picture on the screen.
const panStep = 48

// FocusGained implements fyne.Focusable.
func (s *Viewer) FocusGained() { s.focus.Gain(s) }

// FocusLost implements fyne.Focusable.
func (s *Viewer) FocusLost() { s.focus.Lose() }

// TypedKey implements fyne.Focusable: the arrows pan.
func (s *Viewer) TypedKey(e *fyne.KeyEvent) {
	by, pans := map[fyne.KeyName]fyne.Delta{
		fyne.KeyLeft: {DX: panStep}, fyne.KeyRight: {DX: -panStep}, fyne.KeyUp: {DY: panStep}, fyne.KeyDown: {DY: -panStep},
	}[e.Name]
	if pans {
		s.Dragged(&fyne.DragEvent{Dragged: by})
	} else {
		kit.PassOn(s, e)
	}
}

// TypedRune implements fyne.Focusable: + and - zoom, 0 fits, and 1 shows the actual size.
func (s *Viewer) TypedRune(r rune) {
	switch r {
	case '+', '=':
		s.camera.ZoomBy(2)
	case '-':
		s.camera.ZoomBy(0.5)
	case '0':
		s.camera.ZoomToFit()
	case '1':
		s.camera.ZoomToActual()
	}
}
