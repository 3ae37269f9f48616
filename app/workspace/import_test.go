package workspace_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestAClashIsSettledAsChosenAndUndone(t *testing.T) {
	const old = "units/elves/archer.png"
	for choice, want := range map[workspace.Choice]map[string]int{
		workspace.Skip:     {old: 0, "units/elves/scout.png": 8},
		workspace.Replace:  {old: 7, "units/elves/scout.png": 8},
		workspace.KeepBoth: {old: 0, "units/elves/Archer (copy 2).png": 7, "units/elves/scout.png": 8},
	} {
		s, from := open(t, old), t.TempDir()
		dropped := write(t, from, "Archer.png", picture(7))
		r := s.drop("Units/Elves", choice, dropped, write(t, from, "scout.png", picture(8)))
		s.wantArt(want)
		s.undo(r.Step)
		s.undo(r.Step)
		s.wantArt(map[string]int{old: 0})
		if !bytes.Equal(must(os.ReadFile(dropped)), picture(7)) {
			t.Error("the dropped file was changed")
		}
	}
}

func TestAFileThatIsThereAlreadyIsNoClash(t *testing.T) {
	s := open(t, "units/elves/archer.png")
	r := s.drop("units/elves", workspace.KeepBoth, s.Path("units/elves/archer.png"), write(t, t.TempDir(), "archer.png", picture(0)))
	if r.Identical != 2 || r.Step != nil {
		t.Errorf("got %+v", r)
	}
}

func TestFoldersLandByTheirOwnLayout(t *testing.T) {
	s, from := open(t), t.TempDir()
	write(t, from, "Buildings/orcs/hut.png", picture(1))
	write(t, from, "delivery/icons/items/key.png", picture(2))
	write(t, from, "delivery/dist/icons/stale.png", picture(3))
	write(t, from, "elves/cafe\u0301 #1.png", picture(4))
	r := s.drop("units/elves", workspace.Skip, from+"/Buildings", from+"/delivery", from+"/elves")
	s.wantArt(map[string]int{"Buildings/orcs/hut.png": 1, "icons/items/key.png": 2, "units/elves/caf\u00e9 #1.png": 4})
	if want := []string{"buildings/orcs", "icons/items", "units/elves"}; !slices.Equal(r.Groups(), want) {
		t.Errorf("went to %v, want %v", r.Groups(), want)
	}
	s.undo(r.Step)
	if _, err := os.Stat(s.Path("icons")); err == nil {
		t.Error("undo left a folder that the drop made")
	}
}

func TestWhatIsNotArtIsNamedAndLitterIsNot(t *testing.T) {
	s, from := open(t), t.TempDir()
	for _, name := range []string{"a.xcf", "b.txt", "c:d.png", ".DS_Store", "Thumbs.db", "ok.png"} {
		write(t, from, "orcs/"+name, picture(0))
	}
	r := s.drop("units", workspace.Skip, from+"/orcs", from+"/gone.png")
	var skipped []string
	for _, p := range r.Skipped {
		skipped = append(skipped, p.Path)
	}
	if want := []string{"orcs/a.xcf", "orcs/b.txt", "orcs/c:d.png", "gone.png"}; !slices.Equal(skipped, want) {
		t.Errorf("skipped %v, want %v", skipped, want)
	}
	s.wantArt(map[string]int{"units/orcs/ok.png": 0})
}

func TestBakedSheetsNeedAUnit(t *testing.T) {
	drop := must(open(t).Examine(t.Context(), []string{write(t, t.TempDir(), "walk.png", picture(0))}))
	for folder, want := range map[string]bool{"": false, "animations/elves": false, "animations/elves/archer": true, "artwork": true} {
		if drop.Fits(folder) != want {
			t.Errorf("Fits(%q) is not %v", folder, want)
		}
	}
}

func TestADropStaysInTheProject(t *testing.T) {
	s, outside := open(t), t.TempDir()
	projecttest.Project{T: t, Dir: s.Dir()}.Link("artwork", outside)
	drop := must(s.Examine(t.Context(), []string{write(t, t.TempDir(), "a.png", picture(0))}))
	for _, folder := range []string{"../beside", "artwork"} {
		if _, err := s.Plan(drop, folder); err == nil {
			t.Errorf("%s was accepted", folder)
		}
	}
}

func TestUndoKeepsWhatWasPaintedSince(t *testing.T) {
	s := open(t)
	r := s.drop("artwork", workspace.Skip, write(t, t.TempDir(), "a.png", picture(0)))
	write(t, s.Dir(), "artwork/a.png", picture(9))
	s.undo(r.Step)
	trashed := must(filepath.Glob(s.Path(project.TrashDir + "/*/artwork/a.png")))
	if len(trashed) != 1 || !bytes.Equal(must(os.ReadFile(trashed[0])), picture(9)) {
		t.Errorf("the trash holds %v", trashed)
	}
}

func TestAFactionGetsAllItsZones(t *testing.T) {
	s := open(t)
	must(s.AddGroup(s.State().Library.Categories[0], "Orcs"))
	library := s.settle().Library
	for _, group := range []string{"units/orcs", "buildings/orcs", "animations/orcs"} {
		if library.Zone(group) == nil {
			t.Errorf("there is no zone %s", group)
		}
	}
	for _, name := range []string{"", "..", "a/b", ".hidden", "what?", "aux"} {
		if _, err := s.AddGroup(library.Categories[0], name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestAnEditOfTheSettingsIsUndoneUnlessThatWouldLoseAnother(t *testing.T) {
	const typed = "# Ask before you change this.\neffort = \"fast\"\n"
	s := open(t)
	file := write(t, s.Dir(), project.SettingsFile, []byte(typed))
	s.undo(must(s.Edit("Changed.", project.Set("effort", "best"))))
	if got := string(must(os.ReadFile(file))); got != typed {
		t.Errorf("after undo: %q", got)
	}
	step := must(s.Edit("Changed.", project.Set("effort", "best")))
	write(t, s.Dir(), project.SettingsFile, []byte("# Mine.\n"))
	if err := s.Undo(step); err == nil || !strings.Contains(string(must(os.ReadFile(file))), "Mine") {
		t.Errorf("a later edit was undone; error: %v", err)
	}
}

func TestCreateRefusesAFolderInUse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "game")
	if err := workspace.Create(dir); err != nil {
		t.Fatal(err)
	}
	if err := workspace.Create(dir); err == nil {
		t.Error("it made the same project twice")
	}
}

func TestARenamedFolderWithSubfoldersIsBuiltAgain(t *testing.T) {
	s := open(t, "units/elves/archers/a.png")
	s.settle()
	if err := os.Rename(s.Path("units/elves"), s.Path("units/drow")); err != nil {
		t.Fatal(err)
	}
	s.until("the new name", holds("units/drow/archers/a.png", 0))
	s.until("rest", func(s workspace.State) bool { return s.Activity == workspace.Idle })
}

func TestADropCopiesCompanionsAndWhatARulePublishes(t *testing.T) {
	s := open(t)
	from := t.TempDir()
	must(s.Edit("Changed.", project.SetRule("maps", "publish", true)))
	s.settle()
	for _, name := range []string{"a.fnt", "b.level", "credentials.json", "c (conflicted copy).png"} {
		write(t, from, "new/"+name, picture(0))
	}
	s.drop("artwork", workspace.Skip, from+"/new")
	s.drop("maps", workspace.Skip, from+"/new")
	s.wantArt(map[string]int{"artwork/new/a.fnt": 0, "maps/new/a.fnt": 0, "maps/new/b.level": 0})
}

func TestADropCopiesThroughALinkOnlyWhatWasDropped(t *testing.T) {
	s := open(t)
	from := t.TempDir()
	write(t, from, "orcs/a.png", picture(0))
	write(t, from, "orcs/.private/b.png", picture(1))
	write(t, from, "home/c.png", picture(2))
	for link, target := range map[string]string{"same.png": "a.png", "b.png": ".private/b.png", "c.png": "../home/c.png", "refs": "../home"} {
		if err := os.Symlink(target, filepath.Join(from, "orcs", link)); err != nil || runtime.GOOS == "windows" {
			t.Skip("it needs links")
		}
	}
	if r := s.drop("units", workspace.Skip, from+"/orcs"); len(r.Skipped) != 3 {
		t.Errorf("skipped %v", r.Skipped)
	}
	s.wantArt(map[string]int{"units/orcs/a.png": 0, "units/orcs/same.png": 0})
}

func TestReplacingOneOfTwoNamesakesDestroysNeither(t *testing.T) {
	s := open(t, "artwork/a.jpg", "artwork/a.png")
	r := s.drop("artwork", workspace.Replace, write(t, t.TempDir(), "a.jpg", picture(7)))
	s.undo(r.Step)
	kept := map[string]bool{}
	for _, file := range must(filepath.Glob(s.Path("artwork/*"))) {
		kept[string(must(os.ReadFile(file)))] = true
	}
	if len(kept) != 2 || !kept[string(picture(0))] || !kept[string(picture(1))] {
		t.Errorf("%d of the two pictures are left", len(kept))
	}
}

func TestUndoKeepsAFileThatTookAFoldersName(t *testing.T) {
	s := open(t)
	step := must(s.AddGroup(workspace.Category{Name: "icons"}, "items"))
	if err := os.Remove(s.Path("icons/items")); err != nil {
		t.Fatal(err)
	}
	write(t, s.Dir(), "icons/items", picture(0))
	s.undo(step)
	s.wantArt(map[string]int{"icons/items": 0})
}
