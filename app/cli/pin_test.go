package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryCommandThatMakesAReleaseLivePrintsItsManifest(t *testing.T) {
	t.Chdir(tinyProject(t))
	const site = "https://cdn.example.com/game/"
	manifestOf := func(target string, args ...string) string {
		t.Helper()
		var got struct{ Manifest string }
		kiln(t, append(args, "--json")...).json(t, &got)
		immutable, err := os.ReadFile(filepath.Join(target, got.Manifest))
		live, _ := os.ReadFile(filepath.Join(target, "manifest.json"))
		if err != nil || got.Manifest == "manifest.json" || string(immutable) != string(live) {
			t.Fatalf("%q gives %q (%v)", args, got.Manifest, err)
		}
		return got.Manifest
	}
	says := func(want string, args ...string) {
		t.Helper()
		if o := kiln(t, args...); o.code != 0 || !strings.Contains(o.stdout, want) {
			t.Errorf("%q does not say %q: %+v", args, want, o)
		}
	}
	first := manifestOf("published", "publish")
	says(first, "publish")
	putFile(t, ".", "artwork/fog.png", haze(t, 30, 30))
	second := manifestOf("published", "publish")
	production := t.TempDir()
	manifestOf(production, "promote", "--from", "published", "--to", production)
	says(site+first, "history", "--public-url", site)
	says(`"manifestUrl": "`+site+first, "rollback", "--json", "--public-url", site+"manifest.json")
	says(second, "rollback", "2")

	prune := []string{"prune", "--keep=0", "--grace=0s", "--dry-run"}
	says("would get no art. kiln pin keeps a release.\n  "+first, prune...)
	says(site+first, "pin", "1", "--public-url", site)
	says("pinned", "history")
	says(`"manifests": []`, append(prune, "--json")...)
	says("not pinned", "unpin", "1")
	says("\"manifests\": [\n    \""+first, append(prune, "--json")...)
	if o := kiln(t, "pin", "9"); o.code != 1 || !strings.Contains(o.stderr, "no release 9") {
		t.Errorf("%+v", o)
	}
}
