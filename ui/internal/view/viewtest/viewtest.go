// Package viewtest drives views with Fyne's test driver. The test's own
// goroutine stands in for the UI goroutine.
package viewtest

import (
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
)

// patience is how long a loaded machine may take over anything.
const patience = 40 * time.Second

// Loop holds the functions that workers hand to the UI goroutine.
type Loop struct {
	mu     sync.Mutex
	queued []func()
}

// Do queues f. It is safe from any goroutine.
func (l *Loop) Do(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queued = append(l.queued, f)
}

// Until runs what is queued until ok holds, and fails the test if it never does.
func (l *Loop) Until(t testing.TB, what string, ok func() bool) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		l.mu.Lock()
		queued := l.queued
		l.queued = nil
		l.mu.Unlock()
		for _, f := range queued {
			f()
		}
		if ok() {
			return
		}
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// All returns the objects of a type that are in sight under root, in order.
func All[T any](root fyne.CanvasObject) []T {
	if root == nil || !root.Visible() {
		return nil
	}
	var found []T
	if match, ok := root.(T); ok {
		found = append(found, match)
	}
	for _, child := range Children(root) {
		found = append(found, All[T](child)...)
	}
	return found
}

// Children returns what a container or a widget is drawn with.
func Children(o fyne.CanvasObject) []fyne.CanvasObject {
	switch o := o.(type) {
	case *fyne.Container:
		return o.Objects
	case fyne.Widget:
		return test.WidgetRenderer(o).Objects()
	}
	return nil
}

// Arrange lays a widget out again.
func Arrange(w fyne.Widget) { test.WidgetRenderer(w).Layout(w.Size()) }

// Words returns the text in sight under root, a line for each piece.
func Words(root fyne.CanvasObject) string {
	var lines []string
	for _, o := range All[fyne.CanvasObject](root) {
		switch o := o.(type) {
		case *kit.Text:
			lines = append(lines, o.Text)
		case *widget.RichText:
			lines = append(lines, o.String())
		}
	}
	return strings.Join(lines, "\n")
}

// Control returns the last enabled control under root with label as one of its
// lines of text, or nil.
func Control(root fyne.CanvasObject, label string) fyne.Tappable {
	var found fyne.Tappable
	for _, o := range All[fyne.CanvasObject](root) {
		control, tappable := o.(fyne.Tappable)
		_, dialog := o.(*widget.PopUp)
		if d, ok := o.(fyne.Disableable); !tappable || dialog || ok && d.Disabled() {
			continue
		}
		if strings.Contains("\n"+Words(o)+"\n", "\n"+label+"\n") {
			found = control
		}
	}
	return found
}

// Tap taps what Control finds, and fails the test if there is nothing.
func Tap(t testing.TB, root fyne.CanvasObject, label string) {
	t.Helper()
	control := Control(root, label)
	if control == nil {
		t.Fatalf("nothing to tap says %q; in sight:\n%s", label, Words(root))
	}
	test.Tap(control)
}
