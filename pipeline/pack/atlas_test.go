package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"maps"
	"math/bits"
	"slices"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project/projecttest"
)

// army is a project with one group that needs several sheets.
func army(t *testing.T) (projecttest.Project, map[string]*image.NRGBA) {
	s := projecttest.New(t)
	sprites := map[string]*image.NRGBA{}
	s.Write("spritekiln.toml", projecttest.SmallSheets)
	for i := range 24 {
		name := fmt.Sprintf("units/elves/%c", 'a'+i)
		sprites[name] = projecttest.Blot(uint64(i), 20+i*7%30, 25+i*11%30, i%4)
		s.Save(name+".png", sprites[name])
	}
	return s, sprites
}

func sheetHashes(r *pipeline.Result) map[string]string {
	hashes := map[string]string{}
	for key, e := range r.Catalog.Pictures() {
		if e.Kind == asset.KindSheet {
			hashes[key] = string(e.Full().Original.Hash)
		}
	}
	return hashes
}

func TestEverySpriteCutsBackOutOfItsSheet(t *testing.T) {
	s, sprites := army(t)
	maps.Copy(sprites, map[string]*image.NRGBA{
		"units/elves/dot": projecttest.Blot(1, 1, 1, 0), "units/elves/blank": projecttest.Blot(1, 0, 0, 5),
		"units/elves/deep/down/twin": projecttest.Blot(0, 20, 25, 9), "units/elves/#1 50% é&": projecttest.Blot(50, 9, 9, 1),
	})
	for name, img := range sprites {
		s.Save(name+".png", img)
	}
	atlases := s.Atlases("units/elves")
	s.CheckCrops(atlases, sprites)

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
	s := projecttest.New(t)
	want := map[string]string{
		"Units/Elves/a.png": "atlases/units-elves-0.png", "Units/Elves/more/b.PNG": "atlases/units-elves-0.png",
		"buildings/elves/a.png": "atlases/buildings-elves-0.png", "icons/a.png": "atlases/icons-common-0.png",
		"artwork/elves/a.png": "", "title.png": "",
	}
	for path := range want {
		s.Save(path, projecttest.Blot(1, 8, 8, 0))
	}
	r := s.Pack()
	for path, sheet := range want {
		if got, _, _ := r.Catalog.SheetOf(s.Asset(r, path).Name); got != sheet {
			t.Errorf("%s is on %q, want %q", path, got, sheet)
		}
	}
}

func TestASpriteTooLargeIsSkippedByName(t *testing.T) {
	s := projecttest.New(t)
	s.Save("units/elves/wide.png", projecttest.Blot(1, 2045, 2, 0))
	s.Save("units/elves/just.png", projecttest.Blot(1, 2044, 2, 30))
	r := s.Pack()
	projecttest.WantProblem(t, r.Problems, problem.Warning, "units/elves/wide.png", "2,045 px wide and a sheet has room for 2,044")
	if r.Summary.Sprites != 1 || r.Problems.Failed() {
		t.Errorf("packed %d sprites, with %v", r.Summary.Sprites, r.Problems)
	}
}

func TestARuleTurnsTrimmingOff(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", "[[rules]]\npath = \"icons/whole\"\ntrim = false\n[[rules]]\npath = \"icnos\"\ntrim = false\n")
	s.Save("icons/whole.png", projecttest.Blot(1, 8, 8, 4))
	s.Save("icons/cut.png", projecttest.Blot(2, 8, 8, 4))
	r := s.Pack()
	if whole, cut := s.Asset(r, "icons/whole.png").Sprite, s.Asset(r, "icons/cut.png").Sprite; whole.Box.W != 16 || whole.Box.H != 16 || cut.Box.W != 8 {
		t.Errorf("frames are %+v and %+v", whole, cut)
	}
	projecttest.WantProblem(t, r.Problems, problem.Warning, "spritekiln.toml", `"icnos" fits no file`)
}

func TestOneChangedSpriteChangesOneSheet(t *testing.T) {
	s, sprites := army(t)
	before := sheetHashes(s.Run(pipeline.Options{}))
	for i, name := range []string{"units/elves/c", "units/elves/k"} {
		// The first keeps its size and the second does not.
		old := s.Asset(s.Pack(), name+".png").Sprite.Box
		sprites[name] = projecttest.Blot(99, old.W-7*i, old.H-3*i, 2)
		s.Save(name+".png", sprites[name])
		r := s.Run(pipeline.Options{})
		after := sheetHashes(r)
		changed := slices.DeleteFunc(slices.Collect(maps.Keys(after)), func(key string) bool { return after[key] == before[key] })
		if len(after) != len(before) || len(changed) != 1 || r.Summary.Encoded != 1 {
			t.Fatalf("changing %s changed %v of %d sheets, and encoded %d", name, changed, len(after), r.Summary.Encoded)
		}
		before = after
	}
	s.CheckCrops(s.Atlases("units/elves"), sprites)
}

func TestRepackForgetsTheLayoutsHistory(t *testing.T) {
	s, sprites := army(t)
	s.Run(pipeline.Options{})
	fresh := projecttest.New(t)
	fresh.Write("spritekiln.toml", projecttest.SmallSheets)
	sprites["units/elves/d"] = projecttest.Blot(50, 5, 5, 0)
	for name, img := range sprites {
		s.Save(name+".png", img)
		fresh.Save(name+".png", img)
	}
	want := sheetHashes(fresh.Pack())
	if maps.Equal(sheetHashes(s.Pack()), want) {
		t.Fatal("the layout was not kept")
	}
	s.Run(pipeline.Options{Through: progress.Pack, Repack: true})
	if got := sheetHashes(s.Run(pipeline.Options{})); !maps.Equal(got, want) {
		t.Errorf("the build after a repack has %v, want %v", got, want)
	}
}

func TestASpriteMissingHereStaysOnItsSheet(t *testing.T) {
	s, sprites := army(t)
	r := s.Run(pipeline.Options{})
	sheet, _, _ := r.Catalog.SheetOf("units/elves/a")
	neighbours := s.Picture(r, sheet).SpriteNames()
	gone, edited := neighbours[0]+".png", neighbours[1]
	s.Delete(gone)
	s.Delete(".spritekiln")
	sprites[edited] = projecttest.Blot(77, 10, 10, 0)
	s.Save(edited+".png", sprites[edited])
	s.CheckCrops(s.Atlases("units/elves"), sprites)
	projecttest.WantProblem(t, s.Pack().Problems, problem.Note, gone, "stays published")
}

func TestADataSpriteKeepsItsHiddenColour(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", "[[rules]]\npath = \"terrain/masks\"\ndata = true\n")
	img, hidden := projecttest.Blot(1, 8, 8, 2), color.NRGBA{R: 200, G: 10, B: 90}
	img.SetNRGBA(0, 0, hidden)
	s.Save("terrain/masks/a.png", img)
	r := s.Pack()
	key, at, _ := r.Catalog.SheetOf("terrain/masks/a")
	sheet := s.Picture(r, key)
	if got := s.Original(r, sheet.Full()).At(at.X, at.Y); got != hidden || at.W != 12 || !sheet.Data {
		t.Errorf("its corner is %v, in %+v", got, at)
	}
}

func TestADataSpriteSharesNoSheetWithAnOrdinaryOne(t *testing.T) {
	s := projecttest.New(t)
	s.Save("terrain/sand/dune.png", projecttest.Blot(1, 8, 8, 2))
	s.Save("terrain/sand/edge.png", projecttest.Blot(2, 8, 8, 2))
	s.Pack()
	s.Write("spritekiln.toml", "[[rules]]\npath = \"terrain/sand/edge\"\ndata = true\n")
	r := s.Pack()
	for name, want := range map[string]bool{"terrain/sand/dune": false, "terrain/sand/edge": true} {
		key, _, _ := r.Catalog.SheetOf(name)
		if got := s.Picture(r, key).Data; got != want {
			t.Errorf("data is %t for the sheet of %s", got, name)
		}
	}
}

func TestALargeLooseImageWarns(t *testing.T) {
	s := projecttest.New(t)
	s.Save("artwork/long.png", projecttest.Blot(1, 4097, 1, 0))
	s.Save("artwork/fine.png", projecttest.Blot(1, 4096, 1, 0))
	r := s.Pack()
	projecttest.WantProblem(t, r.Problems, problem.Warning, "artwork/long.png", "4,097")
	if len(r.Problems) != 1 {
		t.Error(r.Problems)
	}
}
