package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Ring is the outline of the control that has the keyboard's focus. The zero value is ready.
type Ring struct {
	line canvas.Rectangle
	on   bool
	// filled means that the control is in the accent colour itself.
	filled bool
}

// Gain shows the ring, and scrolls its control into sight.
func (r *Ring) Gain(control fyne.CanvasObject) {
	r.on = true
	r.paint()
	scrollTo(control)
}

// Lose hides the ring.
func (r *Ring) Lose() {
	r.on = false
	r.paint()
}

func (r *Ring) paint() {
	tone := look.Accent
	if r.filled {
		tone = look.Ink
	}
	r.line.StrokeColor = look.Color(tone)
	r.line.CornerRadius = 7
	r.line.StrokeWidth = 0
	if r.on {
		r.line.StrokeWidth = 2
	}
	r.line.Refresh()
}

// Around returns a control's renderer with the ring over it.
func (r *Ring) Around(inner fyne.WidgetRenderer) fyne.WidgetRenderer {
	return &ringed{inner, r}
}

type ringed struct {
	fyne.WidgetRenderer
	ring *Ring
}

func (r *ringed) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.ring.line.Resize(size)
}

func (r *ringed) Objects() []fyne.CanvasObject {
	return append(slices.Clip(r.WidgetRenderer.Objects()), &r.ring.line)
}

func (r *ringed) Refresh() {
	r.WidgetRenderer.Refresh()
	if r.ring.on {
		r.ring.paint()
	}
}

// canvasOf works also for a control that has had the focus since before it was first drawn.
func canvasOf(control fyne.CanvasObject) fyne.Canvas {
	driver := fyne.CurrentApp().Driver()
	for _, w := range driver.AllWindows() {
		if focused, _ := w.Canvas().Focused().(fyne.CanvasObject); focused == control {
			return w.Canvas()
		}
	}
	return driver.CanvasForObject(control)
}

// Focus gives a control the keyboard's focus.
func Focus(control fyne.Focusable) {
	if c := canvasOf(control.(fyne.CanvasObject)); c != nil {
		c.Focus(control)
	}
}

// Unfocus leaves the keys to the window that o is in.
func Unfocus(o fyne.CanvasObject) {
	if c := canvasOf(o); c != nil {
		c.Unfocus()
	}
}

// usable is false for a control that kept the focus while it was disabled, hidden or replaced.
func usable(control fyne.CanvasObject) bool {
	if d, ok := control.(fyne.Disableable); ok && d.Disabled() {
		return false
	}
	driver := fyne.CurrentApp().Driver()
	return driver.CanvasForObject(control) == nil || !driver.AbsolutePositionForObject(control).IsZero()
}

// scrollMargin is kept clear round a control. It reaches past a heading, so that a grid
// that makes only what is in sight has made the next row before Tab looks for it.
const scrollMargin = 56

func scrollTo(control fyne.CanvasObject) {
	c := canvasOf(control)
	if c == nil {
		return
	}
	root := c.Content()
	if top := c.Overlays().Top(); top != nil {
		root = top
	}
	var at fyne.Position
	for _, o := range pathTo(control, root) {
		if s, ok := o.(*container.Scroll); ok {
			by := fyne.NewDelta(shift(at.X, control.Size().Width, s.Size().Width), shift(at.Y, control.Size().Height, s.Size().Height))
			s.Scrolled(&fyne.ScrollEvent{Scrolled: by})
		}
		at = at.Add(o.Position())
	}
}

// shift returns how far a span must move to lie within some room.
func shift(start, length, room float32) float32 {
	margin := max(0, min(scrollMargin, (room-length)/2))
	return max(margin-start, min(0, room-margin-start-length))
}

// pathTo returns target and all that holds it, up to root.
func pathTo(target, root fyne.CanvasObject) []fyne.CanvasObject {
	if root == target {
		return []fyne.CanvasObject{root}
	}
	for _, part := range Parts(root) {
		if path := pathTo(target, part); path != nil {
			return append(path, root)
		}
	}
	return nil
}

// holder is a widget that is a frame for other content.
type holder interface{ held() fyne.CanvasObject }

// Parts returns what a container, or a widget that frames other content, has in sight.
func Parts(o fyne.CanvasObject) []fyne.CanvasObject {
	if !o.Visible() {
		return nil
	}
	switch o := o.(type) {
	case *fyne.Container:
		return o.Objects
	case *container.Scroll:
		return []fyne.CanvasObject{o.Content}
	case *container.ThemeOverride:
		return []fyne.CanvasObject{o.Content}
	case *widget.PopUp:
		return []fyne.CanvasObject{o.Content}
	case holder:
		return []fyne.CanvasObject{o.held()}
	}
	return nil
}

// ScrollByKey moves the first area under root that has more than it shows.
func ScrollByKey(root fyne.CanvasObject, key fyne.KeyName) (scrolled bool) {
	s, ok := root.(*container.Scroll)
	if !ok || !s.Visible() || s.Content.Size().Height <= s.Size().Height {
		return slices.ContainsFunc(Parts(root), func(part fyne.CanvasObject) bool { return ScrollByKey(part, key) })
	}
	by := scrollStep(key, s.Size().Height)
	s.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -by)})
	return by != 0
}

// scrollStep returns how far down a key scrolls an area of some height.
func scrollStep(key fyne.KeyName, height float32) float32 {
	const line, all = 40, 1e8
	return map[fyne.KeyName]float32{
		fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: line - height, fyne.KeyPageDown: height - line, fyne.KeyHome: -all, fyne.KeyEnd: all,
	}[key]
}

// HoldFocus is called before the controls under root are replaced. What it returns is
// called after, and gives the focus to the one that took the focused one's place.
func HoldFocus(c fyne.Canvas, root fyne.CanvasObject) (restore func()) {
	at := slices.Index(Stops(root), c.Focused())
	return func() {
		if stops := Stops(root); at >= 0 && len(stops) > 0 {
			c.Focus(stops[min(at, len(stops)-1)])
		}
	}
}

// Stops returns the controls under root that can take the focus, in order.
func Stops(root fyne.CanvasObject) (stops []fyne.Focusable) {
	if stop, ok := root.(fyne.Focusable); ok && root.Visible() {
		stops = append(stops, stop)
	}
	for _, part := range Parts(root) {
		stops = append(stops, Stops(part)...)
	}
	return stops
}
