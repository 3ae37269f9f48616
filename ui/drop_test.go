package ui

import (
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/project"
)

func TestADropThatMissesAsks(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.drop("", write(t, t.TempDir(), "new.png", picture(5)))
	a.see("Where does this belong?")
	a.press(fyne.KeyEscape)
	if a.inDialog() {
		t.Error("Escape left the dialog open")
	}
}

func TestADropDoesNotGoThroughADialog(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.menu("About")
	a.drop("elves", write(t, t.TempDir(), "new.png", picture(5)))
	a.drop("elves", newProject(t, "units/orcs/grunt.png"))
	a.tap("OK")
	a.see("Nothing was added. Answer or close the dialog")
	a.drop("elves", write(t, t.TempDir(), "later.png", picture(6)))
	a.see("Added later.png")
	if a.read("units/elves/new.png")+a.read("units/orcs/grunt.png") != "" {
		t.Error("a drop went through")
	}
}

func TestADroppedProjectIsOpenedOrBroughtInAsAsked(t *testing.T) {
	const grunt = "units/orcs/grunt.png"
	a, other := launch(t, newProject(t, archer)), newProject(t, grunt)
	write(t, other, project.SettingsFile, nil)
	a.drop("elves", other)
	a.see("is another project")
	a.tap("Cancel")
	if a.read(grunt) != "" {
		t.Fatal("it was merged unasked")
	}
	a.drop("elves", other)
	a.tap("Bring its art in")
	a.see("Added grunt.png to units/orcs.")
	a.drop("", other)
	a.tap("Open it")
	a.until("the other project", func() bool { return filepath.Base(a.host.ws.Dir()) == filepath.Base(other) })
}

func TestTheQuestionNamesEveryDestination(t *testing.T) {
	a, from := launch(t, newProject(t, archer)), newProject(t, "orcs/a.png", "orcs/b.png", "trolls/a.png", "icons/runes/a.png")
	a.drop("", from+"/orcs", from+"/trolls", from+"/icons")
	a.see("Copies to 3 folders")
	a.see("icons/runes · 1 file\nunits/orcs · 2 files\nunits/trolls · 1 file")
}
