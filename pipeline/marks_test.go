package pipeline_test

import (
	"image"
	"maps"
	"reflect"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/aseprite/asetest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/source/sourcetest"
)

var (
	feet   = [2]float64{0.5, 1}
	middle = [2]float64{0.5, 0.5}
)

func muzzleAt(x, y float64) map[string]format.Spot {
	return map[string]format.Spot{"muzzle": {X: x, Y: y}}
}

func wantMarks(t *testing.T, what string, got, want format.Marks) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s has %v, %v and %v; want %v, %v and %v", what, got.Anchor, got.Points, got.Boxes, want.Anchor, want.Points, want.Boxes)
	}
}

func TestMarksReachSpritesImagesAndExports(t *testing.T) {
	p := projecttest.Village(t)
	p.Set(project.Set("export.pixi", true), project.Set("export.phaser", true))
	for _, file := range []string{"units/elves/a.png", "artwork/map.png"} {
		p.Write(file+".toml", "# Not for players.\nanchor = [0.5, 1]\npoints.muzzle = [30, 12]\nboxes.hit = [8, 4, 16, 28]\n")
	}
	want := format.Marks{Anchor: &feet, Points: muzzleAt(30, 12), Boxes: map[string]format.Box{"hit": {X: 8, Y: 4, W: 16, H: 28}}}
	r, index := p.Build("units/elves")
	_, artwork := p.Build("artwork/common")
	frames := framesIn(p, "units/elves")
	wantMarks(t, "the frame", frames["units/elves/a"].Marks, want)
	wantMarks(t, "its neighbour", frames["units/elves/b"].Marks, format.Marks{})
	wantMarks(t, "the single sprite", index.Sprites["units/elves/a"].Marks, want)
	wantMarks(t, "the loose image", artwork.Images["artwork/map"].Marks, want)
	for _, export := range []string{index.Exports.Pixi[0], index.Exports.Phaser} {
		const marks = `"anchor":{"x":0.5,"y":1},"points":{"muzzle":{"x":30,"y":12}},"boxes":{"hit":{"x":8,"y":4,"w":16,"h":28}}`
		if !strings.Contains(string(p.Dist(export)), marks) {
			t.Errorf("%s is %s", export, p.Dist(export))
		}
	}
	for path, content := range p.Built() {
		if strings.HasSuffix(path, ".toml") || strings.Contains(content, "Not for players") {
			t.Errorf("%s gives a sidecar away", path)
		}
	}
	if len(r.Problems) > r.Problems.Count(problem.Note) || strings.Contains(r.Problems.Error(), "toml") {
		t.Error(r.Problems)
	}

	p.Set(project.SetSidecar("artwork/map.png", "scale", 0.5))
	_, artwork = p.Build("artwork/common")
	wantMarks(t, "the half-size image", artwork.Images["artwork/map"].Marks,
		format.Marks{Anchor: &feet, Points: muzzleAt(15, 6), Boxes: map[string]format.Box{"hit": {X: 4, Y: 2, W: 8, H: 14}}})
}

func TestAFramesMarksGoByItsNumberInTheFile(t *testing.T) {
	p := projecttest.New(t)
	p.Set(project.UseWorkingFiles())
	p.Write("units/elves/knight.aseprite", string(sourcetest.Aseprite()))
	p.Write("units/elves/bat.gif", string(sourcetest.GIF(5, 5, 5, 5, 5, 5)))
	p.Write("units/elves/fire.png", string(sourcetest.Sheet(3, 2)))
	p.Set(project.SetSidecar("units/elves/fire.png", "grid", project.Grid{Columns: 3, Rows: 2, Frames: 6}))
	for _, file := range []string{"units/elves/knight.aseprite", "units/elves/bat.gif", "units/elves/fire.png"} {
		p.Set(project.SetSidecar(file, "points.muzzle", [2]int{1, 1}), project.SetSidecar(file, "frames.5.points.muzzle", [2]int{5, 5}),
			project.SetSidecar(file, "frames.5.anchor", feet))
	}
	frames := framesIn(p, "units/elves")
	if len(frames) != 18 {
		t.Fatalf("there are %d frames", len(frames))
	}
	for name, f := range frames {
		want := format.Marks{Points: muzzleAt(1, 1)}
		if name == "units/elves/knight/die_1" || strings.HasSuffix(name, "_5") {
			want = format.Marks{Anchor: &feet, Points: muzzleAt(5, 5)}
		}
		wantMarks(t, name, f.Marks, want)
	}
	p.Set(project.SetSidecar("units/elves/bat.gif", "frames.7.anchor", feet))
	projecttest.WantProblem(t, p.Pack().Problems, problem.Warning, "units/elves/bat.gif", "frame 7, which it does not publish")
}

func TestAUnitsMarksAreInTheArtistsPixelsAtEverySize(t *testing.T) {
	p := projecttest.WithMiner(t)
	const walk = projecttest.Miner + "walk_ne_30.png"
	p.Set(project.SetRule(projecttest.Miner, "anchor", feet), project.SetRule(projecttest.Miner, "shrink_to", 32),
		project.Set("animations.tight", true), project.Set("animations.tiers", []float64{1, 0.5}),
		project.SetSidecar(walk, "points.muzzle", [2]int{60, 40}), project.SetSidecar(walk, "frames.2.points.muzzle", [2]int{62, 41}))
	_, index := p.Build("animations/dwarves")
	unit := index.Units["dwarves/miner"]
	sheets := unit.Animations["walk"].Sheets
	if sheets[0].Source.W != 64 || sheets[0].Tiers[0].Frame.W != 32 || len(sheets[0].FrameMarks) != 1 || len(sheets[1].FrameMarks) != 0 {
		t.Errorf("got %+v", sheets)
	}
	wantMarks(t, "the sheet", sheets[0].Marks, format.Marks{Anchor: &feet, Points: muzzleAt(60, 40)})
	wantMarks(t, "its second frame", sheets[0].FrameMarks[1], format.Marks{Anchor: &feet, Points: muzzleAt(62, 41)})
	wantMarks(t, "the other view", sheets[1].Marks, format.Marks{Anchor: &feet})
	wantMarks(t, "the still", format.Marks{Anchor: unit.Still.Anchor}, format.Marks{Anchor: &feet})

	p.Save(projecttest.Miner+"still.png", projecttest.Blot(1, 8, 8, 0))
	p.Set(project.SetSidecar(projecttest.Miner+"still.png", "anchor", middle))
	_, index = p.Build("animations/dwarves")
	wantMarks(t, "the artist's still", format.Marks{Anchor: index.Units["dwarves/miner"].Still.Anchor}, format.Marks{Anchor: &middle})
}

func TestJoinedSheetsHaveTheMarksOfTheirFrames(t *testing.T) {
	p := projecttest.New(t)
	p.Set(project.UseWorkingFiles())
	pictures := []*image.NRGBA{sourcetest.Frame(0), sourcetest.Frame(1), sourcetest.Frame(2)}
	const side = sourcetest.Side
	p.Write("animations/elves/knight.aseprite", string(asetest.Animation(pictures, 50,
		asetest.Tags(asetest.Tag{Name: "idle"}, asetest.Tag{Name: "walk", From: 1, To: 2}),
		asetest.Slice("body", asetest.Pivot, []int{0, 0, 0, side, side, side / 2, side})).Bytes()))
	p.Set(project.SetSidecar("animations/elves/knight.aseprite", "frames.3.points.muzzle", [2]int{3, 3}))
	for n, number := range []string{"9", "10", "11"} {
		p.Save("animations/elves/mage/walk_"+number+".png", pictures[n])
	}
	p.Set(project.SetSidecar("animations/elves/mage/walk_9.png", "anchor", feet), project.SetSidecar("animations/elves/mage/walk_10.png", "points.muzzle", [2]int{3, 3}))
	_, index := p.Build("animations/elves")
	for name, unit := range index.Units {
		sheet := unit.Animations["walk"].Sheets[0]
		wantMarks(t, name, sheet.Marks, format.Marks{Anchor: &feet})
		wantMarks(t, name+"'s second frame", sheet.FrameMarks[1], format.Marks{Anchor: &feet, Points: muzzleAt(3, 3)})
		if len(index.Units) != 2 || len(sheet.FrameMarks) != 1 || unit.Still.Anchor == nil {
			t.Errorf("%s is %+v", name, unit)
		}
	}
}

func TestAUnitIsSetUpWithoutTouchingItsUnitFile(t *testing.T) {
	p := projecttest.WithMiner(t)
	const described, bare, alone = projecttest.Miner + "unit.json", "animations/dwarves/ogre/walk.png", "animations/dwarves/bat.gif"
	before := p.Read(described)
	p.Save(bare, projecttest.Bake(2, 1, 400, 8, projecttest.Figure(image.Rect(0, 0, 390, 8), 1)))
	p.Write(alone, string(sourcetest.GIF(5, 5)))
	p.Set(project.Set("animations.shrink", true), project.SetRule(bare, "lossless", false))
	for _, sheet := range []string{bare, projecttest.Miner + "idle.png"} {
		p.Set(project.SetSidecar(sheet, "grid", project.Grid{Columns: 2, Rows: 1, Frames: 2}), project.SetSidecar(sheet, "fps", 3), project.SetSidecar(sheet, "loop", false))
	}
	settings := project.Defaults()
	p.Set(settings.SetUnit([]string{projecttest.Miner + "idle.png", described}, "tiles", 3), settings.SetUnit([]string{bare}, "tiles", 2),
		settings.SetUnit([]string{alone}, "tiles", 0.5))
	_, index := p.Build("animations/dwarves")
	miner, ogre := index.Units["dwarves/miner"], index.Units["dwarves/ogre"]
	if miner.Tiles != 3 || ogre.Tiles != 2 || index.Units["dwarves/bat"].Tiles != 0.5 || ogre.Animations["walk"].Frame.W != 384 || p.Read(described) != before {
		t.Errorf("got %+v", index.Units)
	}
	for _, a := range []format.Animation{miner.Animations["idle"], ogre.Animations["walk"]} {
		if a.Frames != 2 || a.FPS != 3 || a.Loop == nil {
			t.Errorf("got %+v", a)
		}
	}
}

func TestMarksAndTimingDrawAndEncodeNothing(t *testing.T) {
	p := projecttest.WithMiner(t)
	p.Save("artwork/map.png", projecttest.Blot(1, 20, 20, 2))
	p.Write("units/elves/bat.gif", string(sourcetest.GIF(5, 5)))
	first, _ := p.Build("units/elves")
	for _, file := range []string{"artwork/map.png", "units/elves/bat.gif", projecttest.Miner + "walk_ne_30.png"} {
		p.Write(file+".toml", "anchor = [0.5, 1]\nfps = 3\nloop = false\npoints.a = [1, 2]\nboxes.b = [1, 2, 3, 4]\n")
	}
	second, index := p.Build("units/elves")
	if second.Summary.Encoded > 0 || !reflect.DeepEqual(maps.Collect(first.Catalog.Pictures()), maps.Collect(second.Catalog.Pictures())) {
		t.Errorf("%d pictures were encoded, or some have changed", second.Summary.Encoded)
	}
	if timing := index.Timing["units/elves/bat"]; timing.FPS != 3 || timing.Loop == nil {
		t.Errorf("the timing is %+v", timing)
	}
}

func TestAPreviewFollowsAChangedSidecar(t *testing.T) {
	p := projecttest.Village(t)
	o := pipeline.Options{Through: progress.Pack, Preview: true, Previous: p.Pack()}
	for _, trim := range []any{false, nil} {
		p.Set(project.SetSidecar("units/elves/a.png", "trim", trim))
		o.Previous = p.Run(o)
		sprite := p.Asset(o.Previous, "units/elves/a.png").Sprite
		if trimmed := trim == nil; (sprite.Box.W < sprite.Size.W) != trimmed || o.Previous.Project.Settings.Treatment("units/elves/a.png").Trim != trimmed {
			t.Errorf("with trim = %v it is %+v", trim, sprite)
		}
	}
}

func TestAnOrphanSidecarIsOnlyNoted(t *testing.T) {
	p := projecttest.Village(t)
	p.Write("icons/coins.png.toml", "not even [ TOML")
	r, _ := p.Build("icons/common")
	projecttest.WantProblem(t, r.Problems, problem.Note, "icons/coins.png.toml", "its file is not among the art")
}
