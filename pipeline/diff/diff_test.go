package diff_test

import (
	"fmt"
	"image"
	"os"
	"slices"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func built(p projecttest.Project) asset.Catalog {
	return p.Run(pipeline.Options{Preview: true}).Catalog
}

// winner returns the length of the file that a player downloads, as a build wrote it.
func winner(p projecttest.Project, key string) size.FileBytes {
	picture, _ := p.Run(pipeline.Options{}).Catalog.Picture(key)
	return size.FileBytes(len(p.Dist(picture.Full().Path(key, picture.Full().Best()))))
}

func TestALoosePictureHasItsOwnFigures(t *testing.T) {
	const path = "artwork/map.png"
	p := projecttest.Village(t)
	before, was := built(p), winner(p, path)
	p.Save(path, projecttest.Blot(7, 80, 60, 0))
	if c := diff.File(before, p.Pack().Catalog, path, path); !c.After.Unencoded || c.Before.Unencoded {
		t.Errorf("before it is compressed, got %+v", c)
	}
	c := diff.File(before, built(p), path, path)
	if c.Before.Weight != (diff.Weight{Download: was, Memory: 54 * 54 * 4}) || c.After.Weight != (diff.Weight{Download: winner(p, path), Memory: 80 * 60 * 4}) {
		t.Errorf("got %+v and %+v", c.Before, c.After)
	}
	if c.Whole != nil || c.After.Shared || c.Differing != 1 || c.After.Shown != path {
		t.Errorf("got %+v", c)
	}
}

func TestASpriteHasAShareOfItsSheet(t *testing.T) {
	p := projecttest.Village(t)
	before := built(p)
	p.Save("units/elves/c.png", projecttest.Blot(7, 24, 48, 5))
	after := built(p)
	sheet := winner(p, after["units/elves"].Sheets()[0])
	added := diff.File(before, after, "", "units/elves/c.png")
	// It is one fifth of the pixels that are on the sheet.
	if want := (diff.Weight{Download: sheet / 5, Memory: 24 * 48 * 4}); added.After.Weight != want || !added.After.Shared || added.Before != (diff.Side{}) {
		t.Errorf("got %+v, want %+v", added, want)
	}
	if w := added.Whole; w.Scope != diff.Sheets || w.Name != "units/elves" || w.After.Download != sheet || w.Before.Download == 0 || w.Before.Download == sheet {
		t.Errorf("the sheet is %d bytes, and got %+v", sheet, w)
	}
	removed := diff.File(after, before, "units/elves/c.png", "")
	if removed.Before != added.After || removed.Whole.After != added.Whole.Before {
		t.Errorf("a removal is not an addition turned round: %+v", removed)
	}
}

func TestARenameChangesNoPixels(t *testing.T) {
	p := projecttest.Village(t)
	before := built(p)
	p.Must(os.Rename(p.Path("units/elves"), p.Path("units/fae")))
	c := diff.File(before, built(p), "units/elves/a.png", "units/fae/a.png")
	if c.Differing != 0 || c.Pictures != 1 || c.Before.Weight != c.After.Weight || c.Whole.Before != c.Whole.After || c.Whole.After.Memory == 0 {
		t.Errorf("got %+v in %+v", c, c.Whole)
	}
}

func TestAFileOfManySpritesIsShownByTheFirstThatDiffers(t *testing.T) {
	const path = "icons/spin.png"
	p := projecttest.Village(t)
	p.Write(project.SettingsFile, `rules = [{path = "icons/spin.png", grid = {columns = 4}}]`)
	strip := projecttest.Bake(4, 1, 20, 20, projecttest.Figure(image.Rect(0, 0, 10, 10), 2))
	p.Save(path, strip)
	before := p.Pack().Catalog
	strip.Pix[strip.PixOffset(47, 5)]++
	p.Save(path, strip)
	c := diff.File(before, p.Pack().Catalog, path, path)
	if c.Pictures != 4 || c.Differing != 1 || c.Before.Shown != "icons/spin_3" || c.After.Shown != "icons/spin_3" || c.After.Memory != 4*10*10*4 {
		t.Errorf("got %+v", c)
	}
}

func TestNumberedFramesShareTheirSheet(t *testing.T) {
	p := projecttest.New(t)
	for n := 1; n <= 4; n++ {
		p.Save(fmt.Sprintf("animations/elves/imp/walk_%d.png", n), projecttest.Blot(uint64(n), 20, 20, 0))
	}
	c := diff.File(nil, p.Pack().Catalog, "", "animations/elves/imp/walk_2.png")
	// The unit has the four frames and a still.
	if !c.After.Shared || c.After.Memory != 20*20*4 || c.Whole.Name != "elves/imp" || c.Whole.After.Memory != 5*20*20*4 {
		t.Errorf("got %+v in %+v", c, c.Whole)
	}
}

func TestWhatIsNotAPicture(t *testing.T) {
	p := projecttest.WithMiner(t)
	p.Write("sounds/horn.ogg", "toot")
	before := p.Pack().Catalog
	p.Write("sounds/horn.ogg", "toot toot")
	p.Set(project.SetRule("animations", "shrink_to", 32))
	after := p.Pack().Catalog
	if c := diff.File(before, after, "sounds/horn.ogg", "sounds/horn.ogg"); c.Before.Download != 4 || c.After.Weight != (diff.Weight{Download: 9}) || c.Pictures != 0 {
		t.Errorf("the sound: got %+v", c)
	}
	// The miner's nine cells are halved each way, and its still is cut from one.
	for path, scope := range map[string]diff.Scope{project.SettingsFile: diff.Release, projecttest.Miner + "unit.json": diff.Unit} {
		w := diff.File(before, after, path, path).Whole
		if w.Scope != scope || w.Before.Memory != 10*64*48*4 || w.After.Memory != (9*32*24+64*48)*4 {
			t.Errorf("%s: got %+v", path, w)
		}
	}
}

func TestAPivotChangesOnlyASetting(t *testing.T) {
	const path = "units/elves/a.png"
	p := projecttest.Village(t)
	p.Set(project.SetSidecar(path, "points.muzzle", [2]float64{3, 4}), project.SetSidecar(path, "trim", true))
	before := p.Pack().Catalog
	p.Set(project.SetSidecar(path, "anchor", [2]float64{0.5, 1}), project.SetSidecar(path, "points.muzzle", nil))
	c := diff.File(before, p.Pack().Catalog, path, path)
	want := []diff.Setting{{Key: "anchor", After: "0.5, 1"}, {Key: "points.muzzle", Before: "3, 4"}}
	if !slices.Equal(c.Settings, want) || c.Differing != 0 || c.Before.Weight != c.After.Weight {
		t.Errorf("got %+v", c)
	}
}

func TestRulesAreComparedByTheirPaths(t *testing.T) {
	got := diff.Settings(`rules = [{path = "a", fps = 5}, {path = "b", loop = false}]`,
		"rules = [{path = 'b', loop = false}, {path = 'a', fps = 8.0}]\n[animations]\ntight = true")
	if want := []diff.Setting{{Key: "animations.tight", After: "true"}, {Rule: "a", Key: "fps", Before: "5", After: "8"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
