package main

import (
	"os"
	"path/filepath"
	"testing"
)

// Identical sprites are stored once, which would flatter a benchmark.
func TestEverySpriteDiffers(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "art")
	if err := write(dir, sprites(250, 100, 32)); err != nil {
		t.Fatal(err)
	}
	groups, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*.png"))
	distinct := map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		distinct[string(data)] = true
	}
	if len(groups) != 3 || len(distinct) != 250 {
		t.Errorf("got %d distinct sprites in %d groups, want 250 in 3", len(distinct), len(groups))
	}
	if write(dir, sprites(1, 1, 32)) == nil {
		t.Error("wrote into a folder that was already there")
	}
}

func TestEverySheetOfAUnitDiffers(t *testing.T) {
	distinct := map[string]bool{}
	for _, f := range units(2, 32) {
		data, err := f.content()
		if err != nil {
			t.Fatal(err)
		}
		distinct[string(data)] = true
	}
	// The units share one unit.json.
	if want := 2*2*8*3 + 1; len(distinct) != want {
		t.Errorf("got %d distinct files, want %d", len(distinct), want)
	}
}
