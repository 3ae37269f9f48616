package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/project"
)

func TestUndoNamesItsStepAndRedoRepeatsIt(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.host.Edit("archer.png is kept exact. It shows in Compare.", project.SetRule(archer, "lossless", true))
	a.see("archer.png is kept exact.")
	a.menu("Undo “archer.png is kept exact”")
	a.see("Undid “archer.png is kept exact”.")
	if strings.Contains(a.read(project.SettingsFile), archer) {
		t.Error("the rule is still there")
	}
	a.menu("Redo “archer.png is kept exact”")
	a.see("Redid “archer.png is kept exact”.")
	if !strings.Contains(a.read(project.SettingsFile), archer) {
		t.Error("the rule is not back")
	}
}

func TestUndoAsksBeforeItReachesPastAPublish(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.host.Edit("Kept exact.", project.SetRule(archer, "lossless", true))
	a.see("Kept exact.")
	a.publish("Release 1 is live")
	a.menu("Undo “Kept exact”")
	a.see("Undo past a publish?")
	a.press(fyne.KeyEscape)
	if !strings.Contains(a.read(project.SettingsFile), archer) {
		t.Error("the rule went without a yes")
	}
	a.menu("Undo “Kept exact”")
	a.tap("Undo anyway")
	a.see("Undid “Kept exact”.")
}

func TestAddTakesSeveralFilesAsOneStep(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.tap("elves")
	dir := t.TempDir()
	a.picked = write(t, dir, "mage.png", picture(4)) + "\n" + write(t, dir, "bard.png", picture(5))
	a.menu("Add Files…")
	a.see("Added 2 files")
	a.wantPicture("units/elves/mage.png", 4)
	a.wantPicture("units/elves/bard.png", 5)
	a.menu("Undo adding 2 files")
	a.see("Undid adding 2 files.")
}
