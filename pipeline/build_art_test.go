package pipeline_test

import (
	"encoding/json"
	"image"
	"image/color"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// blot draws a noisy w × h picture, with soft edges, inside a clear margin.
func blot(seed uint64, w, h, margin int) *image.NRGBA {
	random := rand.New(rand.NewPCG(seed, 1))
	img := image.NewNRGBA(image.Rect(0, 0, w+2*margin, h+2*margin))
	for at := range points(format.Size{W: w, H: h}) {
		c := color.NRGBA{R: uint8(3*at.X + random.IntN(16)), G: uint8(3 * at.Y), B: uint8(seed * 37), A: 255}
		if at.X == 0 || at.Y == h-1 {
			c.A = uint8(1 + random.IntN(254))
		}
		img.SetNRGBA(at.X+margin, at.Y+margin, c)
	}
	return img
}

func (s studio) run(o pipeline.Options) *pipeline.Result {
	s.t.Helper()
	r, err := pipeline.Build(s.t.Context(), s.dir, o)
	s.must(err)
	return r
}

func (s studio) remove(path string) {
	s.t.Helper()
	s.must(os.RemoveAll(filepath.Join(s.dir, path)))
}

// tree returns the content of every file at or under some paths.
func (s studio) tree(paths ...string) map[string]string {
	s.t.Helper()
	files, root := map[string]string{}, os.DirFS(s.dir)
	for _, path := range paths {
		s.must(fs.WalkDir(root, path, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(root, path)
			files[path] = string(data)
			return err
		}))
	}
	return files
}

// atlases builds, and reads a group's coordinates from dist.
func (s studio) atlases(group string) (all []format.Coordinates) {
	s.t.Helper()
	_, index := s.build(group)
	for _, atlas := range index.Atlases {
		var c format.Coordinates
		s.must(json.Unmarshal(s.published(atlas.Coordinates), &c))
		all = append(all, c)
	}
	return all
}

// checkCrops cuts each sprite out of its published PNG, as a game would, and
// holds it to its source. The sheets must have these sprites and no others.
func (s studio) checkCrops(atlases []format.Coordinates, sources map[string]*image.NRGBA) {
	s.t.Helper()
	visible := func(c color.Color) color.NRGBA {
		if straight, _ := color.NRGBAModel.Convert(c).(color.NRGBA); straight.A > 0 {
			return straight
		}
		return color.NRGBA{}
	}
	var found []string
	for _, c := range atlases {
		sheet := s.decode(s.published(strings.TrimSuffix(c.Image, "png") + c.Version + ".png"))
		for name, f := range c.Frames {
			if found = append(found, name); sources[name] == nil {
				continue
			}
			whole, offset := format.Size{W: f.W, H: f.H}, image.Point{}
			if f.Source != nil {
				whole, offset = *f.Source, image.Point(*f.Offset)
			}
			if want := sources[name].Rect.Size(); image.Pt(whole.W, whole.H) != want {
				s.t.Fatalf("%s is %v, want %v", name, whole, want)
			}
			for at := range points(whole) {
				var got color.NRGBA
				if in := at.Sub(offset); in.In(image.Rect(0, 0, f.W, f.H)) {
					got = visible(sheet.At(f.X+in.X, f.Y+in.Y))
				}
				if want := visible(sources[name].At(at.X, at.Y)); got != want {
					s.t.Fatalf("%s has %v at %v, want %v", name, got, at, want)
				}
			}
		}
	}
	if slices.Sort(found); !slices.Equal(found, slices.Sorted(maps.Keys(sources))) {
		s.t.Fatalf("the sheets hold %v, want %v", found, slices.Sorted(maps.Keys(sources)))
	}
}

func wantProblem(t *testing.T, problems problem.List, severity problem.Severity, path, words string) {
	t.Helper()
	if !slices.ContainsFunc(problems, func(p problem.Problem) bool {
		return p.Severity == severity && p.Path == path && strings.Contains(p.Text, words) && p.Fix != ""
	}) {
		t.Errorf("want a %s for %s that says %q and has a fix, got:\n%v", severity, path, words, problems)
	}
}
