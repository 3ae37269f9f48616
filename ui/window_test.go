package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/picker"
)

func TestFromFirstLaunchToPublishedArt(t *testing.T) {
	a := launch(t, "")
	a.tap("New project", "Create")
	a.see("Nothing here yet")
	a.dir = filepath.Join(a.projects, "My game")
	a.drop("New faction", write(t, t.TempDir(), "archer.png", picture(1)))
	a.see("Where does this belong?")
	a.fill("elves")
	a.see("Copies to units/elves")
	a.tap("Add")
	a.see("Added archer.png to units/elves.")
	a.see("1 change to publish")
	a.menu("Publish")
	a.see("Release 1 is live")
	a.see("Everything is published")
	a.see("Download size")
	if !strings.Contains(a.read("published/manifest.json"), "units/elves") {
		t.Error("the manifest lacks the group")
	}
}

func TestStartOpensAFolderThatIsDroppedOrPicked(t *testing.T) {
	a, dir := launch(t, ""), newProject(t, archer)
	a.drop("", filepath.Join(dir, archer))
	a.see("Drop one folder of art here")
	a.tap("OK")
	a.drop("", dir)
	a.see("elves")
	a.menu("Close Project")
	a.see("Recent projects")
	a.picked = newProject(t, "icons/runes/a.png", "units/orcs/a.png")
	a.tap("Open a folder…")
	a.see("orcs")
}

func TestFynesDialogStandsInForTheSystems(t *testing.T) {
	a := launch(t, "")
	a.pick = func(context.Context, picker.Kind, string) ([]string, error) { return nil, errors.New("no GTK") }
	a.tap("Open a folder…")
	a.tap("Cancel")
}

func TestSizeAndProjectAreRemembered(t *testing.T) {
	dir := newProject(t, archer)
	a := launch(t, dir)
	a.Resize(fyne.NewSize(1400, 900))
	a.quit()
	a.closing.Wait()
	b := launchIn(t, a.app, "")
	b.see("elves")
	if b.Canvas().Size() != fyne.NewSize(1400, 900) {
		t.Errorf("the size is %v", b.Canvas().Size())
	}
	b.quit()
	b.closing.Wait()
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	c := launchIn(t, a.app, "")
	c.see("There is no folder of that name.")
	c.tap("OK")
	if strings.Contains(viewtest.Words(c.top()), "Recent projects") {
		t.Error("a folder that is gone is still offered")
	}
}

func TestADropOnAZoneIsCopiedAndCanBeUndone(t *testing.T) {
	a := launch(t, newProject(t, archer, "units/orcs/grunt.png"))
	a.drop("orcs", write(t, t.TempDir(), "chief.png", picture(5)))
	a.see("Added chief.png to units/orcs.")
	a.wantPicture("units/orcs/chief.png", 5)
	a.menu("Undo adding 1 file")
	a.see("Undid adding 1 file.")
	if a.read("units/orcs/chief.png") != "" {
		t.Error("the file is still there")
	}
}

func TestAClashAsks(t *testing.T) {
	a, from := launch(t, newProject(t, archer, scout)), newProject(t, "x.png", "y.png", "archer.png", "scout.png")
	a.drop("elves", from+"/archer.png", from+"/scout.png")
	a.see("archer.png is already there")
	a.tap("Replace")
	a.see("scout.png is already there")
	a.tap("Keep both")
	a.see("Added 2 files to units/elves.")
	a.wantPicture(archer, 2)
	a.wantPicture(scout, 1)
	a.wantPicture("units/elves/scout (copy 2).png", 3)
}

func TestBrowseSearchAddAndRemove(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.menu("Find")
	a.fill("SCO")
	a.see("1 file found")
	a.press(fyne.KeyEscape)
	a.tap("elves", "scout")
	a.see("12 × 12 px")
	a.press(fyne.KeyDelete)
	a.see("Removed scout.png.")
	if a.read(scout) != "" {
		t.Error("it is still there")
	}
	a.tap("Undo")
	a.see("Undid removing")
	a.wantPicture(scout, 1)
	a.picked = write(t, t.TempDir(), "mage.png", picture(4))
	a.menu("Add Files…")
	a.see("Added mage.png to units/elves.")
}

func TestAProblemLeadsToItsFile(t *testing.T) {
	dir := newProject(t, archer)
	write(t, dir, scout, []byte("not a picture"))
	a := launch(t, dir)
	a.see("Cannot publish")
	a.tap("1 problem")
	a.see(scout)
	a.tap("Show in Library")
	if a.host.current != view.Library {
		t.Errorf("it led to %s", a.host.current)
	}
	a.see("Remove")
	a.save(scout, 1)
	a.see("No problems")
}

func TestSettingsAreSavedWithTheirCommentsOrRefused(t *testing.T) {
	dir := newProject(t, archer)
	write(t, dir, project.SettingsFile, []byte("# Ask first.\neffort = \"normal\" # for CI\n"))
	a := launch(t, dir)
	a.tap("Settings", "Fast")
	a.see("Effort: Fast.")
	a.tap("Add rule")
	a.fill("units/elves")
	a.tap("Add")
	a.see("Added a rule")
	if got := a.read(project.SettingsFile); !strings.HasPrefix(got, "# Ask first.\neffort = \"fast\" # for CI\n") || !strings.Contains(got, "lossless = true") {
		t.Errorf("the file is:\n%s", got)
	}
	limit := viewtest.All[field](a.top())[0]
	a.Canvas().Focus(limit)
	limit.SetText("-5")
	a.press(fyne.KeyReturn)
	a.see("That was not saved")
	if strings.Contains(a.read(project.SettingsFile), "-5") {
		t.Error("it was saved")
	}
	a.tap("OK", "Delete")
	a.see("A rule treats")
	const singleSprites = 3 // After the two GPU formats and the sheets' sides.
	viewtest.All[*kit.Check](a.top())[singleSprites].SetChecked(false)
	a.until("the change", func() bool { return !a.host.state.Project.Settings.Pack.SingleSprites })
}

func TestPlayOpensTheBrowserOnLoopback(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.tap("Play in browser")
	a.see("A mock match is at")
	if !strings.HasPrefix(a.browsed, "http://127.0.0.1:") {
		t.Errorf("the browser was given %q", a.browsed)
	}
}
