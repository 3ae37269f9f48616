package ui

import (
	"os"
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

func TestARefusedUndoCanBeTriedAgainOrSkipped(t *testing.T) {
	a := launch(t, newProject(t, archer))
	permit := func(mode os.FileMode) {
		if err := os.Chmod(a.host.ws.Path(project.SettingsFile), mode); err != nil {
			t.Fatal(err)
		}
	}
	a.host.Edit("Faster.", project.Set("export.fps", 20))
	a.see("Faster.")
	a.host.Edit("Kept exact.", project.SetRule(archer, "lossless", true))
	a.see("Kept exact.")
	permit(0o444)
	a.menu("Undo “Kept exact”")
	a.see("It is read-only.")
	a.press(fyne.KeyEscape)
	a.menu("Undo “Kept exact”")
	a.see("Could not undo “Kept exact”")
	permit(0o644)
	a.tap("Try again")
	a.see("Undid “Kept exact”.")
	if strings.Contains(a.read(project.SettingsFile), archer) {
		t.Error("the rule is still there")
	}

	permit(0o444)
	a.menu("Undo “Faster”")
	a.see("Could not undo “Faster”")
	a.tap("Skip this step")
	a.see("Skipped “Faster”.")
	if s := a.host.ws.State(); s.Undo != nil || s.Redo == nil {
		t.Errorf("next to undo is %v, and to redo %v", s.Undo, s.Redo)
	}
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
