package workspace_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
)

func TestSavingsAreAgainstTheArtistsFiles(t *testing.T) {
	var file bytes.Buffer
	uncompressed := png.Encoder{CompressionLevel: png.NoCompression}
	if err := uncompressed.Encode(&file, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, name := range []string{"icons/a.png", "icons/b.png", "artwork/c.png"} {
		disk := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(disk), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(disk, file.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r, err := pipeline.Build(t.Context(), dir, pipeline.Options{Through: progress.Compress})
	if err != nil {
		t.Fatal(err)
	}
	got, _ := workspace.Savings(r.Catalog)
	each := size.FileBytes(file.Len())
	if len(got) != 2 || got[0].Name != "icons" || got[0].Before != 2*each || got[1].Before != each || got[0].Plus(got[1]).After != r.Summary.WinnerBytes {
		t.Errorf("each file has %d bytes, and the savings are %#v", each, got)
	}
}

func TestASavingIsWorded(t *testing.T) {
	for want, s := range map[string]workspace.Saving{"99% smaller": {Before: 1000, After: 1}, "50% larger": {Before: 10, After: 15}, "": {After: 5}} {
		if s.String() != want {
			t.Errorf("got %q, want %q", s, want)
		}
	}
}
