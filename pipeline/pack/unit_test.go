package pack_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/source"
)

const miner = projecttest.Miner

// keysOf returns the path of every source and the key of every picture, in order.
func keysOf(r *pipeline.Result) []string {
	return asset.Union(slices.Collect(maps.Keys(r.Catalog.Versions())), slices.Collect(maps.Keys(maps.Collect(r.Catalog.Pictures()))))
}

func TestUnitFaultsNameTheirFile(t *testing.T) {
	s := projecttest.New(t)
	s.Write(miner+"unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}, "walk": {"columns": 3, "rows": 1}, "die": {"columns": 1, "rows": 1}}}`)
	for _, name := range []string{"idle", "walk_ne", "dance"} {
		s.Save(miner+name+".png", projecttest.Bake(2, 1, 8, 8, projecttest.Figure(image.Rect(1, 1, 5, 5), 1)))
	}
	r := s.Pack()
	for path, words := range map[string]string{"walk_ne.png": "does not divide", "dance.png": "no entry", "unit.json": `"die" has no sheet`} {
		if !slices.ContainsFunc(r.Problems, func(p problem.Problem) bool {
			return p.Path == miner+path && strings.Contains(p.Text, words) && p.Fix != ""
		}) {
			t.Errorf("nothing says %q of %s in:\n%v", words, path, r.Problems)
		}
	}
	if got := keysOf(r); !slices.Equal(got, []string{miner + "idle.png", miner + "still.png", miner + "unit.json"}) {
		t.Errorf("the sound sheet alone should be kept: got %v", got)
	}
}

func TestDoubtfulSheetsAreKeptWithAWord(t *testing.T) {
	s := projecttest.New(t)
	s.Write(miner+"unit.json", `{"animations": {"walk": {"columns": 1, "rows": 1}}}`)
	for _, name := range []string{"walk_0_30", "walk_e", "walk_e copy", "walk_e_30(1)", "walk_30_e"} {
		s.Save(miner+name+".png", projecttest.Bake(1, 1, 8, 8, projecttest.Figure(image.Rect(1, 1, 5, 5), 0)))
	}
	s.Save(miner+"walk_w.png", projecttest.Bake(1, 1, 9, 8, projecttest.Figure(image.Rect(1, 1, 5, 5), 0)))
	s.Save(miner+"still.png", projecttest.Bake(1, 1, 500, 10, projecttest.Figure(image.Rect(1, 1, 5, 5), 0)))
	r := s.Pack()
	want := map[string]string{"walk_e copy": "spare copy", "walk_e_30(1)": "spare copy", "walk_30_e": `the angle "e"`, "walk_w": "9 × 8", "still": "20 KB"}
	for _, p := range r.Problems {
		if words, ok := want[format.Stem(strings.TrimPrefix(p.Path, miner))]; !ok || !strings.Contains(p.Text, words) {
			t.Errorf("got %v", p)
		}
	}
	if len(r.Problems) != len(want) || len(keysOf(r)) != 8 {
		t.Errorf("got %v for %v", r.Problems, keysOf(r))
	}
}

// unchanging is the part of a unit's record that no setting may alter.
func unchanging(u format.Unit) string {
	walk := u.Animations["walk"]
	carried, _ := json.Marshal([]any{u.Data, walk.Data})
	text := fmt.Sprintln(u.Tiles, walk.Grid, walk.FPS, walk.Source, u.Still.Source, string(carried))
	for _, s := range walk.Sheets {
		text += fmt.Sprintln(s.Path, s.Direction, s.Angle, s.Grid, s.Source)
	}
	return text
}

func TestUnitRecordInTheIndex(t *testing.T) {
	const record = `2 {2 2 3} 12.5 {64 48} {64 48} [{"world":{"height":1.80,"id":12345678901234567890}},{"angles":[30,45]}]
animations/dwarves/miner/walk_ne_30.png ne 30 {2 2 3} {64 48}
animations/dwarves/miner/walk_sw_45.png sw 45 {2 2 3} {64 48}
`
	s := projecttest.WithMiner(t)
	art := s.Tree(project.Animations)
	// The third frame of one walk ends at x = 40. The fourth cell, which reaches 44, is not in use.
	for _, step := range []struct {
		name    string
		changes []project.Change
		frames  string
		extents format.Rect
	}{
		{"as drawn", nil, "1 {64 48};", format.Rect{X: 16, Y: 4, W: 24, H: 36}},
		{"shrunk", []project.Change{project.SetRule(miner, "shrink_to", 32)}, "1 {32 24};", format.Rect{X: 8, Y: 2, W: 12, H: 18}},
		{
			"shrunk, tight and tiered",
			[]project.Change{project.Set("animations.tight", true), project.Set("animations.tiers", []float64{1, 0.5})},
			"1 {32 24};0.5 {16 12};",
			format.Rect{X: 8, Y: 2, W: 12, H: 18},
		},
	} {
		s.Set(step.changes...)
		_, index := s.Build("animations/dwarves")
		unit := index.Units["dwarves/miner"]
		if got := unchanging(unit); got != record {
			t.Errorf("%s: got\n%s", step.name, got)
		}
		walk, frames := unit.Animations["walk"], ""
		for _, tier := range walk.Sheets[0].Tiers {
			frames += fmt.Sprintf("%v %v;", tier.Scale, tier.Frame)
			sheet := s.Decode(s.Dist(tier.Files["png"]))
			// The middle of the third frame's figure, as the artist placed it.
			at := image.Pt(32*tier.Frame.W/64, 26*tier.Frame.H/48)
			if c := projecttest.FramePixel(sheet, 2, tier.Frame, tier.Cells, 2, at); c.B != 80 || c.A != 255 || sheet.Bounds().Size() != image.Pt(tier.Size.W, tier.Size.H) {
				t.Errorf("%s, tier %v: drew %v from a sheet of %v, listed as %v", step.name, tier.Scale, c, sheet.Bounds(), tier.Size)
			}
		}
		if frames != step.frames || walk.Frame != walk.Sheets[0].Tiers[0].Frame || walk.Extents != step.extents {
			t.Errorf("%s: got tiers %s, frame %v and extents %v", step.name, frames, walk.Frame, walk.Extents)
		}
	}
	if !maps.Equal(art, s.Tree(project.Animations)) {
		t.Error("the artist's files changed")
	}
}

func TestExtentsIgnoreAlphaUnderTheThreshold(t *testing.T) {
	s := projecttest.WithMiner(t)
	// The speck has alpha 7, and the figure's left edge 20.
	for threshold, want := range map[int]format.Rect{
		0: {X: 2, Y: 4, W: 26, H: 43}, 7: {X: 2, Y: 4, W: 26, H: 43}, 8: {X: 20, Y: 4, W: 8, H: 16}, 21: {X: 21, Y: 4, W: 7, H: 16},
	} {
		s.Set(project.Set("animations.alpha_threshold", threshold))
		if got := s.Asset(s.Pack(), miner+"walk_sw_45.png").Baked.Extents; got != want {
			t.Errorf("threshold %d: got %v, want %v", threshold, got, want)
		}
	}
}

func TestStillIsTheArtistsOrTheFirstIdleFrame(t *testing.T) {
	s := projecttest.New(t)
	s.Write(miner+"unit.json", `{"animations": {"attack": {"columns": 1, "rows": 1}, "idle": {"columns": 2, "rows": 1}}}`)
	s.Save(miner+"attack.png", projecttest.Bake(1, 1, 512, 256, func(int, image.Point) color.NRGBA { return color.NRGBA{R: 255, A: 255} }))
	s.Save(miner+"idle.png", projecttest.Bake(2, 1, 512, 256, func(frame int, _ image.Point) color.NRGBA { return color.NRGBA{G: 200, B: uint8(255 * frame), A: 255} }))
	s.Set(project.Set("effort", "fast"))
	_, index := s.Build("animations/dwarves")
	e := index.Units["dwarves/miner"].Still
	still := s.Decode(s.Dist(e.Files["png"]))
	if c := projecttest.FramePixel(still, 1, e.Size, nil, 0, image.Pt(127, 63)); c != (color.NRGBA{G: 200, A: 255}) ||
		still.Bounds().Size() != image.Pt(128, 64) || e.Source != (format.Size{W: 512, H: 256}) {
		t.Errorf("got %v in a still of %v, drawn at %v", c, still.Bounds(), e.Source)
	}
	s.Save(miner+"still.png", projecttest.Bake(1, 1, 20, 10, projecttest.Figure(image.Rect(2, 2, 9, 9), 0)))
	r := s.Pack()
	published, err := r.Read(s.Picture(r, miner+"still.png").Full().Original.File)
	s.Must(err)
	if !bytes.Equal(published, []byte(s.Tree(project.Animations)[miner+"still.png"])) {
		t.Error("the artist's still was not used")
	}
}

func TestBlankFramesKeepTheirPlace(t *testing.T) {
	s := projecttest.New(t)
	s.Write(miner+"unit.json", `{"animations": {"idle": {"columns": 2, "rows": 2}, "hide": {"columns": 2, "rows": 1}}}`)
	// The unit walks in from the left, and is first seen in its third frame.
	s.Save(miner+"idle.png", projecttest.Bake(2, 2, 32, 32, projecttest.Figure(image.Rect(-20, 8, -10, 24), 10)))
	s.Save(miner+"hide.png", image.NewNRGBA(image.Rect(0, 0, 64, 32)))
	s.Set(project.Set("animations.tight", true), project.Set("animations.tiers", []float64{1, 0.5}))
	r, index := s.Build("animations/dwarves")
	unit := index.Units["dwarves/miner"]
	for name, want := range map[string]string{"idle": "{0 8 20 16} [false false true true]", "hide": "{0 0 0 0} [false false]"} {
		for _, tier := range unit.Animations[name].Sheets[0].Tiers {
			var drawn []bool
			for _, cell := range tier.Cells {
				drawn = append(drawn, cell[2] > 0)
			}
			if got := fmt.Sprint(unit.Animations[name].Extents, drawn); got != want {
				t.Errorf("%s, tier %v: got %s, want %s", name, tier.Scale, got, want)
			}
		}
	}
	if got := s.Picture(r, miner+"hide.png").Full().Size; got != (format.Size{W: 1, H: 1}) {
		t.Errorf("a sheet with nothing on it is %v", got)
	}
	still := s.Decode(s.Dist(unit.Still.Files["png"]))
	if c := projecttest.FramePixel(still, 1, unit.Still.Size, nil, 0, image.Pt(5, 16)); c.B != 80 || c.A != 255 {
		t.Errorf("the still should be the third frame: got %v", c)
	}
}

func TestAlphaThatIsDataIsNeverReshaped(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Set(project.Set("animations.tight", true), project.Set("animations.tiers", []float64{1, 0.5}),
		project.SetRule(miner, "shrink_to", 32), project.SetRule(miner+"idle.png", "data", true))
	r := s.Pack()
	idle, walk := s.Picture(r, miner+"idle.png"), s.Picture(r, miner+"walk_ne_30.png")
	published, err := r.Read(idle.Full().Original.File)
	s.Must(err)
	if string(published) != s.Tree(project.Animations)[miner+"idle.png"] || len(idle.Tiers) != 1 || walk.Full().Frame.W != 32 {
		t.Errorf("got %+v beside %+v", idle, walk)
	}
}

func TestASheetOnlyOnTheCDNStillCounts(t *testing.T) {
	s := projecttest.WithMiner(t)
	_, before := s.Build("animations/dwarves")
	s.Delete(miner + "walk_sw_45.png")
	s.Delete(miner + "idle.png")
	r, after := s.Build("animations/dwarves")
	if !reflect.DeepEqual(before, after) || r.Problems.Count(problem.Warning) > 0 {
		t.Errorf("got %+v, want %+v: %v", after, before, r.Problems)
	}
	s.Set(project.SetRule(miner, "shrink_to", 32))
	_, after = s.Build("animations/dwarves")
	// Each sheet says what it is, so the two walks are still drawn alike.
	got := ""
	for _, sheet := range after.Units["dwarves/miner"].Animations["walk"].Sheets {
		got += fmt.Sprint(sheet.Tiers[0].Frame, sheet.Source)
	}
	if want := "{32 24} {64 48}{64 48} {64 48}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShrinkFollowsTheFootprint(t *testing.T) {
	s := projecttest.New(t)
	units := map[string]struct {
		keys       string
		side, want int
	}{
		"one": {`"tiles": 1`, 512, 256}, "two": {`"tiles": 2`, 512, 384}, "three": {`"tiles": 3`, 512, 448}, "four": {`"tiles": 4`, 512, 512},
		"small": {`"tiles": 1`, 100, 100}, "kept": {`"shrink": false`, 512, 512}, "own": {`"shrink": 128`, 512, 128}, "never-up": {`"shrink": 999`, 512, 512},
		"asks": {`"shrink": true`, 512, 256},
	}
	for name, u := range units {
		s.Write("animations/a/"+name+"/unit.json", `{`+u.keys+`, "animations": {"idle": {"columns": 1, "rows": 1}, "walk": {"columns": 2, "rows": 1}}}`)
		s.Save("animations/a/"+name+"/idle.png", projecttest.Bake(1, 1, u.side, u.side/2, projecttest.Figure(image.Rect(8, 8, 40, 40), 0)))
		s.Save("animations/a/"+name+"/walk.png", projecttest.Bake(2, 1, u.side/4, u.side/4, projecttest.Figure(image.Rect(8, 8, 20, 20), 0)))
	}
	plain := s.Pack()
	for name, want := range map[string]int{"one": 512, "asks": 256, "own": 128} {
		if got := s.Picture(plain, "animations/a/"+name+"/idle.png").Full().Frame.W; got != want {
			t.Errorf("%s, while the setting is off: got %d, want %d", name, got, want)
		}
	}
	s.Set(project.Set("animations.shrink", true))
	r := s.Pack()
	for name, u := range units {
		idle, walk := "animations/a/"+name+"/idle.png", "animations/a/"+name+"/walk.png"
		// The walk's smaller frames take the same factor, or the unit would change size as it set off.
		got := fmt.Sprint(s.Picture(r, idle).Full().Frame, s.Asset(r, idle).Baked.Frame, s.Original(r, s.Picture(r, walk).Full()).Bounds().Size())
		if want := fmt.Sprintf("{%d %d} {%d %d} (%d,%d)", u.want, u.want/2, u.side, u.side/2, u.want/2, u.want/4); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestShrinkKeepsTheDrawnSizeWithoutFringesOrBleeding(t *testing.T) {
	s := projecttest.New(t)
	s.Write(miner+"unit.json", `{"tiles": 2, "animations": {"walk": {"columns": 2, "rows": 2}}}`)
	// Frames 0 and 3 are solid to their edges, and lie against the white boxes
	// on hidden green of frames 1 and 2.
	box, red := image.Rect(101, 50, 402, 333), color.NRGBA{R: 255, A: 255}
	s.Save(miner+"walk.png", projecttest.Bake(2, 2, 500, 500, func(frame int, at image.Point) color.NRGBA {
		switch {
		case frame%3 == 0:
			return red
		case at.In(box):
			return color.NRGBA{255, 255, 255, 255}
		}
		return color.NRGBA{G: 255}
	}))
	s.Set(project.Set("animations.shrink", true), project.Set("animations.tiers", []float64{1, 0.3}), project.SetRule("animations", "lossless", false))
	r := s.Pack()
	pictures := s.Picture(r, miner+"walk.png").Tiers
	if len(pictures) != 2 || pictures[0].Frame.W != 384 || pictures[1].Frame.W != 115 {
		t.Fatalf("got %+v", pictures)
	}
	for _, p := range pictures {
		sheet, stretch := s.Original(r, p), 500/float64(p.Frame.W)
		var area, x float64
		for at := range projecttest.Points(p.Frame) {
			solid, white := projecttest.FramePixel(sheet, 2, p.Frame, nil, 3, at), projecttest.FramePixel(sheet, 2, p.Frame, nil, 2, at)
			if solid != red || white.A > 0 && min(white.R, white.G, white.B) < 254 {
				t.Fatalf("tier %v at %v: got %v and %v", p.Scale, at, solid, white)
			}
			area += float64(white.A) / 255
			x += float64(white.A) / 255 * (float64(at.X) + 0.5)
		}
		x, area = x/area*stretch, area*stretch*stretch
		if want := float64(box.Dx() * box.Dy()); area < want*0.99 || area > want*1.01 || x < 251 || x > 252 {
			t.Errorf("tier %v, drawn at the artist's size, covers %.0f px about x = %.1f; want %.0f about 251.5", p.Scale, area, x, want)
		}
	}
}

func TestTightChangesNoVisiblePixel(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Save(miner+"walk_n_30.png", projecttest.Bake(2, 2, 64, 48, projecttest.Figure(image.Rect(50, 0, 60, 48), 10))) // Its last frame has walked off.
	s.Set(project.Set("animations.tiers", []float64{1, 0.7}))
	grid := s.Pack()
	s.Set(project.Set("animations.tight", true))
	tight := s.Pack()
	for _, name := range []string{"idle", "walk_n_30", "walk_ne_30", "walk_sw_45"} {
		before, after := s.Picture(grid, miner+name+".png"), s.Picture(tight, miner+name+".png")
		baked := s.Asset(grid, miner+name+".png").Baked
		for tier, a := range after.Tiers {
			b, columns := before.Tiers[tier], baked.Columns
			if a.Memory() >= b.Memory() || len(a.Cells) != baked.Frames {
				t.Fatalf("%s: %v became %v with cells %v", name, b.Size, a.Size, a.Cells)
			}
			was, is := s.Original(grid, b), s.Original(tight, a)
			for frame := range a.Cells {
				for at := range projecttest.Points(b.Frame) {
					if want, got := projecttest.FramePixel(was, columns, b.Frame, nil, frame, at), projecttest.FramePixel(is, columns, a.Frame, a.Cells, frame, at); got != want {
						t.Fatalf("%s, tier %v, frame %d at %v: got %v, want %v", name, a.Scale, frame, at, got, want)
					}
				}
			}
		}
	}
}

func TestAUnitFileThatCannotBeReadIsNamed(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Must(os.Truncate(s.Path(miner+"unit.json"), 50_000_000))
	r := s.Pack()
	projecttest.WantProblem(t, r.Problems, problem.Error, miner+"unit.json", "the limit for this kind of file is 4.0 MB")

	// It goes between the scan and the read.
	s.Delete(miner + "unit.json")
	found, _ := r.Sources.Find(miner + "unit.json")
	files, err := source.Identify(t.Context(), r.Store, []project.File{found})
	s.Must(err)
	if problems := files[0].Problems; !problems.Failed() || problems[0].Path != found.Path || strings.Contains(problems.Error(), s.Dir) {
		t.Errorf("a missing file gave %v", problems)
	}
}
