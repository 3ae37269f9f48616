package workspace_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/pipeline/source/sourcetest"
	"spritekiln/preview"
)

func (s studio) treatment(path string) project.Treatment {
	return s.settle().Project.Settings.Treatment(path)
}

func (s studio) has(path string) bool {
	_, err := os.Stat(s.Path(path))
	return err == nil
}

func writeAtlas(t *testing.T, dir, name string, frames int) string {
	json, page := sourcetest.Atlas(name+".png", frames)
	write(t, dir, name+".png", page)
	return write(t, dir, name+".json", json)
}

func TestEveryKindBecomesAUnitsWalk(t *testing.T) {
	s, from := open(t), t.TempDir()
	write(t, from, "archer.aseprite", sourcetest.Aseprite())
	write(t, from, "bat_walk.gif", sourcetest.GIF(5, 5, 20, 5))
	write(t, from, "dark_knight_walk.png", sourcetest.Sheet(4, 1))
	write(t, from, "druid_walk.ora", sourcetest.OpenRaster(sourcetest.Sheet(2, 2)))
	writeAtlas(t, from, "ogre", 4)
	for n := range 4 {
		for _, name := range []string{"mage/walk/n/%04d.png", "mage/walk/s/%04d.png", "monk_walk_%04d.png", "troll_walk/%d.png"} {
			write(t, from, fmt.Sprintf(name, n+1), sourcetest.PNG(sourcetest.Frame(n)))
		}
	}
	r := s.drop("animations/elves", workspace.Skip, must(filepath.Glob(from+"/*"))...)
	state := s.settle()
	if len(r.Skipped) > 0 || len(withoutEncoderNote(state.Problems)) > 0 {
		t.Errorf("skipped %v, with problems %v", r.Skipped, state.Problems)
	}
	var walkers []string
	for _, a := range preview.Animations(state.Result.Catalog, state.Project.Settings) {
		if unit, ok := strings.CutSuffix(a.Name, "/walk"); ok && a.Baked && a.Takes[0].Count == 4 && a.Takes[0].Frame.X == sourcetest.Side {
			walkers = append(walkers, strings.TrimPrefix(unit, "animations/elves/"))
		}
	}
	if want := strings.Fields("archer bat dark_knight druid mage monk ogre troll"); !slices.Equal(walkers, want) {
		t.Errorf("%v walk, want %v", walkers, want)
	}
	s.undo(r.Step)
	if s.has("animations") || s.has(project.SettingsFile) {
		t.Error("undo left files or rules")
	}
}

func TestALooseFileFindsItsUnitOrAsks(t *testing.T) {
	s := open(t, "animations/elves/Orc/still.png")
	for name, unit := range map[string]string{
		"knight.png": "knight", "Knight-Attack2.png": "Knight", "knight_0001.png": "knight", "dark_knight.aseprite": "dark_knight",
		"orc_twirl.png": "Orc", "orc_chief_walk.png": "orc_chief", "fire_giant/twirl.png": "fire_giant",
		"walk.gif": "", "0001.png": "", "walk/0001.png": "", "knight_twirl.png": "", "spritesheet.png": "",
	} {
		from := t.TempDir()
		write(t, from, name, picture(0))
		drop := must(s.Examine(t.Context(), must(filepath.Glob(from+"/*"))))
		const zone = "animations/elves"
		if fits := drop.Fits(zone); fits != (unit != "") || fits && drop.Destinations(zone)[0].Folder != zone+"/"+unit {
			t.Errorf("%s goes to %v, want the unit %q", name, drop.Destinations(zone), unit)
		}
	}
}

func TestAWorkingFileIsTurnedOnAlone(t *testing.T) {
	s, from := open(t), t.TempDir()
	working := sourcetest.OpenRaster(picture(1))
	write(t, s.Dir(), "units/elves/secret.ora", working)
	write(t, from, "elves/both.png", picture(2))
	for _, name := range []string{"a [1].ora", "b.ora", "c, d.ora", "both.ora"} {
		write(t, from, "elves/"+name, working)
	}
	r := s.drop("units/elves", workspace.Replace, from+"/elves")
	if got := s.settle().Library.Files; got != 4 || len(r.Skipped) != 1 || s.has("units/elves/both.ora") || s.treatment("units/elves/secret.ora").WorkingFiles {
		t.Errorf("%d files are published, and %v skipped", got, r.Skipped)
	}
	s.drop("units/elves", workspace.Skip, s.Path("units/elves/secret.ora"))
	if !s.treatment("units/elves/secret.ora").WorkingFiles {
		t.Error("a file that was there already stayed off")
	}
}

func TestAnAtlasIsCutBackIntoItsSprites(t *testing.T) {
	s := open(t, "units/elves/walk_2.png", "units/elves/other.png")
	s.drop("units/elves", workspace.KeepBoth, writeAtlas(t, t.TempDir(), "hero", 300))
	for n, name := range []string{"walk_1.png", "walk_2 (copy 2).png", "walk_3.png"} {
		got := must(source.Decode(must(os.ReadFile(s.Path("units/elves/"+name))), false))
		if anchor := s.treatment("units/elves/" + name).Anchor; !bytes.Equal(got.Pix, sourcetest.Frame(n).Pix) || anchor == nil || *anchor != [2]float64{0.5, 1} {
			t.Errorf("%s is the wrong picture, or has the anchor %v", name, anchor)
		}
	}
	rules := must(project.Open(s.Dir())).Settings.Rules
	if s.treatment("units/elves/walk_2.png").Anchor != nil || len(rules) > 0 || s.has("units/elves/hero.png") || s.has("units/elves/hero.json") {
		t.Errorf("more than its sprites came, with %d rules", len(rules))
	}
}

func TestALibGDXNinePatchKeepsItsBorders(t *testing.T) {
	s, from := open(t), t.TempDir()
	write(t, from, "ui.png", picture(0))
	s.drop("icons", workspace.Skip, write(t, from, "ui.atlas.txt", []byte("ui.png\nsize: 12, 12\npanel\nbounds: 0, 0, 12, 12\nsplit: 1, 2, 3, 4\n")))
	if got := s.treatment("icons/panel.png").Borders; got == nil || *got != [4]int{1, 3, 2, 4} || !s.has("icons/panel.png") {
		t.Errorf("the borders are %v", got)
	}
}

func TestAnAtlasThatTheGameLoadsStaysWhole(t *testing.T) {
	s := open(t)
	must(s.Edit("Changed.", project.SetRule("maps", "publish", true)))
	s.settle()
	s.drop("maps", workspace.Skip, writeAtlas(t, t.TempDir(), "tiles", 2))
	from := t.TempDir()
	uncuttable, _ := sourcetest.Atlas("gone.png", 2)
	if r := s.drop("maps", workspace.Skip, write(t, from, "odd.json", uncuttable)); len(r.Copied) != 1 {
		t.Errorf("got %+v", r)
	}
	write(t, from, "boy/boy.png", picture(0))
	write(t, from, "boy/boy.atlas", []byte("boy.png\nsize: 12, 12\nhead\nbounds: 0, 0, 12, 12\n"))
	write(t, from, "boy/boy.skel", nil)
	s.drop("artwork", workspace.Skip, from+"/boy")
	if !s.has("maps/tiles.json") || !s.has("maps/tiles.png") || s.has("maps/walk_1.png") || !s.has("artwork/boy/boy.atlas") || s.has("artwork/boy/head.png") {
		t.Error("an atlas was cut")
	}
}

func TestAnAtlasWithoutItsPictureSaysSo(t *testing.T) {
	json, _ := sourcetest.Atlas("gone.png", 2)
	r := open(t).drop("units/elves", workspace.Skip, write(t, t.TempDir(), "hero.json", json))
	if len(r.Copied) > 0 || len(r.Skipped) != 1 || !strings.Contains(r.Skipped[0].Text, "gone.png is not beside it") {
		t.Errorf("got %+v", r)
	}
}

func TestOnlyASheetThatNothingCutsIsAskedAbout(t *testing.T) {
	s, from := open(t), t.TempDir()
	write(t, from, "elf/unit.json", []byte(`{"tiles": 1, "animations": {"idle": {"columns": 4, "rows": 1, "frames": 4}}}`))
	for _, name := range []string{"idle.png", "still.png", "walk_20.png", "walk_45.png", "run_1.png", "run_2.png"} {
		write(t, from, "elf/"+name, sourcetest.Sheet(4, 1))
	}
	var asked []string
	for _, sheet := range must(s.Plan(must(s.Examine(t.Context(), []string{from + "/elf"})), "animations/elves")).Sheets() {
		asked = append(asked, filepath.Base(sheet.Path))
		if sheet.Grid != (format.Grid{Columns: 4, Rows: 1, Frames: 4}) {
			t.Errorf("the guess is %v", sheet.Grid)
		}
	}
	if !slices.Equal(asked, []string{"walk_20.png", "walk_45.png"}) {
		t.Errorf("asked about %v", asked)
	}
}

func TestASheetIsKeptWholeInAFolderOfSheets(t *testing.T) {
	s := open(t, "icons/a.png", "icons/b.png")
	must(s.Edit("Changed.", project.SetRule("icons", "grid", project.Grid{Columns: 2, Rows: 1, Frames: 2})))
	settings := s.settle().Project.Settings
	sheet := must(s.Sheet("icons/a.png"))
	sheet.Uncut(settings)
	must(s.Edit("Changed.", sheet.Changes()...))
	s.settle()
	if a, b := s.item("icons/a.png").Source.Assets, s.item("icons/b.png").Source.Assets; len(a) != 1 || len(b) != 2 {
		t.Errorf("they give %d and %d sprites", len(a), len(b))
	}
}
