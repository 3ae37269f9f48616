package workspace_test

import (
	"strings"
	"testing"

	"spritekiln/app/workspace"
)

func TestWhatIsPickedKeepsItsFoldersInAnotherZone(t *testing.T) {
	s := open(t, "units/elves/a.png", "units/elves/walk/1.png", "units/elves/walk/2.png", "units/orcs/b.png", "buildings/elves/hut.png",
		"animations/elves/knight/idle_1.png", "animations/elves/knight/idle_2.png", "icons/ok.png", "icons/runes/r.png", "top.png")
	l := s.settle().Library
	for _, c := range []struct{ picked, folder, want string }{
		{"units/elves/a.png units/elves/walk/1.png", "units/orcs", "units/orcs/a.png units/orcs/walk/1.png"},
		{"units/elves/walk/1.png units/elves/walk/2.png", "units/orcs", "units/orcs/walk"},
		{"units/elves/walk/1.png", "units/elves/run", "units/elves/run/1.png"},
		{"units/elves/walk/1.png", "units/elves", ""},
		{"units/elves/a.png", "units/elves", ""},
		{"animations/elves/knight/idle_1.png", "animations/orcs", "animations/orcs/knight/idle_1.png"},
		{"animations/elves/knight/idle_1.png", "animations/orcs/chief", "animations/orcs/chief/idle_1.png"},
		{"units/elves buildings/elves", "units/orcs", "units/orcs buildings/orcs"},
		{"icons/common", "icons/runes", "icons/runes/ok.png"},
		{"top.png", "artwork", "artwork/top.png"},
	} {
		var parts []workspace.Part
		var items []workspace.Item
		for name := range strings.FieldsSeq(c.picked) {
			if zone := l.Zone(name); zone != nil {
				parts = append(parts, l.PartsOf(zone)...)
			} else {
				items = append(items, l.At(name)...)
			}
		}
		var got []string
		for _, move := range l.Into(append(parts, l.Parts(items)...), c.folder) {
			got = append(got, move.To)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s into %s: got %q, want %s", c.picked, c.folder, got, c.want)
		}
	}
}
