package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source/sourcetest"
)

type imported struct {
	OK            bool
	Copied, Rules []string
	Identical     int
	Sheets        []struct {
		Columns, Rows, Frames int
		Guessed               bool
	}
	Problems []struct{ Severity, Path, Text, Fix string }
}

func kilnImport(t *testing.T, args ...string) (got imported) {
	t.Helper()
	kiln(t, append([]string{"import", "--json"}, args...)...).json(t, &got)
	return got
}

func TestImportGuessesAGridAndCorrectsIt(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(t.TempDir())
	putFile(t, ".", "knight_walk.png", sourcetest.Sheet(4, 2))
	putFile(t, ".", "archer.aseprite", sourcetest.Aseprite())
	const walk = "animations/elves/knight/knight_walk.png"
	got := kilnImport(t, dir, "knight_walk.png", "archer.aseprite", "--zone", "animations/elves/")
	if !got.OK || !slices.Equal(got.Copied, []string{walk, "animations/elves/archer/archer.aseprite"}) ||
		len(got.Rules) != 2 || len(got.Sheets) != 1 || got.Sheets[0].Frames != 8 || !got.Sheets[0].Guessed {
		t.Fatalf("got %+v", got)
	}
	got = kilnImport(t, dir, "knight_walk.png", "--zone", "animations/elves", "--grid", "4x2", "--frames", "7", "--fps", "12")
	p, err := project.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	found, _ := p.Scan(t.Context())
	if rules, _ := found.Find(walk); got.Identical != 1 || rules.Grid.Frames != 7 || rules.FPS != 12 {
		t.Errorf("got %+v, and %+v", got, rules)
	}
	if o := kiln(t, "pack", dir, "--strict"); o.code != 0 || strings.Contains(o.stderr, "note:") {
		t.Errorf("%+v", o)
	}
}

func TestImportOnlyOffersAGridOutsideAnimations(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, ".", "coin.png", sourcetest.Sheet(4, 1))
	got := kilnImport(t, t.TempDir(), "coin.png", "--zone", "icons")
	if !got.OK || len(got.Rules) > 0 || len(got.Problems) != 1 || !strings.Contains(got.Problems[0].Fix, "--grid 4x1") {
		t.Errorf("got %+v", got)
	}
}

func TestImportCopiesNothingUntilItIsSure(t *testing.T) {
	dir := tinyProject(t)
	t.Chdir(t.TempDir())
	putFile(t, ".", "a.png", sourcetest.Sheet(4, 1))
	putFile(t, ".", "walk.png", sourcetest.Sheet(4, 1))
	for args, want := range map[string]outcome{
		"walk.png":                               {code: 2, stderr: "--zone"},
		"walk.png --zone animations/elves":       {code: 2, stderr: "which unit"},
		"walk.png --zone units/elves --grid 4":   {code: 2, stderr: "such as 4x2"},
		"walk.png --zone units/elves --fps NaN":  {code: 2, stderr: "--fps"},
		"walk.png --zone units/elves --grid 5x1": {code: 1, stderr: "does not divide into 5 columns"},
		"walk.png --zone ../beside":              {code: 1, stderr: "not a folder in the project"},
		"walk.png a.png --zone units/elves":      {code: 1, stderr: "--on-clash"},
		"gone.png --zone units/elves":            {code: 1, stderr: "cannot be found"},
	} {
		o := kiln(t, append([]string{"import", dir}, strings.Fields(args)...)...)
		if _, err := os.Stat(filepath.Join(dir, "units/elves/walk.png")); o.code != want.code || !strings.Contains(o.stderr, want.stderr) || err == nil {
			t.Errorf("%s: %+v", args, o)
		}
	}
	got := kilnImport(t, dir, "a.png", "--zone", "units/elves", "--on-clash", "replace")
	if trashed, _ := filepath.Glob(filepath.Join(dir, project.TrashDir, "*/units/elves/a.png")); len(got.Copied) != 1 || len(trashed) != 1 {
		t.Errorf("got %+v, with %v in the trash", got, trashed)
	}
}

func TestImportMergesAnotherProjectOnlyWhenTold(t *testing.T) {
	dir, outer := t.TempDir(), t.TempDir()
	other := filepath.Join(outer, "other")
	putFile(t, other, project.SettingsFile, nil)
	putFile(t, other, "units/orcs/grunt.png", haze(t, 8, 8))
	putFile(t, other, "dist/built.png", haze(t, 8, 8))
	for _, dropped := range []string{other, outer, filepath.Join(other, project.SettingsFile)} {
		got := kilnImport(t, dir, dropped, "--zone", "artwork")
		if got.OK || len(got.Copied) > 0 || len(got.Problems) != 1 || !strings.Contains(got.Problems[0].Fix, "--merge") {
			t.Errorf("%s gave %+v", dropped, got)
		}
	}
	if got := kilnImport(t, dir, other, "--merge"); !slices.Equal(got.Copied, []string{"units/orcs/grunt.png"}) {
		t.Errorf("got %+v", got)
	}
	if got := kilnImport(t, dir, outer, "--merge", "--zone", "artwork"); len(got.Copied) != 1 {
		t.Errorf("from within another folder, it gave %+v", got)
	}
	if got := kilnImport(t, dir, dir, "--merge", "--zone", "artwork"); got.OK || len(got.Copied) > 0 {
		t.Errorf("into itself, it gave %+v", got)
	}
}
