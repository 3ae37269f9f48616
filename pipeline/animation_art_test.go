package pipeline_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"iter"
	"os"
	"path/filepath"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// studio is a project whose art a test draws.
type studio struct {
	t   *testing.T
	dir string
}

func newStudio(t *testing.T) studio { return studio{t, t.TempDir()} }

func (s studio) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s studio) write(path, content string) {
	s.t.Helper()
	file := filepath.Join(s.dir, path)
	s.must(os.MkdirAll(filepath.Dir(file), 0o777))
	s.must(os.WriteFile(file, []byte(content), 0o666))
}

func (s studio) save(path string, img image.Image) {
	s.t.Helper()
	var data bytes.Buffer
	s.must((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, img))
	s.write(path, data.String())
}

func (s studio) set(changes ...project.Change) {
	s.t.Helper()
	s.must(project.Edit(s.dir, changes...))
}

func (s studio) pack() *pipeline.Result {
	s.t.Helper()
	r, err := pipeline.Build(s.t.Context(), s.dir, pipeline.Options{Through: progress.Pack, Preview: true})
	s.must(err)
	return r
}

// build runs every stage, and returns a group's index as a game would read it.
func (s studio) build(group string) (*pipeline.Result, format.Index) {
	s.t.Helper()
	r, err := pipeline.Build(s.t.Context(), s.dir, pipeline.Options{})
	s.must(err)
	if r.Release == nil {
		s.t.Fatal(r.Problems)
	}
	var manifest format.Manifest
	var index format.Index
	s.must(json.Unmarshal(s.published(format.ManifestPath), &manifest))
	s.must(json.Unmarshal(s.published(manifest.Groups[group]), &index))
	return r, index
}

func (s studio) published(path string) []byte {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, project.DistDir, path))
	s.must(err)
	return data
}

// decode uses the standard library, which wrote none of the pipeline's PNGs.
func (s studio) decode(data []byte) image.Image {
	s.t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	s.must(err)
	return img
}

func (s studio) original(r *pipeline.Result, p lock.Picture) image.Image {
	s.t.Helper()
	data, err := r.Read(p.Files["png"])
	s.must(err)
	return s.decode(data)
}

// bake draws a sheet. Paint colours a pixel of a frame.
func bake(columns, rows, w, h int, paint func(frame int, at image.Point) color.NRGBA) *image.NRGBA {
	sheet := image.NewNRGBA(image.Rect(0, 0, columns*w, rows*h))
	for y := range rows * h {
		for x := range columns * w {
			sheet.SetNRGBA(x, y, paint(y/h*columns+x/w, image.Pt(x%w, y%h)))
		}
	}
	return sheet
}

// figure paints a box that moves right by step each frame, and has a faint left edge.
func figure(box image.Rectangle, step int) func(int, image.Point) color.NRGBA {
	return func(frame int, at image.Point) color.NRGBA {
		if at.X -= frame * step; !at.In(box) {
			return color.NRGBA{}
		}
		return color.NRGBA{R: uint8(at.X), G: uint8(at.Y), B: uint8(40 * frame), A: uint8(min(255, 20+100*(at.X-box.Min.X)))}
	}
}

// framePixel is what a game draws at a point of a frame, by the rules of docs/formats.md.
func framePixel(sheet image.Image, columns int, size format.Size, cells []format.Cell, frame int, at image.Point) color.NRGBA {
	from := at.Add(image.Pt(frame%columns*size.W, frame/columns*size.H))
	if cells != nil {
		c := cells[frame]
		if at = at.Sub(image.Pt(c[4], c[5])); !at.In(image.Rect(0, 0, c[2], c[3])) {
			return color.NRGBA{}
		}
		from = at.Add(image.Pt(c[0], c[1]))
	}
	if c, _ := color.NRGBAModel.Convert(sheet.At(from.X, from.Y)).(color.NRGBA); c.A > 0 {
		return c
	}
	return color.NRGBA{}
}

// points yields each pixel of a frame.
func points(size format.Size) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range size.W * size.H {
			if !yield(image.Pt(i%size.W, i/size.W)) {
				return
			}
		}
	}
}
