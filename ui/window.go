package ui

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/picker"
)

// The preferences, which belong to the user and not to a project.
const (
	prefWidth  = "width"
	prefHeight = "height"
	prefLast   = "last"
	prefRecent = "recent"
	prefMode   = "appearance"
)

const (
	maxRecent = 6
	// With the menu bar, the least window is 1024 × 700.
	leastWidth  = 1024
	leastHeight = 668
)

// system is what a test stands in for.
type system struct {
	// do runs a function on the UI goroutine.
	do     func(func())
	pick   func(context.Context, picker.Kind, string) ([]string, error)
	browse func(*url.URL) error
	// projects is the folder that is offered for new projects.
	projects string
}

// window shows the start page or one open project.
type window struct {
	fyne.Window
	system
	app   fyne.App
	root  *fyne.Container
	menus *menus
	keys  keys.Store
	// host is nil while no project is open.
	host             *projectHost
	opening, picking bool
	// stopping is the dialog that asks whether to stop a publish.
	stopping fyne.CanvasObject
	// closing counts the projects that are still being closed.
	closing sync.WaitGroup
}

func newWindow(a fyne.App, sys system) *window {
	w := &window{Window: a.NewWindow(appName), system: sys, app: a, root: container.NewStack()}
	prefs := a.Preferences()
	a.Settings().SetTheme(look.Theme(w.mode()))
	w.menus = newMenus(w)
	w.SetPadded(false)
	w.SetContent(kit.Sized(leastWidth, leastHeight, w.root))
	w.Resize(fyne.NewSize(float32(prefs.FloatWithFallback(prefWidth, 1280)), float32(prefs.FloatWithFallback(prefHeight, 800))))
	w.SetMaster()
	w.SetOnDropped(w.dropped)
	w.SetCloseIntercept(w.quit)
	w.Canvas().SetOnTypedKey(w.typedKey)
	a.Lifecycle().SetOnExitedForeground(func() { kit.KeepCursor(w.Canvas()) })
	return w
}

func (w *window) mode() look.Mode {
	return look.Mode(w.app.Preferences().StringWithFallback(prefMode, string(look.System)))
}

func (w *window) setMode(mode look.Mode) {
	w.app.Preferences().SetString(prefMode, string(mode))
	w.app.Settings().SetTheme(look.Theme(mode))
	w.menus.refresh()
}

// resume opens dir, or else the project that was open last.
func (w *window) resume(dir string) {
	dir = cmp.Or(dir, w.app.Preferences().String(prefLast))
	if dir == "" {
		w.showStart()
	} else {
		w.open(dir, nil)
	}
}

func (w *window) showStart() {
	w.app.Preferences().SetString(prefLast, "")
	w.SetTitle(appName)
	kit.Fill(w.root, w.startPage())
	w.menus.refresh()
}

// open shows the project in dir, after prepare, if any, has made it. Should
// that fail, the project that is open stays open.
func (w *window) open(dir string, prepare func(dir string) error) {
	if w.opening {
		return
	}
	w.unlessPublishing(func() {
		w.opening = true
		if w.host == nil {
			kit.Fill(w.root, container.NewCenter(kit.Body("Opening "+filepath.Base(dir)+"…").In(look.Muted)))
		}
		go func() {
			var ws *workspace.Workspace
			var err error
			if prepare != nil {
				err = prepare(dir)
			}
			if err == nil {
				ws, err = workspace.Open(context.Background(), dir, &w.keys)
			}
			if err == nil {
				ws.KeepChecking()
			}
			w.do(func() { w.opened(dir, ws, err) })
		}()
	})
}

func (w *window) opened(dir string, ws *workspace.Workspace, err error) {
	w.opening = false
	prefs := w.app.Preferences()
	if err == nil {
		dir = ws.Dir()
	}
	recent := slices.DeleteFunc(slices.Clone(prefs.StringList(prefRecent)), func(other string) bool { return other == dir })
	if err != nil {
		if gone := problem.From(err)[0].Path == dir; gone {
			prefs.SetStringList(prefRecent, recent)
		}
		if w.host == nil {
			w.showStart()
		}
		ask.Tell(w, filepath.Base(dir)+" did not open", problem.From(err))
		return
	}
	w.closeHost()
	prefs.SetStringList(prefRecent, append([]string{dir}, recent[:min(len(recent), maxRecent-1)]...))
	prefs.SetString(prefLast, dir)
	w.SetTitle(filepath.Base(dir) + " – " + appName)
	w.host = newProjectHost(w, ws)
	kit.Fill(w.root, w.host.frame.content)
	w.host.start()
	w.menus.refresh()
}

func (w *window) closeHost() {
	if d := w.host; d != nil {
		w.host = nil
		w.Canvas().Unfocus()
		for ask.Dismiss(w) {
		}
		w.closing.Go(d.close())
	}
}

func (w *window) closeProject() {
	w.unlessPublishing(func() {
		w.closeHost()
		w.showStart()
	})
}

func (w *window) quit() {
	w.unlessPublishing(func() {
		size := w.Canvas().Size()
		w.app.Preferences().SetFloat(prefWidth, float64(size.Width))
		w.app.Preferences().SetFloat(prefHeight, float64(size.Height))
		w.closeHost()
		w.Close()
	})
}

func (w *window) unlessPublishing(leave func()) {
	if w.host == nil || !w.host.ws.State().Publishing() {
		leave()
		return
	}
	ask.Confirm(w, "Stop publishing?", "Closing the project stops it. Nothing half-finished goes live, and the next publish carries on from here.", nil,
		ask.Danger("Stop and close", leave))
	w.stopping = w.Canvas().Overlays().Top()
}

// publishEnded withdraws the question of stopping it.
func (w *window) publishEnded() {
	if w.stopping != nil && w.stopping == w.Canvas().Overlays().Top() {
		ask.Dismiss(w)
	}
	w.stopping = nil
}

func (w *window) inDialog() bool { return w.Canvas().Overlays().Top() != nil }

// dropped is told of a drop even while a dialog, its own or the system's, waits for an answer.
func (w *window) dropped(at fyne.Position, uris []fyne.URI) {
	var paths []string
	for _, uri := range uris {
		paths = append(paths, filepath.FromSlash(uri.Path()))
	}
	switch {
	case len(paths) == 0, w.opening:
	case w.inDialog(), w.picking:
		if w.host != nil {
			w.host.Say("Nothing was added. Answer or close the dialog, and then drop again.")
		}
	case w.host != nil:
		w.host.dropped(at, paths)
	default:
		go func() {
			dir, err := workspace.FolderOf(paths)
			w.do(func() {
				if err != nil {
					ask.Tell(w, "There is no project to add to yet", problem.From(err))
				} else {
					w.open(dir, nil)
				}
			})
		}()
	}
}

func (w *window) chooseFolder(title string, chosen func(string)) {
	w.choose(picker.Folder, title, func(paths []string) { chosen(paths[0]) })
}

// choose shows the system's dialog or, where that fails, Fyne's, which takes one file at a time.
func (w *window) choose(kind picker.Kind, title string, chosen func(paths []string)) {
	if w.picking {
		return
	}
	w.picking = true
	go func() {
		paths, err := w.pick(context.Background(), kind, title)
		w.do(func() {
			w.picking = false
			if err != nil {
				w.chooseInWindow(kind, chosen)
			} else if len(paths) > 0 {
				chosen(paths)
			}
		})
	}()
}

func (w *window) chooseInWindow(kind picker.Kind, chosen func([]string)) {
	answer := func(uri fyne.URI, err error) {
		if err != nil {
			ask.Tell(w, "That cannot be opened", problem.From(err))
		} else if uri != nil {
			chosen([]string{filepath.FromSlash(uri.Path())})
		}
	}
	d := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) { answer(folder, err) }, w.Window)
	if kind == picker.Files {
		d = dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
			if file == nil {
				answer(nil, err)
			} else {
				answer(file.URI(), file.Close())
			}
		}, w.Window)
	}
	d.Resize(fyne.NewSize(840, 560))
	d.Show()
}
