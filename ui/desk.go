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

// desk is the window's side of an open project, and the host of its views.
type desk struct {
	window *window
	ws     *workspace.Workspace
	frame  *frame
	thumbs *preview.Thumbnails
	ctx    context.Context
	stop   context.CancelFunc
	work   sync.WaitGroup

	state        workspace.State
	views        map[view.Name]view.View
	current      view.Name
	awaitingPlay bool
}

func newDesk(w *window, ws *workspace.Workspace) *desk {
	d := &desk{window: w, ws: ws, state: ws.State(), thumbs: preview.NewThumbnails(thumbnailMemory), views: map[view.Name]view.View{}}
	d.ctx, d.stop = context.WithCancel(context.Background())
	d.frame = newFrame(d)
	return d
}

func (d *desk) start() {
	d.Show(view.Library, "")
	d.frame.observe(d.state)
	go d.follow()
}

// follow shows one state at a time, so that a busy window builds up no queue.
func (d *desk) follow() {
	shown := make(chan struct{}, 1)
	shown <- struct{}{}
	for {
		for _, wait := range []<-chan struct{}{shown, d.ws.Changed()} {
			select {
			case <-d.ctx.Done():
				return
			case <-wait:
			}
		}
		d.Do(func() {
			d.observe()
			time.AfterFunc(redraw, func() { shown <- struct{}{} })
		})
	}
}

func (d *desk) observe() {
	before := d.state
	d.state = d.ws.State()
	d.frame.observe(d.state)
	v := d.views[d.current]
	if o, ok := v.(view.Observer); ok {
		o.Observe(d.state)
	}
	if d.state.Result != before.Result {
		v.Update(d.state.Result)
	}
	if !d.state.Publishing() {
		d.window.publishEnded()
	}
	if d.state.Undo != before.Undo {
		d.window.menus.refresh()
	}
}

// close returns the part of closing that has to wait.
func (d *desk) close() (wait func()) {
	d.views[d.current].Leave()
	d.stop()
	return func() {
		d.ws.Close()
		d.work.Wait()
	}
}

func (d *desk) publish() {
	d.Show(view.Publish, "")
	d.view(view.Publish).(*publish.View).Start()
}

func (d *desk) play() {
	if d.awaitingPlay {
		return
	}
	if d.awaitingPlay = true; d.state.Activity != workspace.Idle || d.state.Paused {
		d.Say("The browser will open as soon as everything is compressed.")
	}
	d.Go(func(ctx context.Context) (func(), error) {
		address, err := d.ws.Play(ctx)
		return func() {
			if d.awaitingPlay = false; err != nil {
				ask.Tell(d.Window(), "Nothing to play yet", problem.From(err))
				return
			}
			d.frame.toast.show("A mock match is at "+address, "Copy link", func() { d.window.app.Clipboard().SetContent(address) })
			link, _ := url.Parse(address) // The server wrote it.
			if err := d.window.browse(link); err != nil {
				d.Fail(problem.Problem{Severity: problem.Warning, Text: "No browser opened: " + err.Error() + ".", Fix: "Open " + address + " yourself."})
			}
		}, nil
	})
}

func (d *desk) view(name view.Name) view.View {
	if d.views[name] == nil {
		d.views[name] = pages[slices.IndexFunc(pages, func(p page) bool { return p.name == name })].make(d)
	}
	return d.views[name]
}

func (d *desk) library() *library.View { return d.view(view.Library).(*library.View) }

func (d *desk) dropped(at fyne.Position, paths []string) {
	var folder, category string
	if d.current == view.Library && !d.window.inDialog() {
		folder, category = d.library().Target(at)
	}
	d.library().Take(paths, folder, category)
}

func (d *desk) undo(step *workspace.Step) {
	d.Go(func(context.Context) (func(), error) {
		if err := d.ws.Undo(step); err != nil {
			return nil, err
		}
		return func() { d.Say("Undid " + step.Name + ".") }, nil
	})
}

// Show implements view.Host.
func (d *desk) Show(name view.Name, path string) {
	v := d.view(name)
	if name != d.current {
		if d.current != "" {
			d.views[d.current].Leave()
		}
		d.current = name
		d.Window().Canvas().Unfocus()
		if o, ok := v.(view.Observer); ok {
			o.Observe(d.state)
		}
		kit.Fill(d.frame.page, v.Content())
		v.Update(d.state.Result)
		d.frame.mark(name)
	}
	if path != "" {
		v.Reveal(path)
	}
}

// Do implements view.Host. Nothing is run once the project has been closed.
func (d *desk) Do(f func()) {
	if d.ctx.Err() != nil {
		return
	}
	d.window.do(func() {
		if d.ctx.Err() == nil {
			f()
		}
	})
}

// Go implements view.Desk.
func (d *desk) Go(work func(context.Context) (func(), error)) {
	d.work.Go(func() {
		then, err := work(d.ctx)
		d.Do(func() {
			d.observe()
			if then != nil {
				then()
			}
			if err != nil && !errors.Is(err, context.Canceled) {
				d.Fail(err)
			}
		})
	})
}

// Edit implements view.Host.
func (d *desk) Edit(done string, changes ...project.Change) {
	d.Go(func(context.Context) (func(), error) {
		step, err := d.ws.Edit(changes...)
		if err != nil {
			return nil, err
		}
		return func() { d.Done(done, step) }, nil
	})
}

// Done implements view.Desk.
func (d *desk) Done(text string, step *workspace.Step) {
	if step == nil {
		d.Say(text)
	} else {
		d.frame.toast.show(text, "Undo", func() { d.undo(step) })
	}
}

// Say implements view.Host.
func (d *desk) Say(text string) { d.frame.toast.show(text, "", nil) }

// Fail implements view.Host.
func (d *desk) Fail(err error) {
	d.ws.Report(err)
	ask.Tell(d.Window(), "That did not work", problem.From(err))
}

// ShowOnDisk implements view.Desk.
func (d *desk) ShowOnDisk(path string) {
	go func() { // Closing the project does not wait for a file manager.
		if err := reveal.Show(path); err != nil {
			d.Do(func() { d.Fail(err) })
		}
	}()
}

// PickFile implements view.Desk.
func (d *desk) PickFile(title string, chosen func(string)) { d.pick(picker.File, title, chosen) }

// PickFolder implements view.Desk.
func (d *desk) PickFolder(title string, chosen func(string)) { d.pick(picker.Folder, title, chosen) }

func (d *desk) pick(kind picker.Kind, title string, chosen func(string)) {
	d.window.choose(kind, title, func(path string) {
		if d.ctx.Err() == nil {
			chosen(path)
		}
	})
}

// Workspace implements view.Desk.
func (d *desk) Workspace() *workspace.Workspace { return d.ws }

// Window implements view.Host.
func (d *desk) Window() fyne.Window { return d.window.Window }

// Thumbnails implements view.Host.
func (d *desk) Thumbnails() *preview.Thumbnails { return d.thumbs }

// Scale implements view.Host. A Retina screen's factor is not in the canvas's own.
func (d *desk) Scale() float32 {
	pixels, _ := d.Window().Canvas().PixelCoordinateForPosition(fyne.NewPos(1000, 0))
	return float32(pixels) / 1000
}
