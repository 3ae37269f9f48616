// Package viewertest draws a small project for the tests of the views that show
// pictures, and points at those pictures as a user would.
package viewertest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer"
)

// Project is a folder of art.
type Project struct {
	t   testing.TB
	Dir string
}

// Frame is the side of a baked frame.
const Frame = 40

// New draws three factions, a baked unit with two directions and two angles, a
// painting and a data image.
func New(t testing.TB) Project {
	p := Empty(t)
	p.Draw("units/elves/ranger.png", Blob(48, 48, image.Rect(5, 9, 35, 45), 1))
	p.Draw("units/elves/twin.png", Blob(48, 48, image.Rect(5, 9, 35, 45), 1))
	for i := range 3 {
		p.Draw(fmt.Sprintf("units/elves/run_%d.png", i+1), Blob(32, 32, image.Rect(2+i, 4, 26+i, 30), 10+i))
	}
	p.Draw("units/orcs/grunt.png", Blob(64, 64, image.Rect(0, 0, 64, 64), 2))
	p.Draw("units/trolls/whelp.png", Blob(16, 16, image.Rect(0, 0, 16, 16), 3))
	p.Draw("terrain/sand/dune.png", Blob(24, 24, image.Rect(0, 0, 24, 24), 4))
	p.Draw("artwork/valley.png", Blob(96, 64, image.Rect(0, 0, 96, 64), 5))
	p.Draw("blend/hills.png", Blob(48, 48, image.Rect(8, 8, 40, 40), 6))
	p.Write("animations/elves/scout/unit.json", []byte(`{"tiles": 1, "animations": {
		"idle": {"columns": 4, "rows": 1, "frames": 4, "fps": 50}, "walk": {"columns": 4, "rows": 1, "frames": 4, "fps": 50}}}`))
	for i, name := range []string{"idle", "walk_e_20", "walk_e_40", "walk_w_20", "walk_w_40"} {
		p.Draw("animations/elves/scout/"+name+".png", Blob(4*Frame, Frame, image.Rect(0, 10, 4*Frame, 30), 20+i))
	}
	return p
}

// Empty returns a project with no art.
func Empty(t testing.TB) Project { return Project{t, t.TempDir()} }

// Blob is a clear picture with a grainy gradient in box. Lossy encodes win on it.
func Blob(w, h int, box image.Rectangle, seed int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, w, h))
	grain := rand.New(rand.NewPCG(uint64(seed), 0))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			level := func(base int) uint8 { return uint8(base + grain.IntN(24)) }
			picture.SetNRGBA(x, y, color.NRGBA{level(x * 200 / w), level(y * 200 / h), level(seed * 53 % 200), 255})
		}
	}
	return picture
}

// Draw saves a picture at a project path.
func (p Project) Draw(path string, picture image.Image) {
	var data bytes.Buffer
	p.must(png.Encode(&data, picture))
	p.Write(path, data.Bytes())
}

// Write saves a file at a project path.
func (p Project) Write(path string, data []byte) {
	disk := filepath.Join(p.Dir, path)
	p.must(os.MkdirAll(filepath.Dir(disk), 0o777))
	p.must(os.WriteFile(disk, data, 0o666))
}

// Edit changes the settings.
func (p Project) Edit(changes ...project.Change) { p.must(project.Edit(p.Dir, changes...)) }

// Build builds up to a viewer, as the window does.
func (p Project) Build(through progress.Stage) *pipeline.Result {
	p.t.Helper()
	r, err := pipeline.Build(p.t.Context(), p.Dir, pipeline.Options{Through: through, Preview: true})
	p.must(err)
	if r.Problems.Failed() {
		p.t.Fatal(r.Problems)
	}
	return r
}

func (p Project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Over returns the pointer over the middle of a pixel of a viewer's picture.
func Over(s *viewer.Viewer, pixel image.Point) *fyne.PointEvent {
	r := s.Viewport().OnScreen(image.Rectangle{Min: pixel, Max: pixel.Add(image.Pt(1, 1))})
	return &fyne.PointEvent{Position: fyne.NewPos(float32(r.Min.X+r.Max.X)/2, float32(r.Min.Y+r.Max.Y)/2)}
}

// Seen returns the colour on the screen over a pixel of a viewer's picture, or
// the zero colour while it is being drawn.
func Seen(s *viewer.Viewer, pixel image.Point) color.NRGBA {
	drawn := s.Drawn()
	at := Over(s, pixel).Position
	if drawn == nil {
		return color.NRGBA{}
	}
	return color.NRGBAModel.Convert(drawn.At(int(at.X), int(at.Y))).(color.NRGBA)
}

// Await waits until a view says all of some things.
func Await(t testing.TB, h *viewtest.Host, v view.View, phrases ...string) {
	t.Helper()
	h.Until(t, strings.Join(phrases, ", "), func() bool {
		words := viewtest.Words(v.Content())
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(words, phrase) })
	})
}

// Open shows a view of a result, and leaves it when the test ends.
func Open[V view.View](t testing.TB, newView func(view.Host) view.View, r *pipeline.Result) (*viewtest.Host, V) {
	h := viewtest.NewHost(t)
	v := newView(h)
	h.Open(v)
	v.Update(r)
	t.Cleanup(v.Leave)
	return h, v.(V)
}
