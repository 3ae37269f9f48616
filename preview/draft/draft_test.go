package draft_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/preview/draft"
)

const (
	scout = "animations/elves/scout"
	flame = "units/elves/flame.gif"
	hero  = "units/elves/hero.png"
)

// block is a clear picture with a solid box, over a faint shadow that reaches further.
func block(w, h int, box image.Rectangle) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	draw.Draw(img, box.Add(image.Pt(3, 2)), image.NewUniform(color.NRGBA{A: 40}), image.Point{}, draw.Src)
	draw.Draw(img, box, image.NewUniform(color.NRGBA{R: 200, A: 255}), image.Point{}, draw.Src)
	return img
}

// moving is a box that is 2 px further right in each frame.
func moving(frame int) image.Rectangle { return image.Rect(4, 4, 12, 20).Add(image.Pt(2*frame, 0)) }

func movingGIF(t *testing.T) string {
	var animation gif.GIF
	for i := range 3 {
		frame := image.NewPaletted(image.Rect(0, 0, 24, 24), color.Palette{color.NRGBA{}, color.NRGBA{R: 200, A: 255}})
		draw.Draw(frame, moving(i), image.NewUniform(frame.Palette[1]), image.Point{}, draw.Src)
		animation.Image = append(animation.Image, frame)
		animation.Delay = append(animation.Delay, 10+i)
		animation.Disposal = append(animation.Disposal, gif.DisposalBackground)
	}
	var data bytes.Buffer
	if err := gif.EncodeAll(&data, &animation); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// studio has the same three frames in each way that an animation can be saved.
func studio(t *testing.T) projecttest.Project {
	p := projecttest.New(t)
	sheet := image.NewNRGBA(image.Rect(0, 0, 72, 24))
	for i, n := range []string{"1", "2", "3"} {
		p.Save("units/elves/run_"+n+".png", block(24, 24, moving(i)))
		p.Save(scout+"/die_"+n+".png", block(24, 24, moving(i)))
		draw.Draw(sheet, image.Rect(24*i, 0, 24*i+24, 24), block(24, 24, moving(i)), image.Point{}, draw.Src)
	}
	for _, file := range []string{"units/elves/strip.png", scout + "/walk_e.png", scout + "/walk_w.png"} {
		p.Save(file, sheet)
	}
	p.Write(scout+"/unit.json", `{"animations": {"walk": {"columns": 3, "rows": 1}}}`)
	p.Write(flame, movingGIF(t))
	p.Write(scout+"/idle.gif", movingGIF(t))
	p.Save(hero, block(40, 30, image.Rect(10, 5, 21, 25)))
	p.Save("artwork/title.png", block(16, 8, image.Rect(0, 0, 8, 4)))
	p.Set(project.SetSidecar("units/elves/strip.png", "grid", project.Grid{Columns: 3, Rows: 1, Frames: 3}))
	return p
}

func names(d *draft.Draft) string {
	var all []string
	for _, c := range d.Clips {
		all = append(all, c.Name)
	}
	return strings.Join(all, ", ")
}

func TestAnyKeyOpensWholeAnimationsAndUnits(t *testing.T) {
	r := studio(t).Pack()
	const unit, group = "die, idle, walk E, walk W", "flame, hero, run, strip"
	for key, want := range map[string]string{
		hero: "hero", "units/elves/run_2.png": "run", "units/elves/strip_3": "strip", flame: "flame", "artwork/title.png": "title",
		"units/elves": group, r.Catalog["units/elves"].Sheets()[0]: group,
		scout: unit, scout + "/unit.json": unit, scout + "/walk_w.png": unit, scout + "/still.png": unit, scout + "/die_2.png": unit,
		"units/elv": "", "": "",
	} {
		if got := names(draft.Open(r, []string{key})); got != want {
			t.Errorf("%q opened %q, want %q", key, got, want)
		}
	}
	if clip, frame := draft.Open(r, []string{"units/elves/strip_3"}).Start(); clip.Name != "strip" || frame != 2 {
		t.Errorf("it starts at frame %d of %s", frame, clip.Name)
	}
}

func TestFramesAreAsDrawnHoweverTheyAreSavedOrPublished(t *testing.T) {
	p := studio(t)
	p.Set(project.SetRule("units", "scale", 0.5), project.SetRule("units", "lossless", false), project.Set("animations.tight", true))
	r := p.Pack()
	d := draft.Open(r, []string{"units", "animations"})
	if len(d.Clips) != 8 {
		t.Fatalf("it opened %s", names(d))
	}
	for _, c := range slices.DeleteFunc(d.Clips, func(c *draft.Clip) bool { return c.Name == "hero" }) {
		pixels, err := draft.Load(t.Context(), r, c)
		p.Must(err)
		for i, frame := range pixels.Frames {
			box := moving(i)
			if c.Frames[i].Size != image.Pt(24, 24) || frame.Rect.Size() != image.Pt(24, 24) ||
				frame.NRGBAAt(box.Min.X, 4).A != 255 || frame.NRGBAAt(box.Min.X-1, 4).A != 0 {
				t.Errorf("frame %d of %s is not as it was drawn", i+1, c.Name)
			}
		}
	}
}

func TestScopes(t *testing.T) {
	r := studio(t).Pack()
	every := []draft.Scope{draft.OneFrame, draft.OneClip, draft.WholeAnimation, draft.WholeUnit, draft.Selection}
	for _, c := range []struct {
		keys []string
		want []int
	}{
		{[]string{hero}, []int{1}},
		{[]string{flame}, []int{1, 3}},
		{[]string{scout + "/walk_w.png"}, []int{1, 3, 6, 12}},
		{[]string{"units/elves/run_1.png", "units/elves/run_3.png"}, []int{1, 3, 2}},
		{[]string{hero, flame}, []int{1, 3, 4}},
	} {
		d := draft.Open(r, c.keys)
		clip, frame := d.Start()
		var got []int
		for _, reach := range d.Reaches(clip, frame, every...) {
			got = append(got, len(reach.Frames))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v has scopes of %v frames, want %v", c.keys, got, c.want)
		}
	}
}

func TestFeetIgnoreTheShadowAndDoNotFollowThePose(t *testing.T) {
	p := studio(t)
	d := draft.Open(p.Pack(), []string{hero, "units/elves/run_1.png"})
	still, run := d.Clips[0], d.Clips[1]
	for eachAlone, want := range map[bool][]image.Point{false: {{15, 25}, {8, 20}, {8, 20}, {8, 20}}, true: {{15, 25}, {8, 20}, {10, 20}, {12, 20}}} {
		frames := slices.Concat(still.Frames, run.Frames)
		feet, err := d.Feet(t.Context(), run, frames, eachAlone)
		p.Must(err)
		for i, f := range frames {
			if feet(f) != want[i] {
				t.Errorf("with eachAlone %v, the feet of %s are at %v, want %v", eachAlone, f.Asset.Name, feet(f), want[i])
			}
		}
	}
}

func TestEditsOfSingleFramesArePublishedAndLeaveNothingBehind(t *testing.T) {
	p := studio(t)
	d := draft.Open(p.Pack(), []string{scout + "/walk_e.png"})
	walk, _ := d.Start()
	d.PlacePivot(walk.Frames, walk.Frames[0], 12, 18)
	d.NudgePivot(walk.Frames[1:2], image.Pt(6, 0))
	d.SetAll(walk.Frames, draft.Points+"point", [2]float64{3, 4})
	d.Rename(walk.Frames, draft.Points+"point", draft.Points+"muzzle")
	d.SetAll(walk.Frames[2:], draft.Points+"muzzle", nil)
	p.Set(d.Changes()...)

	r, index := p.Build("animations/elves")
	sheet := index.Units["elves/scout"].Animations["walk"].Sheets[0]
	muzzle := map[string]format.Spot{"muzzle": {X: 3, Y: 4}}
	for i, want := range []format.Marks{
		{Anchor: &[2]float64{0.5, 0.75}, Points: muzzle}, {Anchor: &[2]float64{0.75, 0.75}, Points: muzzle}, {Anchor: &[2]float64{0.5, 0.75}},
	} {
		got, own := sheet.FrameMarks[i]
		if !own {
			got = sheet.Marks
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("frame %d has %+v, want %+v", i+1, got, want)
		}
	}

	d = draft.Open(r, []string{scout + "/walk_e.png"})
	walk, _ = d.Start()
	if x, y, _ := d.PivotOf(walk.Frames[1]); x != 18 || y != 18 {
		t.Errorf("the second frame's pivot is read back as %v, %v", x, y)
	}
	d.SetAll(walk.Frames, draft.Pivot, nil)
	d.SetAll(walk.Frames, draft.Points+"muzzle", nil)
	p.Set(d.Changes()...)
	if left := p.Read(scout + "/walk_e.png.toml"); left != "" {
		t.Errorf("the sidecar still says:\n%s", left)
	}
}

func TestADragThatEndsWhereItBeganChangesNothing(t *testing.T) {
	d := draft.Open(studio(t).Pack(), []string{hero})
	frames := d.Clips[0].Frames
	d.SetBorder(frames, 0, 500)
	if got, _ := draft.Get[[4]int](d, frames[0], draft.Borders); got != [4]int{32, 7, 7, 7} {
		t.Errorf("the borders %v leave no pixel to stretch", got)
	}
	d.Changes()
	d.SetBorder(frames, 0, 3)
	d.SetBorder(frames, 0, 32)
	if changes := d.Changes(); len(changes) > 0 {
		t.Errorf("it changes %v", changes)
	}
}

func TestACostIsWhatABuildThenComesTo(t *testing.T) {
	const sprite, painting = "units/elves/blot.png", "artwork/blot.png"
	for _, c := range []struct {
		file, key string
		value     any
	}{
		{sprite, "trim", false},
		{sprite, "scale", 0.5},
		{painting, "lossless", true},
		{scout + "/walk.png", "scale", 0.5},
	} {
		p := projecttest.New(t)
		p.Save(c.file, projecttest.Blot(1, 48, 48, 40))
		p.Save("units/orcs/other.png", projecttest.Blot(2, 16, 16, 0))
		p.Write(scout+"/unit.json", `{"animations": {"walk": {"columns": 2, "rows": 1}}}`)
		r := p.Run(pipeline.Options{})
		change := project.SetSidecar(c.file, c.key, c.value)
		before, err := draft.Measure(t.Context(), r, []string{c.file}, false)
		p.Must(err)
		tried, err := draft.Measure(t.Context(), r, []string{c.file}, true, change)
		p.Must(err)
		if again := p.Run(pipeline.Options{}); !reflect.DeepEqual(again.Catalog, r.Catalog) || p.Read(c.file+".toml") != "" {
			t.Errorf("trying %v changed the project", change)
		}

		p.Set(change)
		built := p.Run(pipeline.Options{})
		want := draft.Cost{Encoded: true}
		for _, picture := range built.Catalog[built.Catalog.GroupOf(c.file)].Pictures {
			want.Memory += size.Decoded(picture.Full().Size.W, picture.Full().Size.H)
			want.Download += picture.Full().Winner.Bytes
		}
		if tried != want || !before.Encoded || before == want {
			t.Errorf("%v was measured as %+v from %+v, and built as %+v", change, tried, before, want)
		}
		if built.Winners.Encoded > 0 {
			t.Errorf("%v was encoded a second time", change)
		}
	}
}

func TestArtThatWouldBeSkippedIsNoSaving(t *testing.T) {
	p := projecttest.New(t)
	p.Save(hero, projecttest.Blot(1, 16, 16, 40))
	p.Set(project.Set("pack.sheet_size", 64))
	_, err := draft.Measure(t.Context(), p.Pack(), []string{hero}, false, project.SetSidecar(hero, "trim", false))
	if err == nil || !strings.Contains(err.Error(), "Skipped") {
		t.Errorf("the error is %v", err)
	}
}

func TestPixelArtThatWouldNotBeScaledSaysWhy(t *testing.T) {
	cost, err := draft.Measure(t.Context(), studio(t).Pack(), []string{hero}, false, project.SetSidecar(hero, "scale", 0.5))
	if err != nil || cost.Caveat.Path != hero || !strings.Contains(cost.Caveat.Text, "pixel art") {
		t.Errorf("it gave %+v, %v", cost, err)
	}
}
