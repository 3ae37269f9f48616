package pipeline_test

import (
	"fmt"
	"image"
	"image/color"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

const smallSheets = "effort = \"fast\"\n[pack]\nsheet_size = 128\n"

// army is a project with one group that needs several sheets.
func army(t *testing.T) (studio, map[string]*image.NRGBA) {
	s, sprites := newStudio(t), map[string]*image.NRGBA{}
	s.write("spritekiln.toml", smallSheets)
	for i := range 24 {
		name := fmt.Sprintf("units/elves/%c", 'a'+i)
		sprites[name] = blot(uint64(i), 20+i*7%30, 25+i*11%30, i%4)
		s.save(name+".png", sprites[name])
	}
	return s, sprites
}

func sheetHashes(r *pipeline.Result) map[string]string {
	hashes := map[string]string{}
	for key, e := range r.Entries {
		if e.Kind == lock.Sheet && !e.Removed {
			hashes[key] = string(e.Files["png"].Hash)
		}
	}
	return hashes
}

func TestEverySpriteCutsBackOutOfItsSheet(t *testing.T) {
	s, sprites := army(t)
	maps.Copy(sprites, map[string]*image.NRGBA{
		"units/elves/dot": blot(1, 1, 1, 0), "units/elves/blank": blot(1, 0, 0, 5),
		"units/elves/deep/down/twin": blot(0, 20, 25, 9), "units/elves/#1 50% é?": blot(50, 9, 9, 1),
	})
	for name, img := range sprites {
		s.save(name+".png", img)
	}
	atlases := s.atlases("units/elves")
	s.checkCrops(atlases, sprites)

	frames := map[string]format.Frame{}
	for _, c := range atlases {
		maps.Copy(frames, c.Frames)
		if max(c.Size.W, c.Size.H) > 128 || bits.OnesCount(uint(c.Size.W*c.Size.H)) != 1 {
			t.Errorf("%s is %v", c.Image, c.Size)
		}
	}
	if len(atlases) < 2 {
		t.Errorf("%d sheets, want several", len(atlases))
	}
	if a, twin := frames["units/elves/a"], frames["units/elves/deep/down/twin"]; a.Rect != twin.Rect || a.Source != nil || twin.Offset.X != 9 {
		t.Errorf("twins are at %+v and %+v", a, twin)
	}
}

func TestTheFolderAloneDecidesTheAtlas(t *testing.T) {
	s := newStudio(t)
	want := map[string]string{
		"units/elves/a.png": "atlases/units-elves-0.png", "Units/Elves/more/b.PNG": "atlases/units-elves-0.png",
		"buildings/elves/a.png": "atlases/buildings-elves-0.png", "icons/a.png": "atlases/icons-common-0.png",
		"artwork/elves/a.png": "", "title.png": "",
	}
	for path := range want {
		s.save(path, blot(1, 8, 8, 0))
	}
	r := s.pack()
	for path, sheet := range want {
		if e, ok := r.Entries[path]; !ok || e.Sheet != sheet {
			t.Errorf("%s is on %q, want %q", path, e.Sheet, sheet)
		}
	}
}

func TestASpriteTooLargeIsSkippedByName(t *testing.T) {
	s := newStudio(t)
	s.save("units/elves/wide.png", blot(1, 2045, 2, 0))
	s.save("units/elves/just.png", blot(1, 2044, 2, 30))
	r := s.pack()
	wantProblem(t, r.Problems, problem.Warning, "units/elves/wide.png", "2,045 px wide and a sheet has room for 2,044")
	if r.Summary.Sprites != 1 || r.Problems.Failed() {
		t.Errorf("packed %d sprites, with %v", r.Summary.Sprites, r.Problems)
	}
}

func TestARuleTurnsTrimmingOff(t *testing.T) {
	s := newStudio(t)
	s.write("spritekiln.toml", "[[rules]]\npath = \"icons/whole\"\ntrim = false\n[[rules]]\npath = \"icnos\"\ntrim = false\n")
	s.save("icons/whole.png", blot(1, 8, 8, 4))
	s.save("icons/cut.png", blot(2, 8, 8, 4))
	r := s.pack()
	if whole, cut := r.Entries["icons/whole.png"].Frame, r.Entries["icons/cut.png"].Frame; whole.W != 16 || whole.Source != nil || cut.W != 8 {
		t.Errorf("frames are %+v and %+v", whole, cut)
	}
	wantProblem(t, r.Problems, problem.Warning, "spritekiln.toml", `"icnos" fits no file`)
}

func TestOneChangedSpriteChangesOneSheet(t *testing.T) {
	s, sprites := army(t)
	before := sheetHashes(s.run(pipeline.Options{}))
	for i, name := range []string{"units/elves/c", "units/elves/k"} {
		// The first keeps its size and the second does not.
		old := s.pack().Entries[name+".png"].Frame
		sprites[name] = blot(99, old.W-7*i, old.H-3*i, 2)
		s.save(name+".png", sprites[name])
		r := s.run(pipeline.Options{})
		after := sheetHashes(r)
		changed := slices.DeleteFunc(slices.Collect(maps.Keys(after)), func(key string) bool { return after[key] == before[key] })
		if len(after) != len(before) || len(changed) != 1 || r.Summary.Encoded != 1 {
			t.Fatalf("changing %s changed %v of %d sheets, and encoded %d", name, changed, len(after), r.Summary.Encoded)
		}
		before = after
	}
	s.checkCrops(s.atlases("units/elves"), sprites)
}

func TestRepackForgetsTheLayoutsHistory(t *testing.T) {
	s, sprites := army(t)
	s.run(pipeline.Options{})
	fresh := newStudio(t)
	fresh.write("spritekiln.toml", smallSheets)
	sprites["units/elves/d"] = blot(50, 5, 5, 0)
	for name, img := range sprites {
		s.save(name+".png", img)
		fresh.save(name+".png", img)
	}
	want := sheetHashes(fresh.pack())
	if maps.Equal(sheetHashes(s.pack()), want) {
		t.Fatal("the layout was not kept")
	}
	s.run(pipeline.Options{Through: progress.Pack, Repack: true})
	if got := sheetHashes(s.run(pipeline.Options{})); !maps.Equal(got, want) {
		t.Errorf("the build after a repack has %v, want %v", got, want)
	}
}

func TestAnEditThatKeepsSizeAndTimeIsNoticed(t *testing.T) {
	s, file := newStudio(t), "sounds/horn.wav"
	s.write(file, "first")
	disk := filepath.Join(s.dir, file)
	info, err := os.Stat(disk)
	s.must(err)
	before := s.run(pipeline.Options{}).Entries[file]
	s.write(file, "other")
	s.must(os.Chtimes(disk, info.ModTime(), info.ModTime()))
	after := s.run(pipeline.Options{}).Entries[file]
	if after.Source == before.Source || string(s.published(after.Path(file, "wav"))) != "other" {
		t.Error("the edit was missed")
	}
}

func TestASpriteMissingHereStaysOnItsSheet(t *testing.T) {
	s, sprites := army(t)
	r := s.run(pipeline.Options{})
	neighbours := r.Entries.BySheet()[r.Entries["units/elves/a.png"].Sheet]
	gone, edited := neighbours[0], format.Stem(neighbours[1])
	s.remove(gone)
	s.remove(".spritekiln")
	sprites[edited] = blot(77, 10, 10, 0)
	s.save(edited+".png", sprites[edited])
	s.checkCrops(s.atlases("units/elves"), sprites)
	wantProblem(t, s.pack().Problems, problem.Note, gone, "stays published")
}

func TestADataSpriteKeepsItsHiddenColour(t *testing.T) {
	s := newStudio(t)
	s.write("spritekiln.toml", "[[rules]]\npath = \"terrain/masks\"\ndata = true\n")
	img, hidden := blot(1, 8, 8, 2), color.NRGBA{R: 200, G: 10, B: 90}
	img.SetNRGBA(0, 0, hidden)
	s.save("terrain/masks/a.png", img)
	r := s.pack()
	e := r.Entries["terrain/masks/a.png"]
	sheet := r.Entries[e.Sheet]
	if got := s.original(r, sheet.Picture).At(e.Frame.X, e.Frame.Y); got != hidden || e.Frame.W != 12 || !sheet.Data {
		t.Errorf("its corner is %v, in %+v", got, e.Frame)
	}
}
