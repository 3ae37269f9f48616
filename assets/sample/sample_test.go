package sample_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"spritekiln/assets/sample"
)

// written writes the sample into dir and returns every file there by its path.
func written(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	if err := sample.Write(dir); err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWritesTheSameArtAndKeepsWhatIsThere(t *testing.T) {
	const mine = "artwork/valley.png"
	want := written(t, filepath.Join(t.TempDir(), "new", "folder"))
	if want[mine] == nil {
		t.Fatalf("the sample has no %s", mine)
	}
	want[mine] = []byte("the artist's own")

	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "artwork"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, mine), want[mine], 0o666); err != nil {
		t.Fatal(err)
	}
	if !maps.EqualFunc(written(t, dir), want, bytes.Equal) {
		t.Error("the second folder differs from the first in more than the artist's file")
	}
}

func TestReportsAFolderThatCannotBeMade(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := sample.Write(file); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("got %v, want an error that names %s", err, file)
	}
}

func TestPictures(t *testing.T) {
	files, pixels := written(t, t.TempDir()), 0
	for name, data := range files {
		if path.Ext(name) != ".png" {
			continue
		}
		img, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		pixels += img.Bounds().Dx() * img.Bounds().Dy()
		switch category, _, _ := strings.Cut(name, "/"); {
		case strings.HasSuffix(name, ".9.png"):
			// TestTheSampleHoldsATimedUnitAndAPanel, in app/cli, reads its guides.
		case category == "blend":
			checkHeights(t, name, img)
		case category == "animations" && path.Base(name) != "still.png":
			checkGrid(t, name, img, files[path.Dir(name)+"/unit.json"])
		case category != "artwork" && category != "portraits":
			checkFrame(t, name, img, img.Bounds(), true)
		}
	}
	if pixels < 1e6 || pixels > 3.3e6 {
		t.Errorf("the sample has %d pixels; many tests build it, so keep it near three million", pixels)
	}
}

// checkFrame wants something drawn in a used frame, and nothing cut off by its edge.
func checkFrame(t *testing.T, name string, img image.Image, frame image.Rectangle, used bool) {
	t.Helper()
	var drawn image.Rectangle
	for y := frame.Min.Y; y < frame.Max.Y; y++ {
		for x := frame.Min.X; x < frame.Max.X; x++ {
			if _, _, _, a := img.At(x, y).RGBA(); a > 0x4000 {
				drawn = drawn.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if drawn.Empty() == used || !drawn.In(frame.Inset(1)) {
		t.Errorf("%s: frame %v (used: %v) is drawn over %v", name, frame, used, drawn)
	}
}

func checkGrid(t *testing.T, name string, img image.Image, unitFile []byte) {
	t.Helper()
	var unit struct {
		Animations map[string]struct{ Columns, Rows, Frames int }
	}
	if err := json.Unmarshal(unitFile, &unit); err != nil {
		t.Fatalf("%s: unit.json: %v", name, err)
	}
	animation, _, _ := strings.Cut(path.Base(name), "_")
	grid, size := unit.Animations[animation], img.Bounds().Size()
	if grid.Frames == 0 || size.X%grid.Columns != 0 || size.Y%grid.Rows != 0 {
		t.Fatalf("%s is %v, and its grid is %+v", name, size, grid)
	}
	w, h := size.X/grid.Columns, size.Y/grid.Rows
	for i := range grid.Columns * grid.Rows {
		checkFrame(t, name, img, image.Rect(0, 0, w, h).Add(image.Pt(i%grid.Columns*w, i/grid.Columns*h)), i < grid.Frames)
	}
}

func checkHeights(t *testing.T, name string, img image.Image) {
	t.Helper()
	levels, hiddenColour := map[uint8]bool{}, false
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			c, _ := img.At(x, y).(color.NRGBA)
			levels[c.A] = true
			hiddenColour = hiddenColour || c.A == 0 && c.R > 0
		}
	}
	if len(levels) < 200 || !hiddenColour {
		t.Errorf("%s has %d levels of alpha; colour under alpha 0: %v", name, len(levels), hiddenColour)
	}
}
