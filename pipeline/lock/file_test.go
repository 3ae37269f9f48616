package lock_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
)

// current is a lock with every kind of line, in the format that is written.
func current(t testing.TB) (string, lock.Contents) {
	t.Helper()
	_, c := version1(t)
	return string(c.Encode()), c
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
		"a later key": strings.ReplaceAll(text, `"kind"`, `"later":[1],"kind"`),
	}
}

func TestALockReadsAlikeInAnyLayout(t *testing.T) {
	old, _ := version1(t)
	text, want := current(t)
	for version, text := range []string{old, text} {
		for name, saved := range layouts(text) {
			if got, err := lock.Parse(lock.File, []byte(saved)); err != nil || !bytes.Equal(got.Encode(), want.Encode()) {
				t.Errorf("version %d, %s: got %d groups, %v", version+1, name, len(got.Catalog), err)
			}
		}
	}
}

func TestANewSourceAddsOneLineInOrderAndChangesNoOther(t *testing.T) {
	for path, at := range map[string]int{`A "<&>" {1}.ogg`: 1, "sounds/a\u2028b.ogg": 10, "森.ogg": 14} {
		text, more := current(t)
		file := digest.FileOf([]byte("new"))
		more.Catalog.Edit(format.GroupOf(path)).Sources[path] = asset.Source{
			Version: file.Hash, Assets: []asset.Asset{{Name: path, Kind: asset.KindMedia, Media: &asset.Variant{Format: "ogg", File: file}}},
		}
		if again, err := lock.Parse(lock.File, more.Encode()); err != nil || !reflect.DeepEqual(again, more) || !json.Valid(more.Encode()) {
			t.Errorf("%s does not come back: %v", path, err)
		}
		lines := strings.SplitAfter(string(more.Encode()), "\n")
		if strings.Join(slices.Delete(lines, at, at+1), "") != text {
			t.Errorf("%s gave:\n%s", path, more.Encode())
		}
	}
}

const (
	outside = "leads outside the project"
	wrong   = "cannot be right"
	lacking = "lacks a part"
)

// damage is a lock, with the place and some words of its refusal.
type damage struct{ lock, place, words string }

func wantRefused(t *testing.T, cases []damage) {
	t.Helper()
	for i, c := range cases {
		_, err := lock.Parse(lock.File, []byte(c.lock))
		if err == nil || !strings.HasPrefix(err.Error(), lock.File+c.place+" ") || !strings.Contains(err.Error(), c.words) {
			t.Errorf("case %d: got %v; want %s %s", i, err, c.place, c.words)
		}
	}
}

func TestADamagedLockIsRefusedWithItsLine(t *testing.T) {
	text, _ := current(t)
	lines := strings.SplitAfter(text, "\n")
	swap := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	wantRefused(t, []damage{
		{swap(lines[3], "<<<<<<< HEAD\n"+lines[3]+"=======\n>>>>>>> theirs\n"), ":4:", "git conflict markers. Take one side"},
		{swap(lines[7], lines[7]+strings.Replace(lines[7], "30.13", "31", 1)), ":9:", `two different entries for "picture:artwork/bridge.jpg"`},
		{"version https://git-lfs.github.com/spec/v1\n", ":", "Git LFS pointer"},
		{swap(`"version": 2`, `"version": 3`), ":", "It is in format version 3, and this Spritekiln reads up to version 2."},
		{`{"entries": [], "version": 4}`, ":", "format version 4"},
		{"", ":1:", "damaged"},
		{"[]", ":1:", "not a Spritekiln lock"},
		{swap(`"version": 2`, `"other": {}`), ":1:", "no format version"},
		{strings.Split(text, "30.13")[0], ":8:", "damaged"},
		{swap(`"w":96`, `"w":"96"`), ":8:", `bridge.jpg" is damaged`},
		{swap(`"artwork/bridge.jpg"`, `"../bridge.jpg"`), ":4:", outside},
		{swap(`"artwork/bridge.jpg"`, `"/tmp/bridge.jpg"`), ":4:", outside},
		{swap(`"artwork/bridge.jpg"`, `"..\\bridge.jpg"`), ":4:", outside},
		{swap(`"picture:artwork/`, `"picture:../`), ":8:", outside},
		{swap(`"name":"sounds/`, `"name":"../`), ":11:", outside},
		{swap(`"group":"units/elves"`, `"group":"../elves"`), ":9:", outside},
		{swap(`"format":"jpg"`, `"format":"/../../jpg"`), ":8:", wrong},
		{swap(`"hash":"84906f`, `"hash":"/../..`), ":8:", wrong},
		{swap(`"w":96`, `"w":60000`), ":8:", wrong},
		{swap(`"y":2,"w":15`, `"y":2,"w":2000000000`), ":9:", wrong},
		{swap(`"box":{"x":5`, `"box":{"x":-5`), ":13:", wrong},
		{swap(`"frames":2`, `"frames":2000000000`), ":2:", wrong},
		{swap(`[[0,0,25,25`, `[[0,0,-25,25`), ":6:", wrong},
		{swap(`"sprite":`, `"gone":`), ":13:", lacking},
		{swap(`"tiers":`, `"gone":`), ":6:", lacking},
		{swap(`"baked":`, `"gone":`), ":2:", lacking},
		{swap(`"unit":`, `"gone":`), ":3:", lacking},
		{swap(`"kind":"image"`, `"kind":"video"`), ":4:", lacking},
	})
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	dir := t.TempDir()
	if c, err := lock.Read(dir); err != nil || !reflect.DeepEqual(c, lock.Empty()) {
		t.Fatalf("a project with no lock gave %v, %v", c, err)
	}
	_, want := current(t)
	clear(want.Past) // Only a target keeps that.
	if err := lock.Write(dir, want); err != nil {
		t.Fatal(err)
	}
	if got, err := lock.Read(dir); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzLock(f *testing.F) {
	old, _ := version1(f)
	text, _ := current(f)
	for version, text := range []string{old, text} {
		for _, saved := range layouts(text) {
			f.Add([]byte(saved))
		}
		for line := range strings.Lines(text) {
			f.Add(fmt.Appendf(nil, "{\n%s\"version\": %d\n}\n", line, version+1))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := lock.Parse(lock.File, data)
		if err != nil {
			return
		}
		for path := range c.Catalog.Files() {
			if _, hashed := format.HashIn(path); !hashed || !filepath.IsLocal(path) || strings.Contains(path, `\`) {
				t.Fatalf("%q would be written", path)
			}
		}
		written := c.Encode()
		if again, err := lock.Parse(lock.File, written); err != nil || !bytes.Equal(again.Encode(), written) {
			t.Fatalf("it does not come back: %v\n%s", err, written)
		}
	})
}
