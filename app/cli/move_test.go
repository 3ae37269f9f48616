package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/merge"
)

func TestAMoveIsPublishedAsARename(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "spritekiln.toml", []byte("effort = \"fast\"\n[[rules]]\npath = \"units/elves/a\"\ntrim = false\n"))
	putFile(t, dir, "units/elves/a.png", haze(t, 8, 8))
	putFile(t, dir, "units/elves/b.png", haze(t, 9, 9))
	says := func(o outcome, words ...string) {
		t.Helper()
		for _, word := range words {
			if !strings.Contains(o.stdout+o.stderr, word) {
				t.Errorf("no %q in %+v", word, o)
			}
		}
	}
	says(kiln(t, "publish", dir), "release 1")
	says(kiln(t, "move", dir, "elves", "fae"), "units/elves to units/fae (2 files)", `becomes "units/fae/a"`, "the game's code must use the new name")
	var dry struct{ Changes merge.Changes }
	kiln(t, "publish", dir, "--dry-run", "--json").json(t, &dry)
	if want := []merge.Rename{{From: "units/elves", To: "units/fae", Files: 2}}; !slices.Equal(dry.Changes.Moved, want) || len(dry.Changes.Renamed) != 2 {
		t.Errorf("the plan is %+v", dry.Changes)
	}
	published := kiln(t, "publish", dir)
	says(published, "units/elves to units/fae (2 files)", merge.NewNames)
	if strings.Contains(published.stdout, "Removed") {
		t.Errorf("a rename is listed as a removal:\n%s", published.stdout)
	}
	if err := os.Rename(filepath.Join(dir, "units/fae/a.png"), filepath.Join(dir, "units/fae/c.png")); err != nil {
		t.Fatal(err)
	}
	says(kiln(t, "publish", dir, "--dry-run"), "kiln move units/fae/a.png units/fae/c.png")
	var moved struct{ Renamed []merge.Rename }
	kiln(t, "move", dir, "units/fae/a.png", "units/fae/c.png", "--json").json(t, &moved)
	if o := kiln(t, "publish", dir, "--strict"); o.code != 0 || len(moved.Renamed) != 1 {
		t.Errorf("it moved %v, and then %+v", moved.Renamed, o)
	}
	if taken, misused := kiln(t, "move", dir, "units/fae/b", "c"), kiln(t, "move", dir); taken.code != 1 || misused.code != 2 {
		t.Errorf("a taken name gives %+v, and too few arguments %+v", taken, misused)
	}
}
