package ui

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"runtime"
	"strings"
	"testing"
	"weak"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

const (
	ranger = "units/elves/ranger.png"
	walker = "animations/elves/scout/walk_e_20.png"
)

func TestADraggedPivotIsOneStepOfUndoAndIsPublished(t *testing.T) {
	a := editing(t, ranger)
	a.see("No pivot yet")
	a.drag(24, 24, 12, 36)
	a.see("Moved the pivot of ranger to 12, 36.")
	a.menu("Undo “Moved the pivot of ranger to 12, 36”")
	a.see("No pivot yet")
	if a.read(ranger+".toml") != "" || a.host.ws.State().Undo != nil {
		t.Error("one Undo did not take back all of the drag")
	}
	a.tap("Redo")
	a.wantField("Y", "36")
	_, frames := a.released("units/elves")
	wantAnchor(t, "the ranger", frames["units/elves/ranger"].Anchor, 0.25, 0.75)
}

func TestEscapeGivesUpADragAndThenGoesBack(t *testing.T) {
	a := editing(t, ranger)
	pull(a.stage(0), 24, 24, 12, 36)
	a.wantField("X", "12")
	a.press(fyne.KeyEscape)
	a.stage(0).DragEnd()
	a.see("No pivot yet")
	a.press(fyne.KeyEscape)
	if a.host.current != view.Library || a.read(ranger+".toml") != "" {
		t.Errorf("%s is in sight, and the sidecar says %q", a.host.current, a.read(ranger+".toml"))
	}
}

func TestLeavingTheEditorLetsItsPixelsGo(t *testing.T) {
	a := editing(t, walker)
	a.tap("Animation")
	sheet := weak.Make(&a.stage(1).Scene().Picture.Pix[0])
	a.tap("Library")
	a.until("the sheet to be collected", func() bool {
		runtime.GC()
		return sheet.Value() == nil
	})
}

func TestAGridMakesAnAnimationOfAStillPicture(t *testing.T) {
	a := editing(t, "units/elves/ranger")
	a.tap("Animation")
	a.enter("Columns", "2")
	a.see("2 frames in")
	a.see("24 × 48 px")
	a.tap("Undo")
	a.see("If this picture is a sheet of frames")
}

func TestTheEditorFollowsFilesThatChangeOutsideIt(t *testing.T) {
	a := editing(t, ranger)
	write(t, a.dir, ranger+".toml", []byte("anchor = [0.5, 1]\n"))
	a.wantField("Y", "48")
	a.save(ranger, 1)
	a.wantField("Y", "12")
	a.until("the new picture", func() bool { return a.stage(0).Scene().Picture.Rect.Dx() == 12 })
}

func TestAnAnimationGetsItsFeetAndOneFrameIsNudged(t *testing.T) {
	a := editing(t, "units/elves/run_2.png")
	a.tap("Feet")
	a.see("Set the pivot of run to Feet.")
	a.applyTo("This frame only")
	a.goToFrame("3 / 3")
	a.Canvas().Focus(a.stage(0))
	a.press(fyne.KeyRight)
	a.press(fyne.KeyRight)
	a.stage(0).KeyUp(&fyne.KeyEvent{Name: fyne.KeyRight})
	a.see("Moved the pivot of frame 3 of run to 16, 30.")
	canvas := a.stage(0).Scene().Canvas
	if len(canvas.Ghosts) != 2 || canvas.Ghosts[0].At != canvas.Place.Min.Add(image.Pt(2, 0)) {
		t.Errorf("the onion skin is not lined up by the pivots: %+v", canvas)
	}
	a.tap("Animation", "Play once")
	a.enter("Frames a second", "24")
	a.see("Set run to 24 frames a second.")
	index, frames := a.released("units/elves")
	wantAnchor(t, "frame 2", frames["units/elves/run_2"].Anchor, 14./32, 30./32)
	wantAnchor(t, "frame 3", frames["units/elves/run_3"].Anchor, 16./32, 30./32)
	if timing := index.Timing["units/elves/run"]; timing.FPS != 24 || timing.Loop == nil || *timing.Loop {
		t.Errorf("the timing is %+v", timing)
	}
}

func TestADragKeepsFramesLinedUpAndAButtonMakesThemAlike(t *testing.T) {
	p := viewertest.New(t)
	p.Edit(project.SetRule("units/elves", "anchor", [2]float64{0.5, 0.5}), project.SetRule("units/elves/run_3.png", "anchor", [2]float64{0.25, 0.5}))
	a := launch(t, p.Dir)
	a.edit("units/elves/run_1.png")
	a.goToFrame("1 / 3")
	a.drag(16, 16, 16, 32)
	a.goToFrame("3 / 3")
	a.wantField("X", "8")
	a.wantField("Y", "32")
	a.tap("Give them all this pivot")
	a.goToFrame("1 / 3")
	a.wantField("X", "8")
	a.tap("Remove the pivot")
	a.wantField("X", "16")
	a.tap("Remove the pivot")
	a.see("That is set by a rule")
	a.wantField("X", "16")
}

func TestWhatIsTypedGoesToThePictureThatWasInSight(t *testing.T) {
	a := editing(t, ranger, "units/orcs/grunt.png")
	a.applyTo("This picture")
	field := labelled[*kit.Entry](a, "X")
	a.Canvas().Focus(field)
	field.TypedRune('6')
	a.press(fyne.KeyPageDown)
	a.see("Moved the pivot of ranger to 6, 24.")
	a.see("No pivot yet")
	a.Canvas().Focus(field)
	a.menu("Undo “Moved the pivot of ranger to 6, 24”")
	a.see("Undid")
}

func TestANumberThatIsStillBeingTypedIsPublished(t *testing.T) {
	a := editing(t, ranger)
	field := labelled[*kit.Entry](a, "X")
	a.Canvas().Focus(field)
	field.TypedRune('6')
	_, frames := a.released("units/elves")
	wantAnchor(t, "the ranger", frames["units/elves/ranger"].Anchor, 0.125, 0.5)
}

func TestTheLibraryOpensItsSelection(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.tap("elves", "scout")
	a.menu("Select All")
	a.press(fyne.KeyReturn)
	a.see("All 2 selected files")
	a.press(fyne.KeyEscape)
	a.see("2 files selected")
}

func TestManySpritesAreEditedAtOnce(t *testing.T) {
	a := editing(t, ranger, "units/elves/run_1.png")
	a.tap("Bottom")
	a.see("Set the pivot of 2 files to Bottom.")
	_, frames := a.released("units/elves")
	wantAnchor(t, "the ranger", frames["units/elves/ranger"].Anchor, 0.5, 1)
	wantAnchor(t, "frame 1", frames["units/elves/run_1"].Anchor, 0.5, 1)
	if frames["units/elves/run_2"].Anchor != nil || frames["units/elves/twin"].Anchor != nil {
		t.Error("art that was not selected has a pivot")
	}
}

func TestAUnitGetsAPivotAFootprintAndAGrid(t *testing.T) {
	a := editing(t, walker)
	a.enter("Y", "30")
	a.see("Moved the pivot of scout to 20, 30.")
	a.tap("Animation")
	a.enter("Tiles across, for the whole unit", "2")
	a.enter("Columns", "7")
	a.see("does not divide into 7 columns")
	a.wantField("Columns", "4")
	a.enter("Frames", "3")
	a.see("3 frames in 0.06 s")
	index, _ := a.released("animations/elves")
	unit := index.Units["elves/scout"]
	if unit.Tiles != 2 || unit.Animations["idle"].Frames != 4 {
		t.Errorf("the unit is %+v", unit)
	}
	wantAnchor(t, "the still", unit.Still.Anchor, 0.5, 0.75)
	for _, sheet := range unit.Animations["walk"].Sheets {
		wantAnchor(t, sheet.Path, sheet.Anchor, 0.5, 0.75)
		if sheet.Frames != 3 {
			t.Errorf("%s has %d frames", sheet.Path, sheet.Frames)
		}
	}
}

func TestNineSliceGuidesAndTheirPreview(t *testing.T) {
	a := editing(t, ranger)
	a.tap("Nine-slice")
	a.drag(12, 24, 5, 24)
	a.drag(24, 36, 24, 41)
	a.enter("Right", "9")
	a.see("Set the right border of ranger to 9 px.")
	stretched := a.stage(1)
	was := stretched.Scene().Canvas.Place.Size()
	pull(stretched, was.X, was.Y, was.X+10, was.Y-20)
	stretched.DragEnd()
	got := stretched.Scene().Canvas
	if off := got.Place.Size().Sub(was.Add(image.Pt(10, -20))); !off.In(image.Rect(-1, -1, 2, 2)) || got.Borders != [4]int{5, 12, 9, 7} {
		t.Errorf("the preview went from %v to %+v", was, got)
	}
	_, frames := a.released("units/elves")
	if b := frames["units/elves/ranger"].Borders; b == nil || *b != (format.Borders{Left: 5, Top: 12, Right: 9, Bottom: 7}) {
		t.Errorf("the borders are %+v", b)
	}
}

func TestPointsAndBoxes(t *testing.T) {
	a := editing(t, ranger)
	a.tap("Points and boxes", "Add a box")
	a.enter("Name", "hit box")
	a.see("cannot name a point or a box")
	a.enter("Name", "hit")
	a.drag(36, 36, 40, 44)
	a.drag(20, 20, 18, 21)
	a.tap("Add a point")
	a.enter("Name", "muzzle")
	a.until("a double-click", func() bool {
		a.stage(0).Tapped(&fyne.PointEvent{Position: over(a.stage(0), 45, 3)})
		return labelled[*kit.Entry](a, "X").Text == "45"
	})
	a.tap("Add a point")
	a.enter("Name", "muzzle")
	a.see("There is a point called muzzle already.")
	a.press(fyne.KeyDelete)
	a.see("Deleted the point point of ranger.")
	_, frames := a.released("units/elves")
	got := frames["units/elves/ranger"]
	if !maps.Equal(got.Points, map[string]format.Spot{"muzzle": {X: 45, Y: 3}}) || !maps.Equal(got.Boxes, map[string]format.Box{"hit": {X: 10, Y: 13, W: 28, H: 32}}) {
		t.Errorf("it has %+v", got.Marks)
	}
}

func TestSizeShowsWhatEachChoiceCosts(t *testing.T) {
	dir := t.TempDir()
	var painting bytes.Buffer
	_ = png.Encode(&painting, viewertest.Blob(100, 50, image.Rect(0, 0, 100, 50), 1))
	write(t, dir, poster, painting.Bytes())
	a := launch(t, dir)
	a.edit(poster)
	a.tap("Size")
	a.see("This picture\n20 KB")
	a.see("50%\n−15 KB\n−")
	a.see("Exact\nsame\n+")
	a.tap("50%")
	a.see("This picture\n5.0 KB")
	a.see("100%\n+15 KB")
	a.see("100 × 50 px")
}

func TestADoubleClickOpensTheEditorAndOneClickDoesNotWait(t *testing.T) {
	a := launch(t, viewertest.New(t).Dir)
	a.host.Show(view.Sheets, "")
	a.tap("Animations")
	a.see("scout · walk")
	row := viewtest.Control(a.top(), "run")
	row.Tapped(&fyne.PointEvent{})
	if words := viewtest.Words(a.top()); !strings.Contains(words, "These are variants") {
		t.Errorf("the first click did not choose the row:\n%s", words)
	}
	// A loaded machine may be too slow for a pair.
	a.until("a double-click", func() bool {
		row.Tapped(&fyne.PointEvent{})
		return a.host.current == view.Editor
	})
	a.see("This animation (3 frames)")
	a.tap("Sheets")
	a.see("These are variants")
	a.press(fyne.KeyReturn)
	a.see("Feet of each frame")
}

func TestTheEditorFitsTheLeastWindowAndWorksByKeys(t *testing.T) {
	a := crowded(t)
	for _, path := range []string{longSprite, longWalk, "icons/a"} {
		a.edit(path)
		a.tap("Points and boxes", "Add a box")
		a.enter("Name", long[:16])
		for _, tab := range []string{"Pivot", "Nine-slice", "Points and boxes", "Animation", "Size"} {
			a.tap(tab)
			a.inspect(tab + " of " + path[:5])
		}
	}
}
