package ui

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/exporting"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/library"
	"spritekiln/ui/internal/publish"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/picker"
)

const (
	thumbnailMemory = 16 * size.MB
	// redraw is the least time between two showings of the state. Progress
	// comes far faster, and each showing paints the whole window.
	redraw = 150 * time.Millisecond
)

// projectHost is the window's side of an open project, and the host of its views.
type projectHost struct {
	window   *window
	ws       *workspace.Workspace
	frame    *frame
	exporter *exporting.Exporter
	thumbs   *preview.Thumbnails
	ctx      context.Context
	stop     context.CancelFunc
	work     sync.WaitGroup

	state        workspace.State
	views        map[view.Name]view.View
	current      view.Name
	awaitingPlay bool
}

func newProjectHost(w *window, ws *workspace.Workspace) *projectHost {
	h := &projectHost{window: w, ws: ws, state: ws.State(), thumbs: preview.NewThumbnails(thumbnailMemory), views: map[view.Name]view.View{}}
	h.ctx, h.stop = context.WithCancel(context.Background())
	h.exporter = exporting.New(h, w.app.Preferences())
	h.frame = newFrame(h)
	return h
}

func (h *projectHost) start() {
	h.Show(view.Library, "")
	h.frame.observe(h.state)
	if h.state.Result != nil {
		h.exporter.Built()
	}
	go h.follow()
}

// follow shows one state at a time, so that a busy window builds up no queue.
func (h *projectHost) follow() {
	shown := make(chan struct{}, 1)
	shown <- struct{}{}
	for {
		for _, wait := range []<-chan struct{}{shown, h.ws.Changed()} {
			select {
			case <-h.ctx.Done():
				return
			case <-wait:
			}
		}
		h.Do(func() {
			h.observe()
			time.AfterFunc(redraw, func() { shown <- struct{}{} })
		})
	}
}

func (h *projectHost) observe() {
	before := h.state
	h.state = h.ws.State()
	h.frame.observe(h.state)
	v := h.views[h.current]
	if o, ok := v.(view.Observer); ok {
		o.Observe(h.state)
	}
	if h.state.Result != before.Result {
		v.Update(h.state.Result)
		h.exporter.Built()
	}
	if !h.state.Publishing() {
		h.window.publishEnded()
	}
	if h.state.Undo != before.Undo || h.state.Redo != before.Redo {
		h.window.menus.refresh()
	}
}

// close returns the part of closing that has to wait.
func (h *projectHost) close() (wait func()) {
	h.views[h.current].Leave()
	h.stop()
	return func() {
		h.ws.Close()
		h.work.Wait()
	}
}

func (h *projectHost) publish() { h.showPublish().Start() }

func (h *projectHost) showPublish() *publish.View {
	h.Show(view.Publish, "")
	return h.view(view.Publish).(*publish.View)
}

func (h *projectHost) play() {
	if h.awaitingPlay {
		return
	}
	h.awaitingPlay = true
	if h.state.Activity != workspace.Idle || h.state.Paused {
		h.Say("The browser will open as soon as everything is compressed.")
	}
	h.Go(func(ctx context.Context) (func(), error) {
		address, err := h.ws.Play(ctx)
		return func() {
			h.awaitingPlay = false
			if err != nil {
				ask.Tell(h.Window(), "Nothing to play yet", problem.From(err))
				return
			}
			h.frame.toast.show("A mock match is at "+address, "Copy link", func() { h.window.app.Clipboard().SetContent(address) })
			link, _ := url.Parse(address) // The server wrote it.
			if err := h.window.browse(link); err != nil {
				h.Fail(problem.Problem{Severity: problem.Warning, Text: "No browser opened: " + err.Error() + ".", Fix: "Open " + address + " yourself."})
			}
		}, nil
	})
}

func (h *projectHost) view(name view.Name) view.View {
	if h.views[name] == nil {
		h.views[name] = pages[slices.IndexFunc(pages, func(p page) bool { return p.name == name })].make(h)
	}
	return h.views[name]
}

func (h *projectHost) library() *library.View { return h.view(view.Library).(*library.View) }

func (h *projectHost) dropped(at fyne.Position, paths []string) {
	var folder, category string
	if h.current == view.Library {
		folder, category = h.library().Target(at)
	}
	h.library().Take(paths, folder, category)
}

// Show implements view.Host.
func (h *projectHost) Show(name view.Name, path string) {
	v := h.view(name)
	if name != h.current {
		if h.current != "" {
			h.views[h.current].Leave()
		}
		h.current = name
		h.Window().Canvas().Unfocus()
		if o, ok := v.(view.Observer); ok {
			o.Observe(h.state)
		}
		kit.Fill(h.frame.page, v.Content())
		v.Update(h.state.Result)
		h.frame.mark(name)
	}
	if path != "" {
		v.Reveal(path)
	}
}

// Do implements view.Host. Nothing is run once the project has been closed.
func (h *projectHost) Do(f func()) {
	if h.ctx.Err() != nil {
		return
	}
	h.window.do(func() {
		if h.ctx.Err() == nil {
			f()
		}
	})
}

// Go implements view.ProjectHost.
func (h *projectHost) Go(work func(context.Context) (func(), error)) {
	h.work.Go(func() {
		then, err := work(h.ctx)
		h.Do(func() {
			h.observe()
			if then != nil {
				then()
			}
			if err != nil && !errors.Is(err, context.Canceled) {
				h.Fail(err)
			}
		})
	})
}

// Edit implements view.Host.
func (h *projectHost) Edit(done string, changes ...project.Change) {
	h.Go(func(context.Context) (func(), error) {
		step, err := h.ws.Edit(done, changes...)
		if err != nil {
			return nil, err
		}
		return func() { h.Done(done, step) }, nil
	})
}

// Done implements view.ProjectHost.
func (h *projectHost) Done(text string, step *workspace.Step) {
	if step == nil {
		h.Say(text)
	} else {
		h.frame.toast.show(text, "Undo", func() { undoing.take(h, step) })
	}
}

// Say implements view.Host.
func (h *projectHost) Say(text string) { h.frame.toast.show(text, "", nil) }

// Fail implements view.Host.
func (h *projectHost) Fail(err error) {
	h.ws.Report(err)
	view.Tell(h, "That did not work", problem.From(err))
}

// ShowOnDisk implements view.ProjectHost.
func (h *projectHost) ShowOnDisk(path string) {
	go func() { // Closing the project does not wait for a file manager.
		if err := reveal.Show(path); err != nil {
			h.Do(func() { h.Fail(err) })
		}
	}()
}

// PickFiles implements view.ProjectHost.
func (h *projectHost) PickFiles(title string, chosen func([]string)) {
	h.pick(picker.Files, title, chosen)
}

// PickFolder implements view.ProjectHost.
func (h *projectHost) PickFolder(title string, chosen func(string)) {
	h.pick(picker.Folder, title, func(paths []string) { chosen(paths[0]) })
}

func (h *projectHost) pick(kind picker.Kind, title string, chosen func([]string)) {
	h.window.choose(kind, title, func(paths []string) {
		if h.ctx.Err() == nil {
			chosen(paths)
		}
	})
}

// OpenProject implements view.ProjectHost.
func (h *projectHost) OpenProject(dir string) { h.window.open(dir, nil) }

// Workspace implements view.ProjectHost.
func (h *projectHost) Workspace() *workspace.Workspace { return h.ws }

// Window implements view.Host.
func (h *projectHost) Window() fyne.Window { return h.window.Window }

// Thumbnails implements view.Host.
func (h *projectHost) Thumbnails() *preview.Thumbnails { return h.thumbs }

// Scale implements view.Host. A Retina screen's factor is not in the canvas's own.
func (h *projectHost) Scale() float32 {
	pixels, _ := h.Window().Canvas().PixelCoordinateForPosition(fyne.NewPos(1000, 0))
	return float32(pixels) / 1000
}
