package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/zalando/go-keyring"

	"spritekiln/app/cli"
	"spritekiln/app/keys/keystest"
)

// says runs kiln, and expects an exit code and some words on either stream.
func says(t *testing.T, code int, words string, args ...string) {
	t.Helper()
	if o := kiln(t, args...); o.code != code || !strings.Contains(o.stdout+o.stderr, words) {
		t.Fatalf("kiln %q: want %d and %q, got %+v", args, code, words, o)
	}
}

func TestPublishCountsWhatItUploads(t *testing.T) {
	dir := tinyProject(t)
	t.Chdir(t.TempDir())
	var dry, first, again struct {
		built
		Uploaded, Unchanged, Release int
		Changes                      struct{ Added []string }
	}
	kiln(t, "publish", dir, "--to", "out", "--dry-run", "--json").json(t, &dry)
	if _, err := os.Stat("out"); err == nil {
		t.Error("a dry run made the target")
	}
	kiln(t, "publish", dir, "--to", "out", "--json").json(t, &first)
	kiln(t, "upload", dir, "--to", "out", "--json").json(t, &again)
	if _, err := os.Stat("out/manifest.json"); err != nil {
		t.Error("--to is not taken from the current folder:", err)
	}
	if first.Uploaded == 0 || first.Uploaded != dry.Uploaded || first.Unchanged != 0 || len(first.Changes.Added) != 3 || first.Sprites != 2 ||
		again.Uploaded != 0 || again.Unchanged != first.Uploaded || again.Release != 1 {
		t.Errorf("dry: %+v\nfirst: %+v\nagain: %+v", dry, first, again)
	}
}

func TestLookingAfterARelease(t *testing.T) {
	t.Chdir(tinyProject(t))
	says(t, 0, "Nothing has been published", "history")
	says(t, 1, "never uploaded", "verify")
	says(t, 0, "release 1", "publish")
	says(t, 0, "all is as it should be", "verify", "artwork")
	says(t, 1, "still in this folder", "remove", "artwork")
	if err := os.Remove("artwork/fog.png"); err != nil {
		t.Fatal(err)
	}
	says(t, 0, "takes 1 file out", "remove", ".", "artwork/fog.png")
	says(t, 1, "is still live", "verify")
	says(t, 0, "artwork/fog.png", "publish")
	says(t, 0, "Release 1, of", "rollback")
	says(t, 0, "rolled back", "history")
	says(t, 0, "Release 2, of", "rollback", "2")

	says(t, 0, "nothing to prune", "prune", "--keep", "1")
	says(t, 0, "Nothing was deleted", "prune", "--keep", "1", "--grace", "0d")
	var pruned struct {
		Files   []string
		Deleted int
	}
	kiln(t, "prune", "--keep", "1", "--grace", "0", "--yes", "--json").json(t, &pruned)
	if left, _ := filepath.Glob("published/artwork/*"); len(left) > 0 || pruned.Deleted != len(pruned.Files) ||
		!slices.ContainsFunc(pruned.Files, func(f string) bool { return strings.HasPrefix(f, "artwork/fog.") }) {
		t.Errorf("pruned %+v, and left %q", pruned, left)
	}
	says(t, 1, "no release 1", "rollback", ".", "1")
}

func TestWrongUseOfThePublishingCommands(t *testing.T) {
	t.Chdir(tinyProject(t))
	for _, line := range []string{
		"publish --shard 0/2", "publish --shard 3/2", "publish --shard 2", "publish --keep ours", "publish --keep mine,both", "publish --to=",
		"publish --to https://example.invalid/art", "publish --endpoint https://example.invalid", "publish --public-url example.invalid",
		"rollback . latest", "rollback 0", "prune --grace week", "prune --grace=-1h", "prune --keep=-1", "prune --yes --dry-run",
		"remove", "remove .", "keys", "keys show", "publish --only artwork", "promote --from published", "promote --to out",
		"fetch --release 2", "fetch artwork --release 0",
	} {
		says(t, 2, "--help", strings.Fields(line)...)
	}
}

func TestTheSettingsPublicURLGoesWithTheirTargetOnly(t *testing.T) {
	t.Chdir(tinyProject(t))
	server := httptest.NewServer(http.FileServer(http.Dir("published")))
	defer server.Close()
	putFile(t, ".", "spritekiln.toml", []byte("[target]\npublic_url = \""+server.URL+"\"\n"))
	says(t, 0, "Cache-Control", "publish")
	says(t, 1, "CORS", "verify", "--to", "published")
	says(t, 0, "release 1", "publish", "--to", t.TempDir(), "--strict")
}

func TestKeysGoToTheKeyringAndNowhereElse(t *testing.T) {
	const secret = "hunter2hunter2"
	keyring.MockInit()
	keystest.Isolate(t)
	backend := s3mem.New()
	if err := backend.CreateBucket("art"); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(gofakes3.New(backend).Server())
	defer server.Close()
	t.Chdir(tinyProject(t))
	says(t, 1, "needs no keys", "keys", "test")
	putFile(t, ".", "spritekiln.toml", []byte("[target]\nto = \"s3://art/game\"\nendpoint = \""+server.URL+"\"\n"))
	says(t, 1, "There are no keys", "publish")
	says(t, 1, "No keys were given", "keys", "set")

	var out strings.Builder
	if code := cli.Run(t.Context(), []string{"keys", "set"}, strings.NewReader("id\r\n"+secret+"\r\n"), &out, &out); code != 0 || strings.Contains(out.String(), secret) {
		t.Fatal(code, out.String())
	}
	says(t, 0, "in the system keyring", "keys", "test")
	says(t, 0, "release 1 at s3://art/game", "publish")
	err := filepath.WalkDir(".", func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), secret) {
			t.Errorf("%s holds the secret", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	says(t, 0, "has no keys", "keys", "forget")
	says(t, 1, "There are no keys", "keys", "test")
}
