package ui

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"

	"spritekiln/app/workspace"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/picker"
)

const (
	archer = "units/elves/archer.png"
	scout  = "units/elves/scout.png"
	poster = "artwork/poster.png"
)

// picture is a small PNG that differs for each shade.
func picture(shade int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 12, 12))
	for i := range img.Pix {
		img.Pix[i] = uint8(shade*37+i) | uint8(i%4/3*255)
	}
	var data bytes.Buffer
	_ = png.Encode(&data, img)
	return data.Bytes()
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	file := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

// newProject makes a folder in which the nth name holds picture(n).
func newProject(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for i, name := range names {
		write(t, dir, name, picture(i))
	}
	return dir
}

// artist uses the whole window by what it says.
type artist struct {
	*window
	t   *testing.T
	dir string
	ui  viewtest.Loop
	// picked is what the system's dialog answers, a path to a line, and browsed what the browser was given.
	picked, browsed string
}

func launch(t *testing.T, dir string) *artist { return launchIn(t, test.NewTempApp(t), dir) }

func launchIn(t *testing.T, app fyne.App, dir string) *artist {
	a := &artist{t: t, dir: dir}
	a.window = newWindow(app, system{
		do: a.ui.Do, projects: t.TempDir(),
		pick: func(context.Context, picker.Kind, string) ([]string, error) {
			return strings.Split(a.picked, "\n"), nil
		},
		browse: func(u *url.URL) error { a.browsed = u.String(); return nil },
	})
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("in sight:\n%s", viewtest.Words(a.top()))
		}
		a.closeHost()
		a.closing.Wait()
	})
	a.resume(dir)
	a.until("the project to open", func() bool { return !a.opening })
	a.settle()
	return a
}

func (a *artist) until(what string, ok func() bool) {
	a.t.Helper()
	a.ui.Until(a.t, what, ok)
}

func (a *artist) settle() {
	a.t.Helper()
	a.until("the build", func() bool {
		return a.host == nil || a.host.state.Activity == workspace.Idle && a.host.ws.State().Activity == workspace.Idle &&
			!a.host.state.Checking && a.host.state.Result == a.host.ws.State().Result && a.host.state.Outlook == a.host.ws.State().Outlook
	})
}

// top is the dialog, if there is one.
func (a *artist) top() fyne.CanvasObject {
	if a.inDialog() {
		return a.Canvas().Overlays().Top()
	}
	return a.Content()
}

func (a *artist) see(text string) {
	a.t.Helper()
	a.until(text, func() bool { return strings.Contains(viewtest.Words(a.top()), text) })
}

func (a *artist) tap(labels ...string) {
	a.t.Helper()
	for _, label := range labels {
		a.until("a way to "+label, func() bool { return viewtest.Control(a.top(), label) != nil })
		viewtest.Tap(a.t, a.top(), label)
	}
}

type field interface {
	fyne.Focusable
	SetText(string)
	SelectedText() string
}

// fill types in the fields in sight, in order.
func (a *artist) fill(texts ...string) {
	for i, text := range texts {
		viewtest.All[field](a.top())[i].SetText(text)
	}
}

func (a *artist) press(key fyne.KeyName) {
	if keyable, ok := a.Canvas().Focused().(desktop.Keyable); ok {
		keyable.KeyDown(&fyne.KeyEvent{Name: key})
	}
	if focused := a.Canvas().Focused(); focused != nil {
		focused.TypedKey(&fyne.KeyEvent{Name: key})
	} else {
		a.typedKey(&fyne.KeyEvent{Name: key})
	}
}

func (a *artist) menu(label string) {
	a.t.Helper()
	for _, menu := range a.MainMenu().Items {
		for _, item := range menu.Items {
			if item.Label == label && !item.Disabled {
				item.Action()
				return
			}
		}
	}
	a.t.Fatalf("no menu has %q", label)
}

// drop lets files go on the first text that says label or, given "", at the
// origin, which is all that Wayland reports.
func (a *artist) drop(label string, paths ...string) {
	var at fyne.Position
	for _, text := range viewtest.All[*kit.Text](a.Content()) {
		if label != "" && text.Text == label && at.IsZero() {
			at = a.app.Driver().AbsolutePositionForObject(text).AddXY(2, 2)
		}
	}
	var uris []fyne.URI
	for _, path := range paths {
		uris = append(uris, storage.NewFileURI(path))
	}
	a.dropped(at, uris)
}

func (a *artist) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(a.dir, name))
	return string(data)
}

func (a *artist) wantPicture(name string, shade int) {
	a.t.Helper()
	if a.read(name) != string(picture(shade)) {
		a.t.Errorf("%s is not picture %d", name, shade)
	}
}

// save paints over a file, and waits for the window to notice.
func (a *artist) save(name string, shade int) {
	write(a.t, a.dir, name, picture(shade))
	a.menu("Refresh")
	a.settle()
}
