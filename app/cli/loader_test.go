package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLoaderUpdatesItsOwnFilesAndNoOthers(t *testing.T) {
	game := t.TempDir()
	entry := filepath.Join(game, "src", "spritekiln.js")
	putFile(t, game, "src/main.js", []byte("mine"))
	for _, out := range []string{filepath.Dir(entry), entry} {
		putFile(t, game, "src/spritekiln.js", []byte("old"))
		var got struct {
			Entry string
			Files []string
		}
		kiln(t, "loader", out, "--json").json(t, &got)
		written, _ := os.ReadFile(entry)
		mine, _ := os.ReadFile(filepath.Join(game, "src", "main.js"))
		if got.Entry != entry || !slices.Contains(got.Files, filepath.Join(game, "src", "spritekiln.d.ts")) ||
			!strings.Contains(string(written), "export async function open") || string(mine) != "mine" {
			t.Errorf("%s: %+v", out, got)
		}
	}
	if o := kiln(t, "loader", filepath.Join(game, "src", "main.js")); o.code != 2 {
		t.Errorf("given a script: %+v", o)
	}
}
