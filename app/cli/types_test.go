package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestTypesComeFromTheFolderOrFromATarget(t *testing.T) {
	t.Chdir(tinyProject(t))
	before := kiln(t, "types").stdout
	if _, err := os.Stat("spritekiln.lock"); err == nil || !strings.Contains(before, `"units/elves/a"`) {
		t.Fatalf("it wrote the lock, or gave %s", before)
	}
	if o := kiln(t, "types", "--live"); o.code != 1 || !strings.Contains(o.stderr, "no live release") {
		t.Errorf("before a publish: %+v", o)
	}
	kiln(t, "publish")
	putFile(t, ".", "units/orcs/grunt.png", haze(t, 12, 12))
	after := kiln(t, "types").stdout
	if live := kiln(t, "types", "--live").stdout; live != before || !strings.Contains(after, `"orcs"`) {
		t.Errorf("the target gives\n%s\nand the folder\n%s", live, after)
	}
	kiln(t, "publish")
	for number, want := range map[string]string{"1": before, "2": after} {
		if o := kiln(t, "types", t.TempDir(), "--to", "published", "--release", number); o.stdout != want {
			t.Errorf("release %s: %+v", number, o)
		}
	}
}

func TestTypesReplaceOnlyTheirOwnFile(t *testing.T) {
	dir := tinyProject(t)
	t.Chdir(t.TempDir())
	for _, want := range []bool{true, false} {
		var got struct{ Changed bool }
		kiln(t, "types", dir, "--out", "src/art.d.ts", "--json").json(t, &got)
		if got.Changed != want {
			t.Errorf("changed is %v", got.Changed)
		}
	}
	own := map[string]string{"empty.ts": "", "game.ts": strings.Repeat("// The game's own.\n", 9), "folder.ts/a.ts": "a", "notes.txt": "b"}
	for path, content := range own {
		putFile(t, ".", path, []byte(content))
	}
	for file, code := range map[string]int{"empty.ts": 1, "game.ts": 1, "folder.ts": 1, "notes.txt": 2, "": 2} {
		for _, command := range [][2]string{{"types", "--out"}, {"serve", "--types"}} {
			if o := kiln(t, command[0], dir, command[1], file); o.code != code || !strings.Contains(o.stderr, file) {
				t.Errorf("%s %s: %+v", command, file, o)
			}
		}
	}

	own["src/art.d.ts"] = kiln(t, "types", dir).stdout
	putFile(t, dir, "units/elves/a.png", []byte("not a picture"))
	if o := kiln(t, "types", dir, "--out", "src/art.d.ts"); o.code != 1 || !strings.Contains(o.stderr, "units/elves/a.png") {
		t.Errorf("with bad art: %+v", o)
	}
	for path, want := range own {
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v)", path, got, err)
		}
	}
}
