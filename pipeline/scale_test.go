package pipeline_test

import (
	"image"
	"image/color"
	"maps"
	"testing"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/preview"
)

// chequer draws pixel art of squares with the given side.
func chequer(squares, side int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, squares*side, squares*side))
	for at := range projecttest.Points(format.SizeOf(img.Rect.Size())) {
		img.SetNRGBA(at.X, at.Y, color.NRGBA{R: uint8(200 * ((at.X/side + at.Y/side) % 2)), B: uint8(20 * (at.X / side)), A: 255})
	}
	return img
}

func framesIn(p projecttest.Project, group string) map[string]format.Frame {
	frames := map[string]format.Frame{}
	for _, c := range p.Atlases(group) {
		maps.Copy(frames, c.Frames)
	}
	return frames
}

func TestAScaledSpriteIsSmallerAndDrawnAtItsOwnSize(t *testing.T) {
	p := projecttest.New(t)
	for i, name := range []string{"panel", "coin@2x", "plain"} {
		p.Save("icons/ui/"+name+".png", projecttest.Blot(uint64(i), 80, 40, 0))
	}
	p.Set(project.SetRule("icons/ui/panel", "scale", 0.5), project.SetRule("icons/ui/panel", "borders", [4]int{8, 4, 12, 6}),
		project.SetRule("icons/ui/coin@2x", "scale", 0.25))
	frames := framesIn(p, "icons/ui")
	for name, pixels := range map[string]int{"panel": 40, "coin@2x": 20, "plain": 80} {
		if got := frames["icons/ui/"+name].W; got != pixels {
			t.Errorf("%s is %d px wide, want %d", name, got, pixels)
		}
	}
	panel, coin := frames["icons/ui/panel"], frames["icons/ui/coin@2x"]
	if panel.Scale != 0.5 || coin.Scale != 0.5 || *panel.Borders != (format.Borders{Left: 4, Top: 2, Right: 6, Bottom: 3}) {
		t.Errorf("the panel has scale %v and borders %v, and the coin scale %v", panel.Scale, panel.Borders, coin.Scale)
	}
	r := p.Pack()
	check, err := preview.CheckCrops(t.Context(), r, preview.Sheets(r.Catalog), r.Sources, nil, func(int) {})
	if err != nil || check.Checked() != 3 || len(check.Faults) > 0 {
		t.Errorf("the crop check gave %+v, %v", check, err)
	}
}

func TestAScaledLooseImageReplacesItsFullSize(t *testing.T) {
	p := projecttest.New(t)
	p.Save("artwork/map.png", projecttest.Blot(1, 90, 60, 0))
	p.Build("artwork/common")
	p.Set(project.SetRule("artwork", "scale", 0.5))
	_, index := p.Build("artwork/common")
	got := index.Images["artwork/map"]
	if file := p.Decode(p.Dist(got.Files["png"])); got.Size != (format.Size{W: 45, H: 30}) || got.Scale != 0.5 || file.Bounds().Dx() != 45 {
		t.Errorf("got %+v", got)
	}
}

func TestPixelArtIsScaledOnlyByStepsThatLoseNothing(t *testing.T) {
	p := projecttest.New(t)
	p.Save("icons/ui/big.png", chequer(6, 4))
	p.Save("icons/ui/fine.png", chequer(12, 1))
	p.Set(project.SetRule("icons", "scale", 0.3))
	p.CheckCrops(p.Atlases("icons/ui"), map[string]*image.NRGBA{"icons/ui/big": chequer(6, 2), "icons/ui/fine": chequer(12, 1)})
	projecttest.WantProblem(t, p.Pack().Problems, problem.Note, "icons/ui/fine.png", "pixel art")

	p.Set(project.SetRule("icons", "lossless", false))
	if got := framesIn(p, "icons/ui")["icons/ui/fine"]; got.W != 4 || got.Scale != 0.3 {
		t.Errorf("let go, it is %+v", got)
	}
}

func TestDataIsNeverScaled(t *testing.T) {
	p := projecttest.New(t)
	p.Save("blend/height.png", projecttest.Blot(1, 40, 40, 0))
	p.Set(project.SetRule("blend", "scale", 0.5))
	r, index := p.Build("blend/common")
	if got := index.Images["blend/height"]; got.Size.W != 40 || got.Scale != 0 {
		t.Errorf("got %+v", got)
	}
	projecttest.WantProblem(t, r.Problems, problem.Note, "blend/height.png", "not scaled")
}

func TestANormalMapIsScaledWithItsSprite(t *testing.T) {
	p := projecttest.New(t)
	p.Save("units/elves/archer.png", projecttest.Blot(1, 40, 40, 0))
	flat := image.NewNRGBA(image.Rect(0, 0, 40, 40))
	for at := range projecttest.Points(format.Size{W: 40, H: 40}) {
		flat.SetNRGBA(at.X, at.Y, color.NRGBA{R: uint8(108 + at.X), G: uint8(108 + at.Y), B: 252, A: 255})
	}
	p.Save("units/elves/archer_normal.png", flat)
	p.Set(project.SetRule("units/elves/archer.png", "scale", 0.5))
	frames := framesIn(p, "units/elves")
	if lit, normals := frames["units/elves/archer"], frames["units/elves/archer_normal"]; lit.W != 20 || normals.Rect != lit.Rect {
		t.Errorf("the sprite is at %v, and its normals at %v", lit.Rect, normals.Rect)
	}
}

func TestABakedSheetTakesAScale(t *testing.T) {
	p := projecttest.WithMiner(t)
	p.Set(project.SetRule(projecttest.Miner, "scale", 0.5))
	_, index := p.Build("animations/dwarves")
	walk := index.Units["dwarves/miner"].Animations["walk"]
	if walk.Frame != (format.Size{W: 32, H: 24}) || walk.Source != (format.Size{W: 64, H: 48}) {
		t.Errorf("frames of %v are drawn at %v", walk.Frame, walk.Source)
	}
}
