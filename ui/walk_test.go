package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view/viewtest"
)

// placed is an object in sight, with its place in the window and all that holds it.
type placed struct {
	fyne.CanvasObject
	at      fyne.Position
	parents []placed
}

func place(o fyne.CanvasObject, origin fyne.Position, parents []placed) []placed {
	if !o.Visible() {
		return nil
	}
	all := []placed{{o, origin.Add(o.Position()), parents}}
	parents = append(slices.Clip(parents), all[0])
	for _, child := range viewtest.Children(o) {
		all = append(all, place(child, all[0].at, parents)...)
	}
	return all
}

func (p placed) String() string {
	words, _, _ := strings.Cut(viewtest.Words(p.CanvasObject), "\n")
	return fmt.Sprintf("%T %.40q at %v, of %v", p.CanvasObject, words, p.at, p.Size())
}

func (p placed) end() fyne.Position { return p.at.Add(p.Size()) }

func is[T any](p placed) bool {
	_, ok := p.CanvasObject.(T)
	return ok
}

// isControl reports whether a click or a drag works it. Scroll bars and a field's text follow
// the focus, and a double-click is only a quicker way to what a button does.
func (p placed) isControl() bool {
	name := fmt.Sprintf("%T", p.CanvasObject)
	excused := strings.Contains(name, "widget.scrollBar") || name == "*widget.entryContent" || name == "*kit.doubleClickable" || is[*widget.PopUp](p) || is[*container.Scroll](p)
	return (is[fyne.Tappable](p) || is[fyne.Draggable](p) || is[fyne.Focusable](p)) && !excused && !p.disabled()
}

// inspect holds what is in sight, be it a page or a dialog, to the promises of every view.
func (a *artist) inspect(what string) {
	a.t.Helper()
	for _, fault := range slices.Concat(a.faultsOfFit(), a.faultsOfKeys()) {
		a.t.Errorf("%s: %s", what, fault)
	}
}

// layOut does what the real driver does before it paints: it lays out again all that has
// changed size, from the inside out.
func (a *artist) layOut() []placed {
	for range 3 {
		for _, p := range slices.Backward(place(a.top(), fyne.Position{}, nil)) {
			if c, ok := p.CanvasObject.(*fyne.Container); ok && c.Layout != nil {
				kit.Arrange(c)
			} else if is[*container.Scroll](p) || is[*widget.PopUp](p) {
				viewtest.Arrange(p.CanvasObject.(fyne.Widget))
			}
		}
	}
	return place(a.top(), fyne.Position{}, nil)
}

func (a *artist) faultsOfFit() (faults []string) {
	const slack = 1
	all := a.layOut()
	if need := a.root.MinSize(); need.Width > leastWidth || need.Height > leastHeight {
		faults = append(faults, fmt.Sprintf("it needs %v", need))
	}
	for _, p := range all {
		if !p.isControl() && !is[*kit.Text](p) || p.Size().IsZero() {
			continue
		}
		if text, ok := p.CanvasObject.(*kit.Text); ok && !strings.Contains(strings.ToLower(text.Text), long[:12]) {
			if shown := viewtest.All[*canvas.Text](text)[0].Text; shown != text.Text && strings.Contains(shown, "…") && !strings.Contains(text.Text, "/") {
				faults = append(faults, fmt.Sprintf("%q holds no long name, and is cut to %q", text.Text, shown))
			}
		}
		scrolls := false
		for _, parent := range slices.Backward(p.parents) {
			scrolls = scrolls || is[*container.Scroll](parent)
			if !is[fyne.Widget](parent) && len(parent.parents) > 0 {
				continue
			}
			across := p.at.X >= parent.at.X-slack && p.end().X <= parent.end().X+slack
			down := p.at.Y >= parent.at.Y-slack && p.end().Y <= parent.end().Y+slack
			if !across || !down && !scrolls {
				faults = append(faults, fmt.Sprintf("%v runs out of %v", p, parent))
				break
			}
		}
	}
	return faults
}

// outlines describes the strokes within a control, of which one must show its focus.
func outlines(control fyne.CanvasObject) (text string) {
	for _, r := range viewtest.All[*canvas.Rectangle](control) {
		if r.StrokeWidth > 0 {
			text += fmt.Sprint(r.StrokeColor, r.StrokeWidth)
		}
	}
	return text
}

func (a *artist) faultsOfKeys() (faults []string) {
	c := a.Canvas()
	defer c.Focus(c.Focused())
	c.Unfocus()
	before := place(a.top(), fyne.Position{}, nil)
	reached := map[fyne.CanvasObject]bool{}
	for c.FocusNext(); c.Focused() != nil && !reached[c.Focused().(fyne.CanvasObject)]; c.FocusNext() {
		stop := c.Focused().(fyne.CanvasObject)
		reached[stop] = true
		all := place(a.top(), fyne.Position{}, nil)
		p := all[slices.IndexFunc(all, func(p placed) bool { return p.CanvasObject == stop })]
		for _, parent := range p.parents {
			if is[*container.Scroll](parent) && (p.at.Y >= parent.end().Y || p.end().Y <= parent.at.Y) {
				faults = append(faults, fmt.Sprintf("%v has the focus out of sight", p))
			}
			if is[*kit.List](parent) || is[*kit.Grid](parent) {
				faults = append(faults, fmt.Sprintf("%v is a stop within a list", p))
			}
		}
		if !a.passesOn(fyne.KeyEscape) {
			faults = append(faults, fmt.Sprintf("%v swallows Escape", p))
		}
		c.Unfocus()
		unfocused := outlines(stop)
		c.Focus(stop.(fyne.Focusable))
		if outlines(stop) == unfocused {
			faults = append(faults, fmt.Sprintf("%v does not show its focus", p))
		}
		if field, ok := stop.(*kit.Entry); ok && field.SelectedText() != field.Text {
			faults = append(faults, fmt.Sprintf("%v does not select its text", p))
		}
	}
	for _, p := range before {
		if p.isControl() && !slices.ContainsFunc(append(p.parents, p), func(p placed) bool { return reached[p.CanvasObject] || p.disabled() }) {
			faults = append(faults, fmt.Sprintf("Tab does not reach %v", p))
		}
	}
	return faults
}

func (p placed) disabled() bool {
	d, ok := p.CanvasObject.(fyne.Disableable)
	return ok && d.Disabled()
}

// passesOn reports whether the focused control hands a key to the window, which ignores it.
func (a *artist) passesOn(key fyne.KeyName) (passed bool) {
	c := a.Canvas()
	defer c.SetOnTypedKey(c.OnTypedKey())
	c.SetOnTypedKey(func(*fyne.KeyEvent) { passed = true })
	a.press(key)
	return passed
}

// tabTo presses Tab until the control that says label has the focus.
func (a *artist) tabTo(label string) {
	a.t.Helper()
	a.see(label)
	for range 200 {
		a.Canvas().FocusNext()
		if slices.Contains(strings.Split(viewtest.Words(a.Canvas().Focused().(fyne.CanvasObject)), "\n"), label) {
			return
		}
	}
	a.t.Fatalf("Tab does not reach %q", label)
}

func (a *artist) write(text string) {
	for _, r := range text {
		a.Canvas().Focused().TypedRune(r)
	}
}

func small(t *testing.T, dir string) *artist {
	a := launch(t, dir)
	a.Resize(fyne.NewSize(leastWidth, leastHeight))
	return a
}
