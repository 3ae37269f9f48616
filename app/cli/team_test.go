package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// served returns what players get for each sound in a folder target.
func served(t *testing.T, cdn string, names ...string) (sounds []string) {
	t.Helper()
	player := t.TempDir()
	says(t, 0, "Fetched", append([]string{"fetch", player, "--to", cdn}, names...)...)
	for _, name := range names {
		sounds = append(sounds, contentOf(t, player, name))
	}
	return sounds
}

func contentOf(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const horn, drum = "sounds/horn.ogg", "sounds/drum.ogg"

// twoArtists returns two folders that have both published the same two sounds.
func twoArtists(t *testing.T) (ann, bob, cdn string) {
	ann, bob, cdn = t.TempDir(), t.TempDir(), t.TempDir()
	for _, dir := range []string{ann, bob} {
		putFile(t, dir, horn, []byte("first horn"))
		putFile(t, dir, drum, []byte("first drum"))
		says(t, 0, "release 1", "publish", dir, "--to", cdn)
	}
	return ann, bob, cdn
}

func TestAnAnswerCoversOnlyTheFilesThatItNames(t *testing.T) {
	ann, bob, cdn := twoArtists(t)
	for _, name := range []string{horn, drum} {
		putFile(t, ann, name, []byte("ann's"))
		putFile(t, bob, name, []byte("bob's"))
	}
	says(t, 0, "release 2", "publish", ann, "--to", cdn)
	says(t, 1, "--keep mine or --keep theirs, and --only "+horn, "publish", bob, "--to", cdn)
	says(t, 1, "no art of that name", "publish", bob, "--to", cdn, "--keep", "mine", "--only", "sounds/hron.ogg")

	var refused struct {
		Conflicts []struct{ Path, Reason string }
	}
	kiln(t, "publish", bob, "--to", cdn, "--keep", "mine", "--only", horn, "--json").json(t, &refused)
	if c := refused.Conflicts; len(c) != 1 || c[0].Path != drum || c[0].Reason != "both-changed" {
		t.Errorf("the conflicts are %+v", c)
	}
	says(t, 0, "Fetched 1 file", "fetch", bob, drum, "--to", cdn)
	says(t, 0, "release 3", "publish", bob, "--to", cdn, "--keep", "both,mine")
	if got := served(t, cdn, horn, drum); !slices.Equal(got, []string{"bob's", "ann's"}) {
		t.Errorf("players get %q", got)
	}
}

func TestFetchTakesWhatIsBehindAndTrashesWhatItReplaces(t *testing.T) {
	ann, bob, cdn := twoArtists(t)
	putFile(t, ann, horn, []byte("second horn"))
	says(t, 0, "release 2", "publish", ann, "--to", cdn)
	says(t, 0, "kiln fetch "+horn, "publish", bob, "--to", cdn)

	var got struct {
		Fetched []struct{ Path, Trashed string }
	}
	kiln(t, "fetch", bob, "--to", cdn, "--json").json(t, &got)
	if len(got.Fetched) != 1 || contentOf(t, bob, horn) != "second horn" || contentOf(t, bob, got.Fetched[0].Trashed) != "first horn" {
		t.Fatalf("fetched %+v", got)
	}
	says(t, 0, "Fetched 1 file", "fetch", bob, horn, "--release", "1", "--to", cdn)
	says(t, 0, "release 3", "publish", bob, "--to", cdn)
	if got := served(t, cdn, horn); got[0] != "first horn" {
		t.Errorf("players get %q", got)
	}
}

func TestNamedTargetsArePublishedToAndPromoted(t *testing.T) {
	dir, production := t.TempDir(), t.TempDir()
	putFile(t, dir, "spritekiln.toml", []byte("[target]\nto = 'staging'\n[targets.staging]\nto = 'out'\n[targets.production]\nto = '"+production+"'\n"))
	t.Chdir(dir)
	for _, take := range []string{"first", "second"} {
		putFile(t, dir, horn, []byte(take))
		says(t, 0, filepath.Join(dir, "out"), "publish", "-m", "The "+take+" take")
	}
	says(t, 1, "one line", "publish", "-m", "two\nlines")
	says(t, 0, "dry run", "promote", "--from", "staging", "--to", "production", "--dry-run")
	says(t, 0, "Nothing has been published", "history", "--to", "production")
	says(t, 0, "release 1 at "+production, "promote", "1", "--from", "staging", "--to", "production")
	says(t, 0, "The first take", "history", "--to", "Production")
	says(t, 0, "release 2 at "+production, "promote", "--from", "staging", "--to", "production")
	says(t, 1, "are the same", "promote", "--from", "out", "--to", "staging")
	if got := served(t, production, horn); got[0] != "second" {
		t.Errorf("players get %q", got)
	}
}

func TestAStrictPublishExitsWith1OnlyIfNothingWentLive(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, ".", horn, []byte("toot"))
	putFile(t, ".", "spritekiln.toml", []byte("[[rules]]\npath = 'icnos'\ntrim = false\n"))
	says(t, 1, "is as it was", "publish", "--strict")
	says(t, 0, "Nothing has been published", "history")

	// This server sends no Cache-Control, which shows only once the release is live.
	server := httptest.NewServer(http.FileServer(http.Dir("published")))
	defer server.Close()
	putFile(t, ".", "spritekiln.toml", nil)
	says(t, 3, "release 1", "publish", "--strict", "--public-url", server.URL)
}

func TestANameThatAShellWouldActOnIsNotPutInACommand(t *testing.T) {
	const name = "sounds/$(horn).ogg"
	ann, bob, cdn := twoArtists(t)
	putFile(t, ann, name, []byte("ann's"))
	putFile(t, bob, name, []byte("bob's"))
	says(t, 0, "release 2", "publish", ann, "--to", cdn)
	if out := kiln(t, "publish", bob, "--to", cdn).stderr; !strings.Contains(out, "--only NAME") {
		t.Error(out)
	}
}
