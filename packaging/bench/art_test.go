//go:build unix

package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestChangesReachOnlyTheCopy(t *testing.T) {
	var original bytes.Buffer
	elsewhere, art, copied := filepath.Join(t.TempDir(), "hero.png"), t.TempDir(), t.TempDir()
	img := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	img.Set(1, 0, color.White)
	for _, err := range []error{
		png.Encode(&original, img),
		os.WriteFile(elsewhere, original.Bytes(), 0o666),
		os.Mkdir(filepath.Join(art, "units"), 0o777),
		os.WriteFile(filepath.Join(art, "spritekiln.toml"), []byte("[[rules]]\npath = 'units'\nfollow_links = true\n"), 0o666),
		os.Symlink(elsewhere, filepath.Join(art, "units", "hero.png")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	hero, err := copyArt(t.Context(), art, copied)
	if err != nil || hero == nil {
		t.Fatalf("copyArt gave %v, %v", hero, err)
	}

	seen := map[string]bool{original.String(): true}
	for range 3 {
		if err := hero.change(); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(filepath.Join(copied, "units", "hero.png"))
		if err != nil || seen[string(data)] {
			t.Fatalf("a change gave a file that the cache has seen before (%v)", err)
		}
		seen[string(data)] = true
	}
	if data, err := os.ReadFile(elsewhere); err != nil || !bytes.Equal(data, original.Bytes()) {
		t.Errorf("the original changed (%v)", err)
	}
}
