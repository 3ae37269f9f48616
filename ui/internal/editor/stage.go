package editor

import (
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/viewer"
)

// stage is a picture with figures on it, which the pointer and the arrow keys move.
// A drag that begins anywhere else pans.
type stage struct {
	viewer.Viewer
	view   *View
	camera *viewer.SharedCamera
	// figures are in the pixels of the picture, whose place on the canvas is corner.
	figures []figure
	corner  image.Point

	// held is what the drag that began at pressed has hold of, which may be nothing.
	dragging bool
	pressed  fyne.Position
	held     grip
	cursor   desktop.Cursor

	pen *pen
}

func newStage(v *View, backdrop *viewer.Backdrop) *stage {
	s := &stage{view: v, camera: viewer.NewSharedCamera(v.host, backdrop), pen: newPen(), cursor: desktop.DefaultCursor}
	s.camera.Attach(&s.Viewer, s, container.NewClip(s.pen.layer))
	s.OnDrawn = s.draw
	return s
}

func (s *stage) set(scene preview.Scene, corner image.Point, figures []figure) {
	s.figures = figures
	s.corner = corner
	// A figure that is dragged over a large picture need not wait for that to be drawn again.
	if alike(scene, s.Scene()) {
		s.draw()
	} else {
		s.Set(scene)
	}
}

func alike(a, b preview.Scene) bool {
	if a.Picture != b.Picture || a.Lens != b.Lens || a.Canvas == nil || b.Canvas == nil {
		return false
	}
	x, y := a.Canvas, b.Canvas
	return x.Size == y.Size && x.Place == y.Place && x.Borders == y.Borders && slices.Equal(x.Ghosts, y.Ghosts)
}

func (s *stage) say(text string) {
	s.figures = nil
	s.held = grip{}
	s.Say(text)
	s.draw()
}

// lens returns how the picture's pixels map to the stage.
func (s *stage) lens() lens {
	v, scale := s.Viewport(), s.view.host.Scale()
	at := v.OnScreen(image.Rectangle{Min: s.corner, Max: s.corner}).Min
	return lens{fyne.NewPos(float32(at.X)/scale, float32(at.Y)/scale), float32(v.Settled().Zoom) / scale, s.Size()}
}

func (s *stage) draw() {
	l := s.lens()
	for _, f := range s.figures {
		f.draw(s.pen, l)
	}
	s.pen.finish()
}

// gripAt prefers a small figure to a large one, and then the chosen one.
func (s *stage) gripAt(at fyne.Position) (best grip) {
	l, rank := s.lens(), math.Inf(1)
	for _, f := range s.figures {
		if sides, distance, hit := f.hit(l, at); hit && f.drag != nil && distance < rank {
			best, rank = grip{f, sides}, distance
		}
	}
	return best
}

func (s *stage) chosen() int {
	return slices.IndexFunc(s.figures, func(f figure) bool { return f.chosen })
}

// Dragged implements fyne.Draggable.
func (s *stage) Dragged(e *fyne.DragEvent) {
	if !s.dragging {
		s.view.saver.finish()
		kit.Focus(s)
		s.dragging = true
		s.pressed = e.Position.Subtract(e.Dragged)
		s.held = s.gripAt(s.pressed)
		s.held.pick()
	}
	if s.held.drag == nil {
		s.Viewer.Dragged(e)
		return
	}
	by, zoom := e.Position.Subtract(s.pressed), float64(s.lens().zoom)
	s.held.drag(s.held.sides, float64(by.X)/zoom, float64(by.Y)/zoom)
}

// DragEnd implements fyne.Draggable.
func (s *stage) DragEnd() {
	s.dragging = false
	s.held = grip{}
	s.view.saver.finish()
}

// Tapped implements fyne.Tappable. A double-click brings the chosen figure to the pointer.
func (s *stage) Tapped(e *fyne.PointEvent) {
	kit.Focus(s)
	x, y := s.lens().pixel(e.Position)
	if i := s.chosen(); s.Again(e) && i >= 0 && s.figures[i].jumps() {
		f := s.figures[i]
		f.drag(sides{}, x-f.x, y-f.y)
		s.view.saver.finish()
		return
	}
	s.gripAt(e.Position).pick()
}

// Scrolled implements fyne.Scrollable.
func (s *stage) Scrolled(e *fyne.ScrollEvent) {
	if !s.dragging {
		s.Viewer.Scrolled(e)
	}
}

// MouseIn implements desktop.Hoverable.
func (s *stage) MouseIn(e *desktop.MouseEvent) { s.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (s *stage) MouseMoved(e *desktop.MouseEvent) { s.cursor = s.gripAt(e.Position).cursor() }

// Cursor implements desktop.Cursorable.
func (s *stage) Cursor() desktop.Cursor { return s.cursor }

// FocusLost implements fyne.Focusable. The key that is held will not be let go here.
func (s *stage) FocusLost() {
	s.Viewer.FocusLost()
	s.view.saver.finish()
}

// arrows gives the way that each arrow key points.
var arrows = map[fyne.KeyName]image.Point{fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1}}

// TypedKey implements fyne.Focusable.
func (s *stage) TypedKey(e *fyne.KeyEvent) {
	by, isArrow := arrows[e.Name]
	switch i := s.chosen(); {
	case s.dragging && e.Name == fyne.KeyEscape:
		s.held.drag = func(sides, float64, float64) {}
		s.view.saver.cancel()
	case s.dragging:
	case isArrow && i >= 0:
		if kit.Modifiers()&fyne.KeyModifierShift != 0 {
			by = by.Mul(10)
		}
		s.figures[i].nudge(by)
	case isArrow:
		s.Viewer.TypedKey(e)
	case kit.IsEnter(e.Name) && len(s.figures) > 0:
		s.figures[(i+1)%len(s.figures)].pick()
	default:
		kit.PassOn(s, e)
	}
}

// takeKey answers an arrow that no control had a use for. It takes the focus, to hear the key come up.
func (s *stage) takeKey(key fyne.KeyName) {
	if s.view.host.Window().Canvas().Focused() == nil {
		kit.Focus(s)
		s.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

// KeyDown implements desktop.Keyable.
func (*stage) KeyDown(*fyne.KeyEvent) {}

// KeyUp implements desktop.Keyable. However long an arrow was held, it is one step of Undo.
func (s *stage) KeyUp(e *fyne.KeyEvent) {
	if _, isArrow := arrows[e.Name]; isArrow && !s.dragging {
		s.view.saver.finish()
	}
}
