package cli_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/cli"
	"spritekiln/pipeline/project/projecttest"
)

type diffed struct {
	OK    bool
	Files []struct {
		Change, Path, From string
		Differing          int
		Unweighed          bool
		Settings           []struct{ Key, Before, After string }
	}
	Settings      []struct{ Rule, Key, Before, After string }
	SettingsKnown bool
	Behind        []string
	Conflicts     []struct{ Path, Reason string }
	Removals      []string
	Matches       []struct {
		Match         struct{ Factions []string }
		Device        string
		Before, After *figures
	}
}

type figures struct {
	DownloadBytes, MemoryBytes int
	Outcome                    string
}

func diffOf(t *testing.T, args ...string) (d diffed) {
	t.Helper()
	o := kiln(t, append([]string{"diff", "--json"}, args...)...)
	if o.json(t, &d); o.code != 0 || !d.OK {
		t.Fatalf("%+v", o)
	}
	return d
}

func (d diffed) want(t *testing.T, files ...string) {
	t.Helper()
	var got []string
	for _, f := range d.Files {
		got = append(got, f.Change+" "+f.Path)
	}
	if !slices.Equal(got, files) {
		t.Errorf("got %q, want %q", got, files)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func remove(t *testing.T, dir string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if err := os.RemoveAll(filepath.Join(dir, path)); err != nil {
			t.Fatal(err)
		}
	}
}

// keepLock copies a project's lock, and any other files, to a folder of their own.
func keepLock(t *testing.T, dir string, others ...string) string {
	kept := t.TempDir()
	for _, name := range append(others, "spritekiln.lock") {
		putFile(t, kept, name, []byte(contentOf(t, dir, name)))
	}
	return filepath.Join(kept, "spritekiln.lock")
}

// budgeted returns what kiln budget says of the elves.
func budgeted(t *testing.T, dir string) figures {
	var b struct {
		DownloadBytes, DecodedBytes int
		Outcome                     string
	}
	kiln(t, "budget", dir, "--match", "elves", "--json").json(t, &b)
	return figures{b.DownloadBytes, b.DecodedBytes, b.Outcome}
}

func TestDiffForetellsAPublishAndWritesOnlyTheCache(t *testing.T) {
	dir := tinyProject(t)
	putFile(t, dir, "spritekiln.toml", []byte("effort = 'fast'\n"))
	putFile(t, dir, "units/elves/c.png", haze(t, 9, 9))
	putFile(t, dir, "units/elves/d.png", haze(t, 10, 9))
	putFile(t, dir, "units/elves/only-moves.png", haze(t, 11, 9))
	says(t, 0, "As the first release", "diff", dir)
	if first := diffOf(t, dir); len(first.Files) != 6 || first.Matches[0].Before != nil || first.Matches[0].After.DownloadBytes == 0 {
		t.Errorf("before any publish: %+v", first)
	}
	says(t, 0, "release 1", "publish", dir)
	says(t, 0, "nothing changes", "diff", dir)
	before, lock := budgeted(t, dir), keepLock(t, dir, "spritekiln.toml")

	putFile(t, dir, "units/elves/a.png", haze(t, 70, 60))
	putFile(t, dir, "units/elves/b.png.toml", []byte("anchor = [0.5, 1]\n"))
	putFile(t, dir, "units/elves/new.png", haze(t, 12, 9))
	putFile(t, dir, "spritekiln.toml", []byte("effort = 'fast'\n[[rules]]\npath = 'artwork'\nlossless = true\n"))
	remove(t, dir, "units/elves/c.png")
	says(t, 0, "", "remove", dir, "units/elves/c")
	says(t, 0, "", "move", dir, "units/elves/d", "e")
	tree := func() map[string]string {
		return projecttest.Project{T: t, Dir: dir}.Tree("spritekiln.lock", "dist", ".spritekiln-base", "published")
	}
	untouched := tree()
	both := []diffed{diffOf(t, dir), diffOf(t, dir, "--lock", lock)}
	if !maps.Equal(untouched, tree()) {
		t.Error("it wrote more than the cache")
	}
	var published built
	kiln(t, "publish", dir, "--json").json(t, &published)
	if after := budgeted(t, dir); !published.OK || published.Encoded != 0 || after == before {
		t.Fatalf("the publish encoded again, or changed nothing: %+v", published)
	}
	for _, d := range both {
		d.want(t, "removed units/elves/c.png", "renamed units/elves/e.png", "changed units/elves/a.png", "changed units/elves/b.png", "added units/elves/new.png")
		if got := fmt.Sprint(d.Files[3].Differing, d.Files[3].Settings, d.Settings); got != "0 [{anchor  0.5, 1}] [{artwork lossless  true}]" {
			t.Errorf("the settings are %s", got)
		}
		if m := d.Matches[0]; *m.Before != before || *m.After != budgeted(t, dir) {
			t.Errorf("foretold %+v to %+v, and it was %+v to %+v", m.Before, m.After, before, budgeted(t, dir))
		}
	}
}

func TestDiffListsQuestionsAndStillWeighsTheRest(t *testing.T) {
	ann, bob, cdn := tinyProject(t), tinyProject(t), t.TempDir()
	for _, dir := range []string{ann, bob} {
		says(t, 0, "release 1", "publish", dir, "--to", cdn)
	}
	putFile(t, ann, "units/elves/a.png", haze(t, 21, 20))
	putFile(t, ann, "artwork/fog.png", haze(t, 30, 30))
	says(t, 0, "release 2", "publish", ann, "--to", cdn)
	putFile(t, bob, "units/elves/a.png", haze(t, 22, 20))
	putFile(t, bob, "units/elves/b.png", haze(t, 40, 40))
	page := filepath.Join(t.TempDir(), "page.html")
	d := diffOf(t, bob, "--to", cdn, "--strict", "--html", page)
	d.want(t, "changed units/elves/b.png")
	if got := fmt.Sprint(d.Conflicts, d.Behind); got != "[{units/elves/a.png both-changed}] [artwork/fog.png]" {
		t.Error(got)
	}
	if pictures := picturesIn(t, contentOf(t, page, "")); len(pictures) != 6 {
		t.Errorf("the question and the change have %d pictures", len(pictures))
	}
	says(t, 0, "release 3", "publish", bob, "--to", cdn, "--keep", "theirs")
	if next := diffOf(t, t.TempDir(), "--to", cdn); *next.Matches[0].Before != *d.Matches[0].After || len(next.Files) > 0 {
		t.Errorf("foretold %+v, and a folder with no art sees %+v", d.Matches[0].After, next)
	}
}

func TestDiffAgainstALockWithArtThatIsNotHere(t *testing.T) {
	artist := tinyProject(t)
	says(t, 0, "release 1", "publish", artist)
	old := keepLock(t, artist)
	putFile(t, artist, "units/elves/a.png", haze(t, 40, 40))
	says(t, 0, "release 2", "publish", artist)

	// Where art is kept out of git, the lock is the whole change.
	clone := filepath.Dir(keepLock(t, artist))
	putFile(t, clone, "spritekiln.toml", []byte("[target]\nto = 's3://no-keys/art'\nendpoint = 'http://store.invalid'\n"))
	d := diffOf(t, clone, "--lock", old)
	d.want(t, "changed units/elves/a.png")
	if *d.Matches[0].After != budgeted(t, artist) || d.SettingsKnown {
		t.Errorf("%+v", d)
	}

	// With no lock of its own, what is missing stays, and a sprite without its neighbours is still told of.
	remove(t, clone, "spritekiln.lock")
	wantIn(t, kiln(t, "diff", clone, "--lock", old, "--markdown").stdout, "nothing changes", "not in this folder, and stays published")
	putFile(t, clone, "units/elves/a.png", haze(t, 30, 30))
	d = diffOf(t, clone, "--lock", old)
	d.want(t, "changed units/elves/a.png")
	if len(d.Files) == 1 && !d.Files[0].Unweighed {
		t.Errorf("%+v", d)
	}
}

func TestDiffReadsALockOfVersion1FromAPipe(t *testing.T) {
	const lock = `{"sounds/horn.ogg": {"kind": "media", "format": "ogg", "source": "00112233445566778899aabbccddeeff", "rev": "1.0011223344",
"files": {"ogg": {"hash": "00112233445566778899aabbccddeeff", "bytes": 500}}},
"version": 1}`
	dir := t.TempDir()
	putFile(t, dir, horn, []byte("a new horn"))
	var out bytes.Buffer
	if code := cli.Run(t.Context(), []string{"diff", dir, "--lock", "-"}, strings.NewReader(lock), &out, &out); code != 0 {
		t.Fatal(&out)
	}
	wantIn(t, out.String(), "1 file changed", "500 B → 10 B (−490 B)")
}

func TestDiffNarrowsToAMatchThatEitherSideHas(t *testing.T) {
	dir := tinyProject(t)
	putFile(t, dir, "units/orcs/a.png", haze(t, 9, 9))
	says(t, 0, "release 1", "publish", dir)
	says(t, 0, "", "move", dir, "orcs", "trolls")
	for faction, isNew := range map[string]bool{"orcs": false, "trolls": true} {
		m := diffOf(t, dir, "--match", "Elves,"+faction, "--device", "2 GB phone").Matches
		if len(m) != 1 || m[0].Device != "2 GB phone" || (m[0].Before == nil) != isNew || (m[0].After != nil) != isNew {
			t.Errorf("%s: %+v", faction, m)
		}
	}
	wantIn(t, kiln(t, "diff", dir).stdout, "fits; the match is new", "the match is gone")
	says(t, 2, "no faction", "diff", dir, "--match", "gnomes")
}

func TestDiffRefusesBadInputWithoutRepeatingAPassword(t *testing.T) {
	dir, other := tinyProject(t), t.TempDir()
	putFile(t, other, "cut.lock", []byte(`{"units/elves/a.png": {`))
	putFile(t, other, "empty.lock", nil)
	putFile(t, dir, "notes.html", []byte("mine"))
	const address = "https://ann:hunter2@store.invalid/art.html"
	for _, c := range []struct {
		code int
		says string
		args []string
	}{
		{1, "no such lock", []string{"--lock", filepath.Join(other, "none.lock")}},
		{1, "no such lock", []string{"--lock", other}},
		{1, "cut.lock:1: It is damaged", []string{"--lock", filepath.Join(other, "cut.lock")}},
		{0, "warning: The other lock is empty", []string{"--lock", filepath.Join(other, "empty.lock")}},
		{2, "cannot go with --to", []string{"--lock", "-", "--to", other}},
		{2, "cannot both", []string{"--markdown", "--json"}},
		{2, "ends in .html", []string{"--html", filepath.Join(dir, "units/elves/a.png")}},
		{1, "would replace", []string{"--html", filepath.Join(dir, "notes.html")}},
		{1, "no folder", []string{"--html", filepath.Join(other, "none/page.html")}},
		{2, "on this machine", []string{"--lock", address}},
		{2, "on this machine", []string{"--html", address}},
		{2, "neither a folder", []string{"--to", address}},
		{2, "more than a host", []string{"--to", "s3://art", "--endpoint", address}},
	} {
		o := kiln(t, append([]string{"diff", dir}, c.args...)...)
		if all := o.stdout + o.stderr; o.code != c.code || !strings.Contains(all, c.says) || strings.Contains(all, "hunter2") {
			t.Errorf("%q: %+v", c.args, o)
		}
	}
	putFile(t, dir, "spritekiln.lock", []byte("{"))
	says(t, 1, "spritekiln.lock:1: It is damaged", "diff", dir)
}

func TestDiffDoesNotCallAnotherTrimNewPixels(t *testing.T) {
	dir := t.TempDir()
	projecttest.Project{T: t, Dir: dir}.Save("units/elves/a.png", projecttest.Blot(1, 20, 20, 4))
	says(t, 0, "release 1", "publish", dir)
	putFile(t, dir, "units/elves/a.png.toml", []byte("trim = false\n"))
	says(t, 0, "same pixels; trim: not set → false", "diff", dir)
}
