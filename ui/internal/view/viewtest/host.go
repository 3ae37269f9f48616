package viewtest

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// Host is a view.Host that records what a view asks of it.
type Host struct {
	Loop
	Changes []project.Change
	Said    []string
	Errors  []error
	// Shown and Path are the arguments of the last Show.
	Shown view.Name
	Path  string
	// Edited is the arguments of the last EditArt.
	Edited []string

	window fyne.Window
	thumbs *preview.Thumbnails
}

// NewHost starts a test app with the window's theme.
func NewHost(t testing.TB) *Host {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(look.Theme(look.Dark))
	h := &Host{window: app.NewWindow(""), thumbs: preview.NewThumbnails(16 * size.MB)}
	h.window.SetPadded(false)
	return h
}

// Open shows a view at the size of a page in a 1280 × 800 window.
func (h *Host) Open(v view.View) {
	h.window.SetContent(v.Content())
	h.window.Resize(fyne.NewSize(1096, 714))
}

// Thumbnails implements view.Host.
func (h *Host) Thumbnails() *preview.Thumbnails { return h.thumbs }

// Scale implements view.Host.
func (*Host) Scale() float32 { return 1 }

// Window implements view.Host.
func (h *Host) Window() fyne.Window { return h.window }

// Show implements view.Host.
func (h *Host) Show(name view.Name, path string) { h.Shown, h.Path = name, path }

// EditArt implements view.Host.
func (h *Host) EditArt(paths ...string) { h.Edited = paths }

// Edit implements view.Host.
func (h *Host) Edit(done string, changes ...project.Change) {
	h.Said = append(h.Said, done)
	h.Changes = append(h.Changes, changes...)
}

// Say implements view.Host.
func (h *Host) Say(text string) { h.Said = append(h.Said, text) }

// Fail implements view.Host.
func (h *Host) Fail(err error) { h.Errors = append(h.Errors, err) }
