package pipeline_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/aseprite/asetest"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

var shades = color.Palette{color.NRGBA{}, color.NRGBA{200, 40, 40, 255}, color.NRGBA{40, 40, 200, 255}}

// poses returns frames of 16 × 12 px that all differ.
func poses(count int) (frames []*image.NRGBA) {
	for i := range count {
		img := image.NewNRGBA(image.Rect(0, 0, 16, 12))
		for at := range projecttest.Points(format.Size{W: 4, H: 6}) {
			img.Set(1+i+at.X, 3+at.Y, shades[1+at.Y%2])
		}
		frames = append(frames, img)
	}
	return frames
}

func strip(frames []*image.NRGBA) *image.NRGBA {
	return projecttest.Bake(len(frames), 1, 16, 12, func(i int, at image.Point) color.NRGBA { return frames[i].NRGBAAt(at.X, at.Y) })
}

func aseprite(frames []*image.NRGBA, tags ...asetest.Tag) string {
	return string(asetest.Animation(frames, 100, asetest.Tags(tags...)).Bytes())
}

// playedOnce returns a GIF whose frames last 100, 200, 300 ms and so on.
func playedOnce(p projecttest.Project, frames []*image.NRGBA) string {
	file := gif.GIF{LoopCount: -1}
	for i, frame := range frames {
		indexed := image.NewPaletted(frame.Rect, shades)
		for at := range projecttest.Points(format.SizeOf(frame.Rect.Size())) {
			indexed.Set(at.X, at.Y, frame.At(at.X, at.Y))
		}
		file.Image = append(file.Image, indexed)
		file.Delay = append(file.Delay, 10*(i+1))
		file.Disposal = append(file.Disposal, gif.DisposalBackground)
	}
	var data bytes.Buffer
	p.Must(gif.EncodeAll(&data, &file))
	return data.String()
}

func withWorkingFiles(t *testing.T) projecttest.Project {
	p := projecttest.New(t)
	p.Set(project.Set("sources.working_files", true))
	return p
}

// checkSheet holds what a game draws from a baked sheet to the artist's frames.
func checkSheet(t *testing.T, p projecttest.Project, sheet format.BakedSheet, frames []*image.NRGBA) {
	t.Helper()
	if sheet.Frames != len(frames) {
		t.Fatalf("%s has %d frames, want %d", sheet.Path, sheet.Frames, len(frames))
	}
	tier := sheet.Tiers[0]
	img := p.Decode(p.Dist(tier.Files["png"]))
	for i, frame := range frames {
		for at := range projecttest.Points(tier.Frame) {
			if got := projecttest.FramePixel(img, sheet.Columns, tier.Frame, tier.Cells, i, at); got != frame.NRGBAAt(at.X, at.Y) {
				t.Fatalf("%s, frame %d, at %v: got %v", sheet.Path, i, at, got)
			}
		}
	}
}

func walkOf(t *testing.T, p projecttest.Project) format.Animation {
	t.Helper()
	r, index := p.Build("animations/elves")
	if r.Problems.Failed() || slices.ContainsFunc(r.Problems, func(p problem.Problem) bool { return p.Severity == problem.Warning }) {
		t.Fatal(r.Problems)
	}
	walk, ok := index.Units["elves/knight"].Animations["walk"]
	if !ok || index.Units["elves/knight"].Still == nil {
		t.Fatalf("got %+v", index.Units)
	}
	return walk
}

func TestEveryKindOfAnimationBecomesAUnitsWalk(t *testing.T) {
	const folder = "animations/elves/knight"
	frames := poses(4)
	numbered := func(pattern string) func(projecttest.Project) {
		return func(p projecttest.Project) {
			for i, frame := range frames {
				p.Save(folder+fmt.Sprintf(pattern, i+8), frame)
			}
		}
	}
	for name, save := range map[string]func(projecttest.Project){
		"a tag": func(p projecttest.Project) {
			p.Write(folder+".aseprite", aseprite(frames, asetest.Tag{Name: "walk", To: 3}))
		},
		"an untagged file": func(p projecttest.Project) { p.Write(folder+"/walk.aseprite", aseprite(frames)) },
		"a GIF":            func(p projecttest.Project) { p.Write(folder+"/knight_walk.gif", playedOnce(p, frames)) },
		"a strip": func(p projecttest.Project) {
			p.Save(folder+"/knight_walk.png", strip(frames))
			p.Set(project.SetRule("animations", "grid", project.Grid{Columns: 4, Rows: 1}))
		},
		"numbered files":        numbered("/walk_%d.png"),
		"numbers in brackets":   numbered("/knight_walk (%d).png"),
		"a folder":              numbered("/walk/%04d.png"),
		"a folder by direction": numbered("/walk/ne/render%04d.png"),
	} {
		t.Run(name, func(t *testing.T) {
			p := withWorkingFiles(t)
			save(p)
			checkSheet(t, p, walkOf(t, p).Sheets[0], frames)
		})
	}
}

func TestAFilesTimingIsPublishedAndARuleWinsOverIt(t *testing.T) {
	p := projecttest.New(t)
	p.Write("animations/elves/knight/walk.gif", playedOnce(p, poses(3)))
	p.Write("effects/fire/burst.gif", playedOnce(p, poses(3)))
	timings := func() []format.Timing {
		_, index := p.Build("effects/fire")
		return []format.Timing{walkOf(t, p).Timing, index.Timing["effects/fire/burst"]}
	}
	for _, got := range timings() {
		if got.FPS != 5 || !slices.Equal(got.Durations, []int{100, 200, 300}) || got.Loop == nil || *got.Loop {
			t.Errorf("got %+v", got)
		}
	}
	for _, folder := range []string{"animations", "effects"} {
		p.Set(project.SetRule(folder, "fps", 12), project.SetRule(folder, "loop", true))
	}
	for _, got := range timings() {
		if got.FPS != 12 || got.Durations != nil || got.Loop != nil {
			t.Errorf("with a rule, got %+v", got)
		}
	}
}

func TestAFrameThatLeavesItsFileLeavesTheRelease(t *testing.T) {
	p := withWorkingFiles(t)
	frames := poses(4)
	walk, die := asetest.Tag{Name: "walk", To: 1}, asetest.Tag{Name: "die", From: 2, To: 3}
	for _, path := range []string{"units/elves/knight.aseprite", "animations/elves/knight.aseprite"} {
		p.Write(path, aseprite(frames, walk, die))
	}
	sprites := map[string]*image.NRGBA{"units/elves/knight/walk_1": frames[0], "units/elves/knight/walk_2": frames[1]}
	all := maps.Clone(sprites)
	all["units/elves/knight/die_1"], all["units/elves/knight/die_2"] = frames[2], frames[3]
	p.CheckCrops(p.Atlases("units/elves"), all)

	for _, path := range []string{"units/elves/knight.aseprite", "animations/elves/knight.aseprite"} {
		p.Write(path, aseprite(frames[:2], walk))
	}
	p.CheckCrops(p.Atlases("units/elves"), sprites)
	_, index := p.Build("animations/elves")
	if got := index.Units["elves/knight"].Animations; len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAGridCutsAPackedSheetAndVariantsAreNoAnimation(t *testing.T) {
	p := projecttest.New(t)
	frames := poses(3)
	p.Save("effects/fire/burst.png", strip(frames))
	p.Set(project.SetRule("effects/fire/burst.png", "grid", project.Grid{Columns: 3, Rows: 1, Frames: 2}))
	p.CheckCrops(p.Atlases("effects/fire"), map[string]*image.NRGBA{"effects/fire/burst_1": frames[0], "effects/fire/burst_2": frames[1]})
	if _, index := p.Build("effects/fire"); len(index.Sequences["effects/fire/burst"]) != 2 {
		t.Errorf("got %v", index.Sequences)
	}
	p.Set(project.SetRule("effects/fire/burst.png", "sequence", false))
	if _, index := p.Build("effects/fire"); len(index.Sequences) != 0 {
		t.Errorf("got %v", index.Sequences)
	}
}

func TestAnExportedFrameWinsOverItsWorkingFile(t *testing.T) {
	p := withWorkingFiles(t)
	frames := poses(3)
	p.Write("units/elves/knight.aseprite", aseprite(frames[:2]))
	p.Save("units/elves/knight_1.png", frames[2])
	projecttest.WantProblem(t, p.Run(pipeline.Options{}).Problems, problem.Warning, "units/elves/knight.aseprite", "knight_1.png")
	p.CheckCrops(p.Atlases("units/elves"), map[string]*image.NRGBA{"units/elves/knight_1": frames[2]})
}

func TestANinePatchLosesItsGuidesAndAScaleIsRead(t *testing.T) {
	p := projecttest.New(t)
	panel := poses(1)[0]
	patch := image.NewNRGBA(image.Rect(0, 0, 18, 14))
	raster.Paste(patch, panel, image.Pt(1, 1))
	for _, mark := range []image.Point{{4, 0}, {5, 0}, {0, 6}, {8, 13}} {
		patch.Set(mark.X, mark.Y, color.Black)
	}
	p.Save("icons/ui/panel@2x.9.png", patch)
	// It is the ninth frame, and has no guides.
	p.Save("icons/ui/walk.9.png", panel)
	atlases := p.Atlases("icons/ui")
	p.CheckCrops(atlases, map[string]*image.NRGBA{"icons/ui/panel@2x.9": panel, "icons/ui/walk.9": panel})
	if len(atlases) != 2 {
		t.Fatalf("got %d sheets, want one for each scale", len(atlases))
	}
	got := atlases[1].Frames["icons/ui/panel@2x.9"]
	if got.Borders == nil || *got.Borders != (format.Borders{Left: 3, Top: 5, Right: 11, Bottom: 6}) || got.Scale != 2 || got.Offset != nil {
		t.Errorf("got %+v", got)
	}
}

// bumps returns an opaque normal map.
func bumps(tilt uint8) *image.NRGBA {
	return projecttest.Bake(1, 1, 16, 12, func(_ int, at image.Point) color.NRGBA {
		return color.NRGBA{100 + tilt + uint8(at.X), 110 + uint8(at.Y), 250, 255}
	})
}

func TestANormalMapHasItsSpritesTrimAndPlaceOnATwinSheet(t *testing.T) {
	p := projecttest.New(t)
	frames := poses(3)
	normals := map[string]*image.NRGBA{"a_n": bumps(0), "b_normal": bumps(20)}
	for name, img := range normals {
		p.Save("units/elves/"+name+".png", img)
	}
	// The first two are alike, and the last faces north.
	for name, frame := range map[string]int{"a": 0, "b": 0, "c": 1, "c_n": 2} {
		p.Save("units/elves/"+name+".png", frames[frame])
	}
	check := func() {
		t.Helper()
		r, index := p.Build("units/elves")
		atlases := p.Atlases("units/elves")
		lit := slices.IndexFunc(index.Atlases, func(a format.Atlas) bool { return a.Normals != "" })
		if len(atlases) != 3 || lit < 0 || index.Atlases[lit].Normals != index.Atlases[lit+1].Coordinates {
			t.Fatalf("got %+v", index.Atlases)
		}
		sheet, twin := atlases[lit], atlases[lit+1]
		picture := p.Picture(r, twin.Image).Full()
		if len(sheet.Frames) != 2 || sheet.Size != twin.Size || picture.Best().Damage != nil {
			t.Errorf("got %+v and %+v", sheet, picture)
		}
		pixels := p.Original(r, picture)
		for name, img := range normals {
			own, frame := twin.Frames["units/elves/"+name], sheet.Frames["units/elves/"+name[:1]]
			if own.Rect != frame.Rect || *own.Offset != *frame.Offset {
				t.Fatalf("%s is at %+v, and its sprite at %+v", name, own, frame)
			}
			for at := range projecttest.Points(format.Size{W: own.W, H: own.H}) {
				if color.NRGBAModel.Convert(pixels.At(own.X+at.X, own.Y+at.Y)) != img.At(own.Offset.X+at.X, own.Offset.Y+at.Y) {
					t.Fatalf("%s differs at %v", name, at)
				}
			}
		}
	}
	check()
	built := p.Built()
	check()
	if !maps.Equal(built, p.Built()) {
		t.Error("a second build changed the release")
	}
	p.Save("units/elves/a.png", frames[2])
	check()
}

func TestATagCalledStillIsAnAnimation(t *testing.T) {
	p := withWorkingFiles(t)
	frames := poses(4)
	p.Write("animations/elves/knight.aseprite", aseprite(frames, asetest.Tag{Name: "walk", To: 1}, asetest.Tag{Name: "still", From: 2, To: 3}))
	checkSheet(t, p, walkOf(t, p).Sheets[0], frames[:2])
	_, index := p.Build("animations/elves")
	checkSheet(t, p, index.Units["elves/knight"].Animations["still"].Sheets[0], frames[2:])
}

func TestATagAndItsFileNameTheAnimationTogether(t *testing.T) {
	const folder = "animations/elves/knight/"
	p := withWorkingFiles(t)
	for file, tags := range map[string][2]string{
		"walk": {"left", "right"}, "idle": {"left", "right"}, "moves": {"attack_1", "attack_2"}, "die": {"Loop", "rise_45"},
	} {
		p.Write(folder+file+".aseprite", aseprite(poses(2), asetest.Tag{Name: tags[0]}, asetest.Tag{Name: tags[1], From: 1, To: 1}))
	}
	_, index := p.Build("animations/elves")
	var got []string
	for name, animation := range index.Units["elves/knight"].Animations {
		for _, sheet := range animation.Sheets {
			got = append(got, name+"/"+sheet.Direction+"/"+sheet.Angle)
		}
	}
	slices.Sort(got)
	want := []string{"attack_1//", "attack_2//", "die//", "idle/left/", "idle/right/", "rise//45", "walk/left/", "walk/right/"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestNormalMapsInAFolderOfFramesAreAnAnimationOfTheirOwn(t *testing.T) {
	frames := poses(2)
	normals := []*image.NRGBA{bumps(0), bumps(20)}
	for pattern, mark := range map[string]string{"walk/ne/%04d": "_n", "walk/render_%d": "_normal"} {
		p := projecttest.New(t)
		for i := range frames {
			stem := "animations/elves/knight/" + fmt.Sprintf(pattern, i+1)
			p.Save(stem+".png", frames[i])
			p.Save(stem+mark+".png", normals[i])
		}
		checkSheet(t, p, walkOf(t, p).Sheets[0], frames)
		_, index := p.Build("animations/elves")
		checkSheet(t, p, index.Units["elves/knight"].Animations["walk_normal"].Sheets[0], normals)
	}
}
