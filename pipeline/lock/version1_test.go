package lock_test

import (
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/lock"
)

// version1 is a lock with every kind of entry, as format version 1 wrote it.
// Each later release must open it, so the file never changes.
func version1(t testing.TB) (string, lock.Contents) {
	t.Helper()
	data, err := os.ReadFile("testdata/version1.lock")
	es, parseErr := lock.Parse(lock.File, data)
	if err := errors.Join(err, parseErr); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), es
}

func TestALockOfVersion1OpensWhole(t *testing.T) {
	_, c := version1(t)
	files := slices.Sorted(maps.Keys(maps.Collect(c.Catalog.Files())))
	want := []string{
		"animations/elves/archer/idle_ne_45.7a90e2a7ac.webp", "animations/elves/archer/idle_ne_45.d00600c77f.png",
		"animations/elves/archer/idle_ne_45@0.5x.45d359252d.png", "animations/elves/archer/idle_ne_45@0.5x.c244a811c9.webp",
		"animations/elves/archer/still.559784e76e.webp", "animations/elves/archer/still.75a4f806f0.png",
		"artwork/bridge.7472d5229e.webp", "artwork/bridge.84906fc745.jpg",
		"atlases/units-elves-0.9387e90880.png", "atlases/units-elves-0.bb625edd52.webp",
		"blend/height.94e596b820.webp", "blend/height.ccd22964fa.png", "sounds/hit.5c901d0163.ogg",
		"units/Elves/walk_1.41c4a5f466.png", "units/Elves/épée #2.2c070f7b86.png",
	}
	if !slices.Equal(files, want) {
		t.Errorf("it publishes %q", files)
	}
	if got := strings.Join(slices.Sorted(maps.Keys(c.Catalog)), " "); got != "animations/elves artwork/common blend/common sounds/common units/elves" {
		t.Errorf("the groups are %s", got)
	}
	elves := c.Catalog["units/elves"]
	sheet := elves.Pictures["atlases/units-elves-0.png"]
	if got := sheet.SpriteNames(); !slices.Equal(got, []string{"units/Elves/walk_1", "units/Elves/épée #2"}) || !elves.Holds(elves.Sprites()) || sheet.Published {
		t.Errorf("the sheet is %+v", sheet)
	}
	if len(c.Removals) != 1 || c.Removals["units/Elves/gone.png"].Of != "ce68c945" {
		t.Errorf("the removals are %v", c.Removals)
	}
	if got := c.Shared["units/Elves/walk_1.png"].On("any"); got != "d8c5b2fc" {
		t.Errorf("the walk was last published as %q", got)
	}
	if again, err := lock.Parse(lock.File, c.Encode()); err != nil || !reflect.DeepEqual(again, c) {
		t.Errorf("it does not survive being written in this version: %v", err)
	}
}

func TestASheetOfVersion1WithASpriteFromAnotherBuildIsDropped(t *testing.T) {
	text, _ := version1(t)
	for from, to := range map[string]string{`"frame":{"x":21`: `"frame":{"x":23`, `"sheet":"atlases/`: `"sheet":"../`} {
		c, err := lock.Parse(lock.File, []byte(strings.Replace(text, from, to, 1)))
		if elves := c.Catalog["units/elves"]; err != nil || len(elves.Pictures) > 0 || len(elves.Sources) != 2 {
			t.Errorf("with %s: got %+v, %v", to, elves, err)
		}
	}
}

func TestADamagedLockOfVersion1IsRefusedWithItsLine(t *testing.T) {
	text, _ := version1(t)
	lines := strings.SplitAfter(text, "\n")
	swap := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	wantRefused(t, []damage{
		{swap(lines[4], lines[4]+strings.Replace(lines[4], "30.13", "31", 1)), ":6:", `two different entries for "artwork/bridge.jpg"`},
		{strings.Split(text, "30.13")[0], ":5:", "damaged"},
		{swap(`"w":96`, `"w":"96"`), ":5:", `"artwork/bridge.jpg" is damaged`},
		{swap(`"artwork/bridge.jpg"`, `"../bridge.jpg"`), ":5:", outside},
		{swap(`"artwork/bridge.jpg"`, `"/tmp/bridge.jpg"`), ":5:", outside},
		{swap(`"artwork/bridge.jpg"`, `"..\\bridge.jpg"`), ":5:", outside},
		{swap(`"group":"units/elves"`, `"group":"../elves"`), ":6:", outside},
		{swap(`{"jpg":`, `{"/../../jpg":`), ":5:", wrong},
		{swap(`"hash":"84906f`, `"hash":"/../..`), ":5:", wrong},
		{swap(`"format":"ogg"`, `"format":"mp3"`), ":8:", wrong},
		{swap(`"w":96`, `"w":60000`), ":5:", wrong},
		{swap(`"y":2,"w":15`, `"y":2,"w":2000000000`), ":10:", wrong},
		{swap(`"offset":{"x":5`, `"offset":{"x":-5`), ":10:", wrong},
		{swap(`"frames":2`, `"frames":2000000000`), ":2:", wrong},
		{swap(`[[0,0,25,25`, `[[0,0,-25,25`), ":2:", wrong},
		{swap(`"frame":`, `"gone":`), ":10:", wrong},
		{swap(`"atlas":`, `"gone":`), ":6:", lacking},
		{swap(`"animation":`, `"gone":`), ":2:", lacking},
		{swap(`"unit":`, `"gone":`), ":4:", lacking},
		{swap(`"rev":`, `"gone":`), ":2:", lacking},
		{swap(`"kind":"image"`, `"kind":"video"`), ":5:", lacking},
	})
}
