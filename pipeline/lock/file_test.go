package lock_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
)

// version1 is a lock with every kind of entry, as format version 1 wrote it.
// Each later release must open it, so the file never changes.
func version1(t testing.TB) (string, lock.Entries) {
	t.Helper()
	data, err := os.ReadFile("testdata/version1.lock")
	es, parseErr := lock.Parse(lock.File, data)
	if err := errors.Join(err, parseErr); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), es
}

func TestALockOfVersion1OpensAndIsWrittenBackUnchanged(t *testing.T) {
	text, es := version1(t)
	if got := string(es.Encode()); got != text {
		t.Errorf("got:\n%s", got)
	}
	if mixed := es.Mixed(); len(es) != 10 || len(mixed) > 0 {
		t.Errorf("it has %d entries, and %v do not add up", len(es), mixed)
	}
	for key, want := range map[string][]string{
		"artwork/bridge.jpg":      {"artwork/bridge.7472d5229e.webp", "artwork/bridge.84906fc745.jpg"},
		"units/Elves/épée #2.PNG": {"units/Elves/épée #2.2c070f7b86.png"},
		"units/Elves/gone.png":    nil,
		"animations/elves/archer/idle_ne_45.png": {
			"animations/elves/archer/idle_ne_45.7a90e2a7ac.webp", "animations/elves/archer/idle_ne_45.d00600c77f.png",
			"animations/elves/archer/idle_ne_45@0.5x.45d359252d.png", "animations/elves/archer/idle_ne_45@0.5x.c244a811c9.webp",
		},
	} {
		if got := slices.Sorted(maps.Keys(es[key].Outputs(key))); !slices.Equal(got, want) {
			t.Errorf("%s is published as %q", key, got)
		}
	}
	groups := slices.Sorted(maps.Keys(es.ByGroup()))
	if got := strings.Join(groups, " "); got != "animations/elves artwork/common blend/common sounds/common units/elves" {
		t.Errorf("the groups are %s", got)
	}
	if got := es.BySheet()["atlases/units-elves-0.png"]; !slices.Equal(got, []string{"units/Elves/walk_1.png", "units/Elves/épée #2.PNG"}) {
		t.Errorf("the sheet holds %q", got)
	}
}

// layouts returns a lock as git, editors and formatters leave it.
func layouts(text string) map[string]string {
	var pretty bytes.Buffer
	_ = json.Indent(&pretty, []byte(text), "", "  ")
	lines := strings.SplitAfter(text, "\n")
	repeated := slices.Insert(slices.Clone(lines), 3, lines[1])
	lines[1], lines[5] = lines[5], lines[1]
	return map[string]string{
		"CRLF and BOM": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "indented": pretty.String(),
		"one line": strings.ReplaceAll(text, "\n", ""), "out of order": strings.Join(lines, ""), "a line twice": strings.Join(repeated, ""),
		"a later key": strings.ReplaceAll(text, `{"kind"`, `{"later":[1],"kind"`),
	}
}

func TestALockReadsAlikeInAnyLayout(t *testing.T) {
	text, want := version1(t)
	for name, saved := range layouts(text) {
		if got, err := lock.Parse(lock.File, []byte(saved)); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %d entries, %v", name, len(got), err)
		}
	}
}

func soundFile(content string) lock.Entry {
	f := digest.FileOf([]byte(content))
	picture := lock.Picture{Format: "ogg", Files: map[string]digest.File{"ogg": f}}
	return lock.Entry{Kind: lock.Media, Picture: picture, Source: f.Hash, From: digest.Recipe(f.Hash)}
}

func TestANewEntryAddsOneLineInOrderAndChangesNoOther(t *testing.T) {
	text, es := version1(t)
	for key, at := range map[string]int{`A "<&>" {1}.ogg`: 1, "sounds/a\u2028b.ogg": 7, "森.ogg": 11} {
		more := maps.Clone(es)
		more[key] = soundFile("new").Revise(lock.Entry{})
		lines := strings.SplitAfter(string(more.Encode()), "\n")
		if again, err := lock.Parse(lock.File, more.Encode()); err != nil || !again.Equal(more) || !json.Valid(more.Encode()) {
			t.Errorf("%s does not come back: %v", key, err)
		}
		if strings.Join(slices.Delete(lines, at, at+1), "") != text {
			t.Errorf("%s gave:\n%s", key, more.Encode())
		}
	}
}

func TestADamagedLockIsRefusedWithItsLine(t *testing.T) {
	text, _ := version1(t)
	lines := strings.SplitAfter(text, "\n")
	swap := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	const outside, wrong, lacking = "leads outside the project", "cannot be right", "lacks a part"
	for _, c := range []struct{ lock, place, words string }{
		{swap(lines[4], "<<<<<<< HEAD\n"+lines[4]+"=======\n>>>>>>> theirs\n"), ":5:", "git conflict markers. Take one side"},
		{swap(lines[4], lines[4]+strings.Replace(lines[4], "30.13", "31", 1)), ":6:", `two different entries for "artwork/bridge.jpg"`},
		{"version https://git-lfs.github.com/spec/v1\n", ":", "Git LFS pointer"},
		{swap(`"version": 1`, `"version": 2`), ":", "It is in format version 2, and this Spritekiln reads up to version 1."},
		{`{"entries": [], "version": 3}`, ":", "format version 3"},
		{"", ":1:", "damaged"},
		{"[]", ":1:", "not a Spritekiln lock"},
		{swap(`"version": 1`, `"other": {}`), ":1:", "no format version"},
		{strings.Split(text, "30.13")[0], ":5:", "damaged"},
		{swap(`"w":96`, `"w":"96"`), ":5:", `"artwork/bridge.jpg" is damaged`},
		{swap(`"artwork/bridge.jpg"`, `"../bridge.jpg"`), ":5:", outside},
		{swap(`"artwork/bridge.jpg"`, `"/tmp/bridge.jpg"`), ":5:", outside},
		{swap(`"artwork/bridge.jpg"`, `"..\\bridge.jpg"`), ":5:", outside},
		{swap(`"group":"units/elves"`, `"group":"../elves"`), ":6:", outside},
		{swap(`"sheet":"atlases/`, `"sheet":"../`), ":10:", outside},
		{swap(`{"jpg":`, `{"/../../jpg":`), ":5:", wrong},
		{swap(`"hash":"84906f`, `"hash":"/../..`), ":5:", wrong},
		{swap(`"format":"ogg"`, `"format":"mp3"`), ":8:", wrong},
		{swap(`"w":96`, `"w":60000`), ":5:", wrong},
		{swap(`"y":2,"w":15`, `"y":2,"w":2000000000`), ":10:", wrong},
		{swap(`"offset":{"x":5`, `"offset":{"x":-5`), ":10:", wrong},
		{swap(`"frames":2`, `"frames":2000000000`), ":2:", wrong},
		{swap(`[[0,0,25,25`, `[[0,0,-25,25`), ":2:", wrong},
		{swap(`"frame":`, `"gone":`), ":10:", lacking},
		{swap(`"atlas":`, `"gone":`), ":6:", lacking},
		{swap(`"animation":`, `"gone":`), ":2:", lacking},
		{swap(`"unit":`, `"gone":`), ":4:", lacking},
		{swap(`"rev":`, `"gone":`), ":2:", lacking},
		{swap(`"kind":"image"`, `"kind":"video"`), ":5:", lacking},
	} {
		if _, err := lock.Parse(lock.File, []byte(c.lock)); err == nil ||
			!strings.HasPrefix(err.Error(), lock.File+c.place+" ") || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v; want %s %s", err, c.place, c.words)
		}
	}
}

func TestWriteKeepsTheLatestAncestors(t *testing.T) {
	dir := t.TempDir()
	if es, err := lock.Read(dir); es == nil || len(es) > 0 || err != nil {
		t.Fatalf("a project with no lock gave %v, %v", es, err)
	}
	var e lock.Entry
	for i := range 30 {
		e = soundFile(strings.Repeat("a", i)).Revise(e)
	}
	es := lock.Entries{"a.ogg": e}
	if err := lock.Write(dir, es); err != nil {
		t.Fatal(err)
	}
	got, err := lock.Read(dir)
	if after := got["a.ogg"].After; err != nil || len(es["a.ogg"].After) != 29 || !slices.Equal(after, e.After[9:]) || !strings.HasPrefix(after[0], "10.") {
		t.Errorf("got %q, %v", after, err)
	}
}

func FuzzLock(f *testing.F) {
	text, _ := version1(f)
	for _, saved := range layouts(text) {
		f.Add([]byte(saved))
	}
	for line := range strings.Lines(text) {
		f.Add([]byte("{\n" + line + "\"version\": 1\n}\n"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		es, err := lock.Parse(lock.File, data)
		if err != nil {
			return
		}
		es.Mixed()
		for key, e := range es {
			for path := range e.Outputs(key) {
				if _, hashed := format.HashIn(path); !hashed || !filepath.IsLocal(path) || strings.Contains(path, `\`) {
					t.Fatalf("%q would be written", path)
				}
			}
		}
		// Without its line breaks it takes the other of the two parsers.
		written := es.Encode()
		for _, data := range [][]byte{written, bytes.ReplaceAll(written, []byte("\n"), nil)} {
			if again, err := lock.Parse(lock.File, data); err != nil || !bytes.Equal(again.Encode(), written) {
				t.Fatalf("it does not come back: %v\n%s", err, data)
			}
		}
	})
}
