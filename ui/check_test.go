package ui

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source/sourcetest"
	"spritekiln/ui/internal/view"
)

func TestASlipCanBeSeenDismissedAndMended(t *testing.T) {
	dir := newProject(t, scout)
	strayed := image.NewNRGBA(image.Rect(0, 0, 900, 900))
	strayed.SetNRGBA(450, 450, color.NRGBA{A: 255})
	strayed.SetNRGBA(3, 4, color.NRGBA{A: 2})
	write(t, dir, longSprite, sourcetest.PNG(strayed))
	a := small(t, dir)
	a.show(view.Problems, "")
	a.see("1 faint stray pixel at (3, 4)")
	a.inspect("a slip")
	a.tap("Look…")
	a.see("Each red box")
	a.inspect("the slip's picture")
	a.press(fyne.KeyEscape)
	a.tap("Dismiss")
	a.see("Nothing is wrong")
	a.tap("Undo")
	a.see("1 faint stray pixel")

	write(t, dir, archer, sourcetest.Sheet(4, 1))
	a.host.Edit("Cut.", project.SetSidecar(archer, "grid", project.Grid{Columns: 1, Rows: 4, Frames: 4}))
	a.see("it is drawn in 4 columns and 1 row")
	a.inspect("a swapped grid")
	a.tap("Correct the grid")
	a.until("the grid's row to go", func() bool { return len(a.host.state.Problems) == 1 })
	if sidecar := a.read(archer + ".toml"); !strings.Contains(sidecar, "columns = 4, rows = 1") {
		t.Errorf("its sidecar says %s", sidecar)
	}
}

func TestABrokenLimitIsARowThatStopsNoPublish(t *testing.T) {
	dir := newProject(t, archer)
	write(t, dir, project.SettingsFile, []byte("effort = \"fast\"\n[[limits]]\nname = \"Tiny\"\nmemory_mb = 0.001\n"))
	a := small(t, dir)
	a.show(view.Problems, "")
	a.see(`The limit "Tiny" is broken`)
	a.menu("Publish")
	a.see("Release 1 is live")
}
