package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer"
)

func TestEnterRollsBackButNotWhileItIsStillHeld(t *testing.T) {
	a := launch(t, newProject(t, archer))
	for i, news := range []string{"Release 1 is live", "Release 2 is live"} {
		a.save(archer, i)
		a.menu("Publish")
		a.see(news)
	}
	a.tabTo("Roll back")
	a.press(fyne.KeyReturn)
	a.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if !a.inDialog() {
		t.Fatal("the key's repeat answered the question")
	}
	a.press(fyne.KeyReturn)
	a.see("Rolled back to release 1")
}

func TestEnterTakesNothingAwayUntilTheFocusIsMovedThere(t *testing.T) {
	a, deleted := launch(t, ""), false
	confirm := func() { ask.Confirm(a, "Delete?", "For good.", nil, ask.Danger("Delete", func() { deleted = true })) }
	confirm()
	a.press(fyne.KeyReturn)
	if deleted || a.inDialog() {
		t.Fatal("Enter did not cancel")
	}
	confirm()
	a.press(fyne.KeyRight)
	a.press(fyne.KeyReturn)
	if !deleted {
		t.Error("Right and Enter did not delete")
	}
}

func TestTypingReplacesAFieldAndEnterConfirms(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.show(view.Settings, "")
	a.tabTo("Add device")
	a.press(fyne.KeyReturn)
	a.press(fyne.KeyReturn)
	a.write("Old")
	kit.KeepCursor(a.Canvas())
	a.Canvas().Focused().FocusGained()
	a.write(" pad")
	a.Canvas().FocusNext()
	a.write("20")
	a.press(fyne.KeyReturn)
	a.see("Added Old pad.")
	if got := a.read(project.SettingsFile); !strings.Contains(got, "ceiling_mb = 20\n") {
		t.Errorf("the settings are:\n%s", got)
	}
}

func TestArrowsChooseInListsAndSwitchesAndPanPictures(t *testing.T) {
	a := launch(t, newProject(t, "artwork/a.png", "artwork/b.png", "artwork/c.png"))
	a.show(view.Compare, "")
	a.tabTo("a")
	a.press(fyne.KeyDown)
	a.see("artwork/b.png ·")
	a.press(fyne.KeyEnd)
	a.see("artwork/c.png ·")
	a.tabTo("Colour")
	a.press(fyne.KeyRight)
	a.press(fyne.KeyRight)
	a.see("Boost")

	picture := viewtest.All[*viewer.Viewer](a.top())[0]
	a.until("the picture", func() bool { return picture.Scene().Picture != nil })
	a.Canvas().Focus(picture)
	fitted := picture.Viewport().Settled()
	a.write("+++")
	zoomed := picture.Viewport().Settled()
	a.press(fyne.KeyRight)
	if panned := picture.Viewport().Settled(); zoomed.Zoom <= fitted.Zoom || panned.X <= zoomed.X {
		t.Errorf("the camera went from %v by %v to %v", fitted, zoomed, panned)
	}
}

func TestHelpListsTheMenusShortcuts(t *testing.T) {
	a := launch(t, "")
	a.menu("Keyboard Shortcuts")
	a.see("+P\nPublish")
	a.see("+Z\nUndo")
}
