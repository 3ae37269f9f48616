package cli_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/app/cli"
)

func TestExportSaysWhatItDid(t *testing.T) {
	dir, out := tinyProject(t), t.TempDir()
	for _, args := range [][]string{{"--out", out}, {"--format", "json"}, {"--format", "unity", "--out", out}} {
		if o := kiln(t, append([]string{"export", dir}, args...)...); o.code != 2 {
			t.Errorf("%q gave %+v", args, o)
		}
	}
	putFile(t, out, "atlases/units-elves.atlas", []byte("mine"))
	args := []string{"export", dir, "--format", "atlas", "--out", out}
	if o := kiln(t, args...); o.code != 1 || !strings.Contains(o.stderr, "--force") {
		t.Errorf("a file in the way gave %+v", o)
	}
	var result struct {
		OK                bool
		Written, Replaced []string
	}
	kiln(t, append(args, "--force", "--json")...).json(t, &result)
	if !result.OK || !slices.Contains(result.Written, "atlases/units-elves-0.png") || len(result.Replaced) != 1 {
		t.Errorf("got %+v", result)
	}
	if o := kiln(t, args...); o.code != 0 || !strings.Contains(o.stdout, "0 files written") {
		t.Errorf("a second export gave %+v", o)
	}
}

func TestExportFetchesArtThatIsOnlyOnTheTarget(t *testing.T) {
	dir, target, here := tinyProject(t), t.TempDir(), t.TempDir()
	kiln(t, "publish", dir, "--to", target)
	kiln(t, "export", dir, "--format", "json", "--out", here)
	lock, err := os.ReadFile(filepath.Join(dir, "spritekiln.lock"))
	if err != nil {
		t.Fatal(err)
	}
	clone, there := t.TempDir(), t.TempDir()
	putFile(t, clone, "spritekiln.lock", lock)
	args := []string{"export", clone, "--format", "json", "--out", there}
	o := kiln(t, args...)
	if left, _ := os.ReadDir(there); o.code != 1 || !strings.Contains(o.stderr, "not on this machine") || len(left) > 0 {
		t.Fatalf("with no target it gave %+v, and left %v", o, left)
	}
	o = kiln(t, append(args, "--to", target)...)
	for _, path := range []string{"atlases/units-elves-0.png", "atlases/units-elves-0.json"} {
		want, _ := os.ReadFile(filepath.Join(here, path))
		if got, err := os.ReadFile(filepath.Join(there, path)); err != nil || string(got) != string(want) {
			t.Errorf("%s differs from the one made with the art: %v, %+v", path, err, o)
		}
	}
}

func TestExportWatchesForSaves(t *testing.T) {
	dir := tinyProject(t)
	out := filepath.Join(dir, "game")
	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan int, 1)
	go func() {
		ended <- cli.Run(ctx, []string{"export", dir, "--format", "css", "--out", out, "--watch"}, nil, io.Discard, io.Discard)
	}()
	awaitSprite := func(name string) {
		for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if css, _ := os.ReadFile(filepath.Join(out, "atlases", "units-elves.css")); strings.Contains(string(css), name) {
				return
			}
		}
		t.Errorf("%s was never exported", name)
	}
	awaitSprite("units/elves/a")
	putFile(t, dir, "units/elves/new.png", []byte("half a picture"))
	putFile(t, dir, "units/elves/new.png", haze(t, 8, 8))
	awaitSprite("units/elves/new")
	interrupt()
	<-ended
}
