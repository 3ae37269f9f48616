// Package view is the contract between the window's frame and its views. All
// of it is used on the UI goroutine, except Host.Do.
package view

import (
	"context"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
)

// Name is a view's label in the sidebar.
type Name string

// The views.
const (
	Library  Name = "Library"
	Sheets   Name = "Sheets"
	Compare  Name = "Compare"
	Budget   Name = "Budget"
	Publish  Name = "Publish"
	Problems Name = "Problems"
	Settings Name = "Settings"
	// Editor has no line in the sidebar. Host.EditArt leads to it.
	Editor Name = "Editor"
)

// View is one page of the window. It is made when it is first opened, and
// lives as long as its project is open.
type View interface {
	// Content fills the page. The view keeps look.Margin around itself.
	Content() fyne.CanvasObject
	// Update is called as the view comes into sight, and with each new result
	// while it stays there. r is nil until the first build has packed, and is
	// never changed. A picture with no Winner is still to be encoded.
	Update(r *pipeline.Result)
	// Reveal selects the file or sheet at a project path. It follows Update.
	Reveal(path string)
	// Leave is called as the view goes out of sight. It stops what is playing
	// or loading, and lets large pictures go.
	Leave()
}

// Finder is a View with a search field, which the Find shortcut focuses.
type Finder interface{ SearchField() fyne.Focusable }

// Keyed is a View that answers the keys that no control has the focus for.
type Keyed interface{ Key(fyne.KeyName) }

// Zoomer is a View that answers the zoom shortcuts.
type Zoomer interface {
	ZoomBy(factor float64)
	ZoomToFit()
	ZoomToActual()
}

// Host is what the frame does for a view.
type Host interface {
	// ThumbSource has Do, which runs a function on the UI goroutine.
	kit.ThumbSource
	// Window is for dialogs, pop-ups and focus.
	Window() fyne.Window
	// Show opens another view and, given a project path, reveals it there.
	Show(name Name, path string)
	// EditArt opens the sprite editor on some files, sprites, sheets, animations or folders.
	EditArt(paths ...string)
	// Edit changes the settings file in the background, confirms with the
	// sentence done and an Undo, and starts a build. It reports its own failure.
	Edit(done string, changes ...project.Change)
	// Say shows a passing message.
	Say(text string)
	// Fail shows an error, and adds it to Problems.
	Fail(err error)
}

// Task is one kind of background work of which only the latest matters. The
// zero value is ready.
type Task struct{ cancel context.CancelFunc }

// Stop cancels the work, whose result will not be delivered.
func (t *Task) Stop() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}

// Running reports whether a result is still to come.
func (t *Task) Running() bool { return t.cancel != nil }

// Run stops what t was doing and runs work on its own goroutine. Unless t is
// stopped or run again first, done then gets the outcome on the UI goroutine.
func Run[T any](h Host, t *Task, work func(context.Context) (T, error), done func(T, error)) {
	t.Stop()
	ctx, cancel := context.WithCancel(context.Background())
	t.cancel = cancel
	go func() {
		value, err := work(ctx)
		h.Do(func() {
			if ctx.Err() == nil {
				t.Stop()
				done(value, err)
			}
		})
	}()
}
