package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/source/sourcetest"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
)

const orcStill = "animations/orcs/grunt/still.png"

// details opens a file in the Library, once a build has seen it.
func (a *artist) details(file string) {
	a.t.Helper()
	a.until("the file", func() bool { return a.host.state.Library.Has(file) })
	a.settle()
	a.host.Show(view.Library, file)
}

func TestADroppedSheetPlaysWhileItsGridIsCorrected(t *testing.T) {
	a, from := launch(t, newProject(t, orcStill)), t.TempDir()
	sheets := []string{write(t, from, "knight_walk_n.png", sourcetest.Sheet(4, 2)), write(t, from, "knight_walk_s.png", sourcetest.Sheet(4, 2))}
	a.drop("orcs", sheets...)
	a.see("Frames of knight_walk_n.png")
	a.press(fyne.KeyEscape)
	if a.read("animations/orcs/knight/knight_walk_n.png") != "" {
		t.Error("a cancelled drop was copied")
	}
	a.drop("orcs", sheets...)
	a.see("8 frames of 24 × 24 px")
	a.see("3 / 8")
	a.fill("5")
	a.see("does not divide into 5 columns")
	if viewtest.Control(a.top(), "Add") != nil {
		t.Error("a wrong grid can be added")
	}
	a.fill("4", "2", "7", "12")
	a.tap("Add")
	a.see("Added 2 files to animations/orcs.")
	a.details("animations/orcs/knight/knight_walk_s.png")
	a.tap("Play")
	a.see("knight · walk")
	a.see("12 fps")
	a.see("2 / 7")
	const sidecar = "animations/orcs/knight/knight_walk_s.png.toml"
	before := a.read(sidecar)
	a.menu("Undo adding 2 files")
	a.see("Undid")
	if after := a.read(sidecar); !strings.Contains(before, "fps = 12") || after != "" {
		t.Errorf("the sidecar was %q, and is %q", before, after)
	}
}

func TestASheetElsewhereIsCutOnlyIfTheArtistSays(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.drop("elves", write(t, t.TempDir(), "coin.png", sourcetest.Sheet(4, 1)))
	a.see("Is coin.png a sheet of frames?")
	a.tap("Keep it whole")
	a.details("units/elves/coin.png")
	a.see("96 × 24 px")
	a.tap("Frames…", "Save")
	a.see("coin.png is cut into 4 frames.")
	a.see("24 × 24 px")
	a.tap("Frames…", "Keep it whole")
	a.see("96 × 24 px")
}

func TestAWorkingFileIsOneFileWithItsClips(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.drop("elves", write(t, t.TempDir(), "hero.aseprite", sourcetest.Aseprite()))
	a.details("units/elves/hero.aseprite")
	a.see("walk\n4 frames\ndie\n2 frames")
	a.tap("Play")
	a.see("20 fps")
	a.tap("die")
	a.see("20 fps, once")
	a.until("it to stop", func() bool { return viewtest.Control(a.top(), "Play") != nil })
	a.see("2 / 2")
	a.tap("Check every crop")
	a.see("Every crop matches its source: 7 checked.")
	a.host.Show(view.Compare, "units/elves/hero/die_2")
	a.see("units/elves/hero/die_2 · score")
}

func TestProblemsOfferWorkingFilesAndAGrid(t *testing.T) {
	dir := newProject(t)
	write(t, dir, "animations/orcs/grunt/walk.ora", sourcetest.OpenRaster(sourcetest.Sheet(4, 1)))
	a := launch(t, dir)
	a.host.Show(view.Problems, "")
	a.tap("Publish working files", "Set its frames…", "Save")
	a.see("walk.ora is cut into 4 frames.")
	a.see("No problems")
	if got := a.read("animations/orcs/grunt/walk.ora.toml"); !strings.Contains(got, "grid = {columns = 4, rows = 1, frames = 4}") {
		t.Errorf("the sidecar is:\n%s", got)
	}
}

func TestNumberedVariantsStopBeingAnAnimationInOneClick(t *testing.T) {
	a := launch(t, newProject(t, "terrain/grass_1.png", "terrain/grass_2.png", "terrain/grass_sway_1.png", "terrain/grass_sway_2.png"))
	a.host.Show(view.Sheets, "terrain/grass")
	a.see("2 animations")
	a.tap("These are variants, not an animation")
	a.see("The 2 pictures of grass are variants.")
	a.see("1 animation\n")
	a.see("grass_sway")
}
