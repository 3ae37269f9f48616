package format_test

import (
	"encoding/json"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

func TestAHashedNameGivesItsHashBack(t *testing.T) {
	hash := digest.Of([]byte("abc"))
	for _, stem := range []string{"artwork/bridge", "a.0123456789", "ui/50% off #1?", "地図/森"} {
		name := format.Hashed(stem, hash, "woff2")
		if got, ok := format.HashIn(name); name != stem+".ba7816bf8f.woff2" || got != "ba7816bf8f" || !ok {
			t.Errorf("%s has the hash %q", name, got)
		}
	}
	for _, name := range []string{"manifest.json", "a.ba7816bf8.png", "a.BA7816BF8F.png", "a.ba7816bf8f.d/b", "a.ba7816bf8f"} {
		if got, ok := format.HashIn(name); ok {
			t.Errorf("%s has the hash %q", name, got)
		}
	}
}

// The Greek and Turkish cases are as JavaScript's toLowerCase gives them.
func TestGroupOf(t *testing.T) {
	for p, want := range map[string]string{
		"logo.png": "common", "icons/Gold.png": "icons/common", "Units/Dwarf/deep/a.PNG": "units/dwarf",
		"units/ÉLFES/a.png": "units/élfes", "units/ΟΔΟΣ/a.png": "units/οδος", "units/İz/a.png": "units/i\u0307z",
	} {
		if got := format.GroupOf(p); got != want {
			t.Errorf("%s is in %q, want %q", p, got, want)
		}
	}
}

func TestASheetsPathGivesItsNumberBack(t *testing.T) {
	for group, want := range map[string]string{
		"units/dwarves": "atlases/units-dwarves-12.png", "map-icons/v1.5-3": "atlases/map-icons-v1.5-3-12.png",
	} {
		if got := format.SheetPath(group, 12); got != want || format.SheetNumber(got) != 12 {
			t.Errorf("%s gave %s, number %d", group, got, format.SheetNumber(got))
		}
	}
}

var unsafePaths = []string{
	"", ".", "..", "../a", "a/../../b", "a/./b", "/etc/a", "a/", "a//b", `..\a`, `C:\a`, "C:a", "a:stream",
	"a\x00b", "a\nb", "\x1b[2J", "caf\xe9", ".. /a", "a/.../b", "a/ /b",
}

func TestSafePath(t *testing.T) {
	for _, p := range unsafePaths {
		if format.SafePath(p) {
			t.Errorf("%q is taken for safe", p)
		}
	}
	for _, p := range []string{"a", "a b/#1 50%?.png", "..a/b..c", "été/森.png", "%2e%2e/a"} {
		if !format.SafePath(p) {
			t.Errorf("%q is refused", p)
		}
	}
}

func TestSequencesRunInNumericOrder(t *testing.T) {
	got := format.Sequences([]string{
		"u/e/walk_10", "u/e/walk_2", "u/e/walk_001", "u/e/walk_99999999999999999999999", "u/e/walk",
		"u/e/hit 2", "u/e/hit 0", "u/e/die/2", "u/e/die/1", "u/e/run-2", "u/e/run1", "u/e/alone_1", "u/o/alone_2",
	})
	want := map[string][]string{
		"u/e/walk": {"u/e/walk_001", "u/e/walk_2", "u/e/walk_10", "u/e/walk_99999999999999999999999"},
		"u/e/hit":  {"u/e/hit 0", "u/e/hit 2"}, "u/e/die": {"u/e/die/1", "u/e/die/2"}, "u/e/run": {"u/e/run1", "u/e/run-2"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestHeaders(t *testing.T) {
	const forever = "public, max-age=31536000, immutable"
	for p, want := range map[string][2]string{
		"manifest.json":             {"application/json", "no-cache"},
		"manifest.0123456789.json":  {"application/json", forever},
		"artwork/a.0123456789.avif": {"image/avif", forever},
		"artwork/a.0123456789.jpg":  {"image/jpeg", forever},
		"a.0123456789.unknown":      {"application/octet-stream", forever},
	} {
		if got := [2]string{format.ContentType(p), format.CacheControl(p)}; got != want {
			t.Errorf("%s has %q", p, got)
		}
	}
}

const manifest = `{"version": 1, "groups": {"units/elf": "indexes/units-elf.5b1e0c77d2.json"}, "later": true}`

func TestParseManifest(t *testing.T) {
	m, err := format.ParseManifest([]byte(manifest))
	if err != nil || len(m.Groups) != 1 || m.Groups["units/elf"] != "indexes/units-elf.5b1e0c77d2.json" {
		t.Errorf("got %+v, %v", m, err)
	}
	const foreign = "manifest.json: It is not a Spritekiln manifest."
	for data, want := range map[string]string{
		`{"groups": ["in another shape"], "version": 2}`: "manifest.json: It is in format version 2, and this Spritekiln reads up to version 1.",
		`{"name": "A web app", "version": "3.0"}`:        foreign,
		`{"version": 1}`: foreign, `{"groups": {}}`: foreign, "<html>": foreign, "": foreign, manifest[:40]: foreign,
		`{"version": 1, "groups": {"a": "../a.json"}}`: `manifest.json: It names "../a.json", which is outside the release.`,
	} {
		if _, err := format.ParseManifest([]byte(data)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gave %v", data, err)
		}
	}
}

func FuzzManifestStaysInside(f *testing.F) {
	f.Add([]byte(manifest))
	for _, p := range unsafePaths {
		data, _ := json.Marshal(format.Manifest{Version: 1, Groups: map[string]string{"a": p}})
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := format.ParseManifest(data)
		for _, index := range m.Groups {
			if !filepath.IsLocal(index) || path.Join("root", strings.ReplaceAll(index, `\`, "/")) != "root/"+index {
				t.Errorf("%q leaves the release", index)
			}
		}
	})
}
