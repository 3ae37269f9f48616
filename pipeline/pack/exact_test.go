package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// cutOut returns a square of some art, which differs with n.
func cutOut(art func(w, h int) *image.NRGBA, side, n int) *image.NRGBA {
	whole := art(side+n, side)
	return arttest.Draw(side, side, func(x, y int) color.NRGBA { return whole.NRGBAAt(x+n, y) })
}

func sheetOf(r *pipeline.Result, name string) (string, asset.Picture) {
	key, _, _ := r.Catalog.SheetOf(name)
	p, _ := r.Catalog.Picture(key)
	return key, p
}

func TestAPaintingAmongPixelArtGetsItsOwnSheet(t *testing.T) {
	s := projecttest.New(t)
	for n := range 4 {
		s.Save(fmt.Sprintf("units/orcs/u%dx.png", n), cutOut(arttest.PixelArt, 24, n))
	}
	key, before := sheetOf(s.Run(pipeline.Options{}), "units/orcs/u0x")
	s.Save("units/orcs/banner.png", arttest.Painting(96, 96))
	r := s.Run(pipeline.Options{})
	if after := s.Picture(r, key).Full().Best(); after != before.Full().Best() || after.Damage != nil {
		t.Errorf("the pixel art's sheet went from %+v to %+v", before.Full().Best(), after)
	}
	if _, p := sheetOf(r, "units/orcs/banner"); len(p.Sprites) != 1 || p.Full().Best().Damage == nil {
		t.Errorf("the painting is on %+v", p)
	}
	// A sprite that is elsewhere keeps its treatment when its sheet is drawn again.
	s.Delete("units", project.CacheDir)
	s.Save("units/orcs/u0x.png", arttest.Painting(24, 24))
	if _, p := sheetOf(s.Run(pipeline.Options{}), "units/orcs/u1x"); p.Full().Best().Damage != nil {
		t.Errorf("the pixel art is on %+v", p)
	}
}

func TestPixelArtAmongPaintingsLeavesTheirSheetAlone(t *testing.T) {
	s := projecttest.New(t)
	s.Save("icons/a.png", arttest.Painting(70, 70))
	key, before := sheetOf(s.Pack(), "icons/a")
	s.Save("icons/dot.png", arttest.PixelArt(8, 8))
	if after := s.Picture(s.Pack(), key); after.Pixels != before.Pixels {
		t.Errorf("the sheet now holds %v", after.SpriteNames())
	}
}

func TestSheetsAreNotDividedForNothing(t *testing.T) {
	for name, other := range map[string]*image.NRGBA{"a small painting": arttest.Painting(16, 16), "hard edges in many colours": arttest.Noise(80, 80)} {
		s := projecttest.New(t)
		s.Save("icons/a.png", arttest.PixelArt(20, 20))
		s.Save("icons/b.png", other)
		if r := s.Pack(); r.Summary.Sheets != 1 {
			t.Errorf("%s: %d sheets", name, r.Summary.Sheets)
		}
	}
}

func TestANewcomerNeverLowersItsNeighboursAndTheLayoutSettles(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := projecttest.New(t)
		s.Write(project.SettingsFile, projecttest.SmallSheets)
		s.Save("icons/first.png", arttest.PixelArt(10, 10))
		exact := map[string]bool{}
		for n := range 14 {
			art := []func(w, h int) *image.NRGBA{arttest.PixelArt, arttest.Painting, arttest.Painting, arttest.Noise}[random.IntN(4)]
			s.Save(fmt.Sprintf("icons/%c%d_x.png", 'a'+random.IntN(20), n), cutOut(art, 10+random.IntN(30), n))
			r := s.Pack()
			again := s.Pack()
			for path := range r.Catalog.Sources() {
				kept := r.Winners.Exactness(path).Kept()
				_, first := sheetOf(r, format.Stem(path))
				_, second := sheetOf(again, format.Stem(path))
				if exact[path] && !kept || first.Pixels != second.Pixels {
					t.Fatalf("seed %d, step %d: %s was let go, or moved with no change", seed, n, path)
				}
				exact[path] = kept
			}
		}
	}
}

func TestPixelArtIsScaledByWholeStepsOrLeftAlone(t *testing.T) {
	const side = 288
	art := arttest.PixelArt(2*side, side)
	for block, want := range map[int]string{1: "288 still 288", 3: "288 96 still 288", 4: "288 144 72 still 144"} {
		s := projecttest.New(t)
		enlarged := arttest.Draw(2*side, side, func(x, y int) color.NRGBA { return art.NRGBAAt(x/block, y/block) })
		s.Write(miner+"unit.json", `{"shrink": 200, "animations": {"idle": {"columns": 2, "rows": 1}}}`)
		s.Save(miner+"idle.png", enlarged)
		s.Set(project.Set("animations.tiers", []float64{1, 0.7, 0.3}))
		r := s.Pack()
		var got []string
		for i, tier := range append(s.Picture(r, miner+"idle.png").Tiers, s.Picture(r, miner+"still.png").Full()) {
			if i > 0 && tier.Frame.W == 0 {
				got = append(got, "still")
			}
			got = append(got, fmt.Sprint(tier.Size.H))
			small, step := s.Original(r, tier), side/tier.Size.H
			for at := range projecttest.Points(format.Size{W: tier.Size.W * step, H: side}) {
				if c := color.NRGBAModel.Convert(small.At(at.X/step, at.Y/step)); c != enlarged.NRGBAAt(at.X, at.Y) {
					t.Fatalf("blocks of %d, at %d px: %v has %v", block, tier.Size.H, at, c)
				}
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("blocks of %d: got %v, want %s", block, got, want)
		}
		projecttest.WantProblem(t, r.Problems, problem.Note, strings.TrimSuffix(miner, "/"), "is pixel art")
	}
}
