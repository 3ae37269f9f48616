package library

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
)

func TestClicksSelectAsInAFileManager(t *testing.T) {
	const shift, ctrl = fyne.KeyModifierShift, fyne.KeyModifierShortcutDefault
	s := selection{keys: strings.Split("abcdef", "")}
	for _, click := range []struct {
		on   int
		held fyne.KeyModifier
		want string
	}{{1, shift, "b"}, {3, shift, "bcd"}, {0, shift, "ab"}, {4, ctrl, "abe"}, {5, ctrl | shift, "abef"}, {1, ctrl, "aef"}, {0, 0, "a"}, {0, 0, "a"}} {
		s.pick(click.on, click.held)
		if got := strings.Join(among(&s, s.keys), ""); got != click.want {
			t.Fatalf("after %+v it has %s", click, got)
		}
	}
}

func TestFilesAreRenamedByTheWordsThatTheyShare(t *testing.T) {
	for files, want := range map[string]string{
		"panel.9.png":                     "panel",
		"walk_1.png":                      "walk_1",
		"walk_10.png walk_11.png":         "walk",
		"axe1.png axe2.png axe.png":       "axe",
		"orc-run-1.png orc-ranged-1.png":  "orc",
		"archer.png architect.png":        "",
		"été_1.png été_2.png été_n_1.png": "été",
	} {
		var parts []workspace.Part
		for file := range strings.FieldsSeq(files) {
			parts = append(parts, workspace.Part{Path: "units/elves/" + file})
		}
		if got := sharedStart(parts); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}
