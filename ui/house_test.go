package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view/viewtest"
)

const grunt = "units/orcs/grunt.png"

// placeOf returns where the last text that says label is in the window.
func (a *artist) placeOf(label string) (at fyne.Position) {
	a.t.Helper()
	a.see(label)
	for _, text := range viewtest.All[*kit.Text](a.Content()) {
		if text.Text == label {
			at = a.app.Driver().AbsolutePositionForObject(text).AddXY(2, 2)
		}
	}
	return at
}

// carry drags the tile or zone that says label to another label, and does not let go.
func (a *artist) carry(label, to string) fyne.Draggable {
	a.t.Helper()
	a.see(label)
	held := viewtest.Control(a.Content(), label).(fyne.Draggable)
	held.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: a.placeOf(label)}, Dragged: fyne.NewDelta(20, 0)})
	held.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: a.placeOf(to)}})
	return held
}

// choose right-clicks a tile or a zone, and goes down its menu.
func (a *artist) choose(label string, entries ...string) {
	a.t.Helper()
	a.see(label)
	test.TapSecondary(viewtest.Control(a.Content(), label).(fyne.SecondaryTappable))
	for _, entry := range entries {
		var item desktop.Hoverable
		for _, o := range viewtest.All[desktop.Hoverable](a.top()) {
			if slices.ContainsFunc(viewtest.All[*canvas.Text](o.(fyne.CanvasObject)), func(t *canvas.Text) bool { return t.Text == entry }) {
				item = o
			}
		}
		if item == nil {
			a.t.Fatalf("the menu has no %q", entry)
		}
		item.MouseIn(&desktop.MouseEvent{})
		test.Tap(item.(fyne.Tappable))
	}
}

func (a *artist) submit(text string) {
	a.fill(text)
	a.press(fyne.KeyReturn)
}

func TestAFactionIsRenamedUndoneRedoneAndPublished(t *testing.T) {
	a := launch(t, newProject(t, archer, scout, "portraits/elves/queen.png", grunt))
	a.menu("Publish")
	a.see("Release 1 is live")
	a.menu("Library")
	a.press(fyne.KeyRight)
	a.press(fyne.KeyF2)
	a.see("It is renamed in units, portraits")
	a.submit("orcs")
	a.see("There is already a faction of that name.")
	a.submit("fae")
	a.see("Renamed the faction elves to fae.")
	a.menu("Undo renaming the faction elves to fae")
	a.see("Undid renaming")
	a.wantPicture(archer, 0)
	a.menu("Redo renaming the faction elves to fae")
	a.see("Redid renaming")
	a.wantPicture("portraits/fae/queen.png", 2)
	a.settle()
	a.menu("Publish")
	a.see("units/elves → units/fae")
	a.see("The game's code must use the new names")
	a.tap("Rename and publish")
	a.see("Release 2 is live")
	if manifest := a.read("published/manifest.json"); strings.Contains(manifest, "elves") || !strings.Contains(manifest, "units/fae") {
		t.Errorf("the manifest is %s", manifest)
	}
}

func TestArrowsSelectAndF2Renames(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.press(fyne.KeyDown)
	a.press(fyne.KeyReturn)
	a.press(fyne.KeyRight)
	a.see("archer.png")
	a.press(fyne.KeyRight)
	a.see("scout.png")
	a.press(fyne.KeyF2)
	a.submit("Archer")
	a.see("That name is taken.")
	a.submit("ranger.png")
	a.see("Renamed scout.png to ranger.png.")
	a.wantPicture("units/elves/ranger.png", 1)
	a.settle()
	a.press(fyne.KeyDelete)
	a.see("Removed ranger.png.")
}

func TestTheMenuRenamesAnAnimationAndMovesAUnit(t *testing.T) {
	const knight = "animations/elves/knight/"
	a := launch(t, newProject(t, knight+"knight_walk_1.png", knight+"knight_walk_2.png", knight+"idle_1.png", knight+"idle_2.png"))
	a.host.Show("Library", knight+"idle_1.png")
	a.choose("knight/idle_1", "The animation idle", "Rename…")
	a.submit("rest")
	a.see("knight/rest_2")
	a.choose("knight/rest_2", "The unit knight", "Rename…")
	a.submit("paladin")
	a.see("paladin/paladin_walk_2")
	a.choose("paladin/rest_1", "Move To…")
	a.submit("animations/orcs")
	a.see("Moved paladin to animations/orcs.")
	a.wantPicture("animations/orcs/paladin/rest_2.png", 3)
}

func TestCutAndPasteMovesManyFiles(t *testing.T) {
	a := launch(t, newProject(t, archer, scout, grunt))
	a.tap("elves")
	a.menu("Select All")
	a.menu("Cut")
	a.wantPicture(archer, 0)
	a.press(fyne.KeyEscape)
	a.tap("orcs")
	a.menu("Paste")
	a.see("Moved 2 items to units/orcs.")
	a.see("2 files selected")
	a.wantPicture("units/orcs/scout.png", 1)
}

func TestADragShowsItsTargetAndCanBeCancelled(t *testing.T) {
	a := launch(t, newProject(t, archer, scout, grunt))
	a.tap("elves")
	held := a.carry("scout", "units / orcs")
	a.see("Move scout.png to units/orcs")
	a.press(fyne.KeyEscape)
	held.DragEnd()
	a.carry("archer", "units / orcs").DragEnd()
	a.see("Moved archer.png to units/orcs.")
	a.wantPicture(scout, 1)
	a.press(fyne.KeyEscape)
	a.settle()
	a.carry("orcs", "elves").DragEnd()
	a.see("Moved units/orcs to units/elves.")
	a.wantPicture("units/elves/grunt.png", 2)
	if _, err := os.Stat(filepath.Join(a.dir, "units/orcs")); err == nil {
		t.Error("the emptied zone is still there")
	}
}

func TestAMoveOntoATakenNameIsRefused(t *testing.T) {
	a := launch(t, newProject(t, archer, scout, "units/orcs/scout.png"))
	a.carry("elves", "orcs").DragEnd()
	a.see("there is already a units/orcs/scout.png")
	a.wantPicture(archer, 0)
	a.wantPicture("units/orcs/scout.png", 2)
}

func TestAFactionIsRemovedAfterAYes(t *testing.T) {
	a := launch(t, newProject(t, archer, "buildings/elves/hut.png", grunt))
	a.choose("elves", "The faction elves", "Remove")
	a.see("That moves 2 files to the project's trash.")
	a.tap("Remove")
	a.see("Removed the faction elves.")
	if a.read(archer)+a.read("buildings/elves/hut.png") != "" {
		t.Error("some of it is still there")
	}
}

func TestARenameInTheFileManagerIsOffered(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.menu("Publish")
	a.see("Release 1 is live")
	a.menu("Library")
	rename := func(from, to string) {
		if err := os.Rename(filepath.Join(a.dir, from), filepath.Join(a.dir, "units/elves", to+".png")); err != nil {
			t.Fatal(err)
		}
		a.menu("Refresh")
		a.see(from + " seems to have become")
		a.settle()
	}
	rename(archer, "ranger")
	a.tap("Make it a rename")
	a.see("Renamed archer.png to ranger.png.")
	rename(scout, "spy")
	a.menu("Publish")
	a.see("renamed outside Spritekiln")
	a.tap("Make it a rename", "Rename and publish")
	a.see("Release 2 is live")
	a.settle()
	if items := a.host.state.Library.Zone("units/elves").Items; len(items) != 2 {
		t.Errorf("the release has %v", items)
	}
}
