package slip_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/slip"
)

var (
	red   = color.NRGBA{200, 40, 40, 255}
	white = color.NRGBA{255, 255, 255, 255}
	faint = color.NRGBA{A: 3}
)

func canvas(w, h int) *image.NRGBA { return image.NewNRGBA(image.Rect(0, 0, w, h)) }

func paint(img *image.NRGBA, c color.NRGBA, x, y, w, h int) *image.NRGBA {
	draw.Draw(img, image.Rect(x, y, x+w, y+h), image.NewUniform(c), image.Point{}, draw.Src)
	return img
}

// figure is 20 × 20 px of art in the middle of a canvas. Each shade has other pixels.
func figure(side int, shade uint8) *image.NRGBA {
	return paint(canvas(side, side), color.NRGBA{200, shade, 40, 255}, side/2-10, side/2-10, 20, 20)
}

func strayed(img *image.NRGBA) *image.NRGBA {
	return paint(paint(img, faint, 1, 2, 1, 1), faint, img.Rect.Dx()-2, img.Rect.Dy()-3, 1, 1)
}

// sheet has a figure of 30 px in the middle of each cell of 60.
func sheet(columns, rows int) *image.NRGBA {
	img := canvas(60*columns, 60*rows)
	for i := range columns * rows {
		paint(img, red, i%columns*60+15, i/columns*60+15, 30, 30)
	}
	return img
}

func find(t *testing.T, p projecttest.Project) (slip.Findings, *pipeline.Result) {
	t.Helper()
	r := p.Run(pipeline.Options{Through: progress.Pack, Preview: true})
	found, err := slip.Find(t.Context(), r, nil)
	p.Must(err)
	return found, r
}

// want takes each finding as "path kind".
func want(t *testing.T, found slip.Findings, expected ...string) {
	t.Helper()
	var got []string
	for _, f := range found.Slips {
		got = append(got, f.Path+" "+string(f.Kind))
	}
	if !slices.Equal(got, expected) {
		t.Fatalf("found %q, want %q", got, expected)
	}
}

func memoryOf(r *pipeline.Result) (memory size.DecodedBytes) {
	for _, picture := range r.Catalog.Pictures() {
		memory += picture.Full().Memory()
	}
	return memory
}

func TestStraysCostWhatErasingThemSaves(t *testing.T) {
	dirty, clean := projecttest.New(t), projecttest.New(t)
	for i, name := range []string{"units/elves/a.png", "units/elves/b.png"} {
		dirty.Save(name, strayed(figure(300, uint8(i))))
		clean.Save(name, figure(300, uint8(i)))
	}
	found, with := find(t, dirty)
	none, without := find(t, clean)
	want(t, none)
	want(t, found, "units/elves/a.png stray-pixels", "units/elves/b.png stray-pixels")
	a := found.Slips[0]
	if cost := a.Costs + found.Slips[1].Costs; cost != memoryOf(with)-memoryOf(without) {
		t.Errorf("they cost %d, and the sheets go from %d to %d", cost, memoryOf(without), memoryOf(with))
	}
	if !slices.Equal(a.Places, []format.Rect{{X: 1, Y: 2, W: 1, H: 1}, {X: 298, Y: 297, W: 1, H: 1}}) || !strings.Contains(a.Problem.Text, "(1, 2), (298, 297)") {
		t.Errorf("%v: %s", a.Places, a.Problem.Text)
	}
	marked, err := a.Picture(dirty.Path(a.Path), image.Pt(128, 128))
	dirty.Must(err)
	if at := marked.NRGBAAt(14, 14); at.R != 255 || at.G > 64 {
		t.Errorf("a stray pixel is drawn as %v", at)
	}
}

func TestAStrayThatKeepsASpriteOffTheSheetsIsFound(t *testing.T) {
	p := projecttest.New(t)
	p.Set(project.Set("pack.sheet_size", 128))
	p.Save("units/elves/a.png", strayed(figure(300, 0)))
	found, _ := find(t, p)
	want(t, found, "units/elves/a.png stray-pixels")
}

func TestStraysInABakedSheetMatterOnlyWhenItIsTight(t *testing.T) {
	const walk = "animations/elves/mage/walk.png"
	dirty, clean := projecttest.New(t), projecttest.New(t)
	dirty.Save(walk, paint(paint(sheet(2, 1), faint, 60, 0, 1, 1), faint, 119, 59, 1, 1))
	clean.Save(walk, sheet(2, 1))
	grid := project.SetSidecar(walk, "grid", project.Grid{Columns: 2, Rows: 1, Frames: 2})
	dirty.Set(grid)
	found, _ := find(t, dirty)
	want(t, found)
	dirty.Set(project.Set("animations.tight", true))
	clean.Set(grid, project.Set("animations.tight", true))
	found, with := find(t, dirty)
	_, without := find(t, clean)
	want(t, found, walk+" stray-pixels")
	saved := dirty.Picture(with, walk).Full().Memory() - clean.Picture(without, walk).Full().Memory()
	if f := found.Slips[0]; f.Costs != saved || saved == 0 || f.Places[0].X != 60 || !strings.Contains(f.Problem.Text, "frame 2") {
		t.Errorf("erasing saves %d, but got %+v", saved, f)
	}
}

func TestSoftArtIsNoStray(t *testing.T) {
	p := projecttest.New(t)
	glow, dust := canvas(200, 200), figure(200, 0)
	for at := range projecttest.Points(format.Size{W: 200, H: 200}) {
		glow.SetNRGBA(at.X, at.Y, color.NRGBA{255, 200, 0, uint8(255 * math.Exp(-math.Hypot(float64(at.X-100), float64(at.Y-100))/16))})
		if at.X%40 == 0 && at.Y%40 == 0 {
			dust.SetNRGBA(at.X, at.Y, color.NRGBA{A: 30})
		}
	}
	p.Save("units/elves/glow.png", glow)
	p.Save("units/elves/dust.png", dust)
	p.Save("units/elves/flyer.png", paint(figure(200, 0), color.NRGBA{A: 25}, 20, 180, 30, 8))
	p.Save("units/elves/spark.png", paint(figure(200, 0), red, 2, 2, 1, 1))
	p.Save("units/elves/untrimmed.png", strayed(figure(200, 0)))
	p.Save("artwork/loose.png", strayed(figure(200, 0)))
	p.Set(project.SetSidecar("units/elves/untrimmed.png", "trim", false))
	found, _ := find(t, p)
	want(t, found)
}

func TestGrids(t *testing.T) {
	tiles := canvas(240, 120)
	for i := range 8 {
		paint(tiles, color.NRGBA{60, uint8(120 + i), 60, 255}, i%4*60, i/4*60, 60, 60)
	}
	for name, c := range map[string]struct {
		art           *image.NRGBA
		columns, rows int
		kind          problem.Kind
		right         problem.Grid
	}{
		"right":             {art: sheet(4, 2), columns: 4, rows: 2},
		"tiles":             {art: tiles, columns: 4, rows: 2},
		"on the ground":     {art: paint(sheet(4, 2), red, 15, 45, 30, 15), columns: 4, rows: 2},
		"swapped":           {sheet(4, 2), 2, 4, problem.SwappedGrid, problem.Grid{Columns: 4, Rows: 2, Frames: 8}},
		"swapped, no fit":   {sheet(7, 2), 2, 7, problem.SwappedGrid, problem.Grid{Columns: 7, Rows: 2, Frames: 14}},
		"a column too many": {sheet(4, 2), 5, 2, problem.CutFrame, problem.Grid{Columns: 4, Rows: 2, Frames: 8}},
		"a sword runs over": {paint(sheet(4, 2), red, 40, 25, 28, 4), 4, 2, problem.CutFrame, problem.Grid{}},
		"clipped":           {paint(sheet(4, 2), red, 75, 0, 30, 20), 4, 2, problem.CutFrame, problem.Grid{}},
	} {
		t.Run(name, func(t *testing.T) {
			const baked, packed = "animations/elves/mage/walk.png", "units/elves/walk.png"
			p := projecttest.New(t)
			p.Save(baked, c.art)
			p.Save(packed, c.art)
			p.Write("animations/elves/mage/unit.json",
				fmt.Sprintf(`{"animations": {"walk": {"fps": 10, "columns": %d, "rows": %d, "frames": %d}}}`, c.columns, c.rows, c.columns*c.rows))
			p.Set(project.SetRule(packed, "grid", project.Grid{Columns: c.columns, Rows: c.rows, Frames: c.columns * c.rows}))
			found, _ := find(t, p)
			if c.kind == "" {
				want(t, found)
				return
			}
			want(t, found, baked+" "+string(c.kind), packed+" "+string(c.kind))
			for _, f := range found.Slips {
				if f.Problem.Grid != c.right {
					t.Fatalf("%s: it offers %v", f.Problem.Text, f.Problem.Grid)
				}
			}
			if c.right.Frames > 0 {
				p.Set(project.SetSidecar(baked, "grid", project.Grid(c.right)), project.SetSidecar(packed, "grid", project.Grid(c.right)))
				found, _ = find(t, p)
				want(t, found)
			}
		})
	}
}

func TestABackgroundIsASlipOnlyAmongCutOuts(t *testing.T) {
	p := projecttest.New(t)
	onWhite := paint(paint(canvas(40, 40), white, 0, 0, 40, 40), red, 10, 10, 20, 20)
	grass := canvas(40, 40)
	for at := range projecttest.Points(format.Size{W: 40, H: 40}) {
		grass.SetNRGBA(at.X, at.Y, color.NRGBA{40, uint8(80 + at.X*at.Y*7%120), 40, 255})
	}
	for i, name := range []string{"a", "b", "c", "d", "e", "f"} {
		p.Save("units/elves/"+name+".png", figure(40, uint8(i)))
		p.Save("portraits/elves/"+name+".png", onWhite)
	}
	p.Save("units/elves/forgot.png", onWhite)
	p.Save("units/elves/grass.png", grass)
	p.Save("units/elves/swatch.png", paint(canvas(40, 40), white, 0, 0, 40, 40))
	found, _ := find(t, p)
	want(t, found, "units/elves/forgot.png background")
}

func TestABlankSpriteIsASlipUnlessItIsAFrame(t *testing.T) {
	p := projecttest.New(t)
	p.Save("units/elves/fade_1.png", figure(40, 0))
	for _, name := range []string{"fade_2", "archer", "lone_1", "slot-empty"} {
		p.Save("units/elves/"+name+".png", canvas(40, 40))
	}
	found, _ := find(t, p)
	want(t, found, "units/elves/archer.png blank-sprite", "units/elves/lone_1.png blank-sprite")
}

func TestOnlyWhatChangedIsDecodedAgain(t *testing.T) {
	p := projecttest.New(t)
	p.Save("units/elves/a.png", strayed(figure(100, 0)))
	p.Save("units/elves/b.png", figure(100, 1))
	first, _ := find(t, p)
	second, _ := find(t, p)
	p.Save("units/elves/a.png", figure(100, 0))
	third, _ := find(t, p)
	if first.Decoded != 2 || second.Decoded != 0 || third.Decoded != 1 {
		t.Errorf("decoded %d, %d and %d", first.Decoded, second.Decoded, third.Decoded)
	}
	if !reflect.DeepEqual(first.Slips, second.Slips) || len(first.Slips) != 1 {
		t.Errorf("first %v, then %v", first.Slips, second.Slips)
	}
	want(t, third)
}

func TestDismissingChangesNothingThatIsPublished(t *testing.T) {
	const own, ruled, other = "units/elves/own.png", "units/elves/ruled.png", "units/elves/other.png"
	p := projecttest.New(t)
	p.Set(project.Set("effort", "fast"))
	for _, name := range []string{own, ruled, other} {
		p.Save(name, canvas(8, 8))
	}
	const foreign = "author = \"Ann\"\n"
	p.Write(ruled+".toml", foreign)
	shared := p.Run(pipeline.Options{}).Project.Settings.Shared().Version()
	before := p.Built()
	_, r := find(t, p)
	for _, name := range []string{own, ruled} {
		file, _ := r.Sources.Find(name)
		p.Set(r.Project.Dismissal(file, problem.BlankSprite))
	}
	found, _ := find(t, p)
	want(t, found, other+" blank-sprite")
	if found.Dismissed != 2 || p.Read(ruled+".toml") != foreign || p.Read(own+".toml") != "dismiss = [\"blank-sprite\"]\n" {
		t.Errorf("dismissed %d, with the sidecars %q and %q", found.Dismissed, p.Read(own+".toml"), p.Read(ruled+".toml"))
	}
	after := p.Run(pipeline.Options{})
	if after.Summary.Encoded != 0 || !maps.Equal(before, p.Built()) || after.Project.Settings.Shared().Version() != shared {
		t.Error("dist, the lock or the shared settings have changed")
	}
}
