package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/source"
)

var halfTier = project.Set("pack.tiers", []float64{1, 0.5})

func flat(w, h int, c color.NRGBA) *image.NRGBA {
	return projecttest.Bake(1, 1, w, h, func(int, image.Point) color.NRGBA { return c })
}

// ramp has a red that says how far right a pixel is, and a green that says how far down.
func ramp(w, h int, blue uint8) *image.NRGBA {
	return projecttest.Bake(1, 1, w, h, func(_ int, at image.Point) color.NRGBA {
		return color.NRGBA{R: uint8(4*at.X + 2), G: uint8(4*at.Y + 2), B: blue, A: 255}
	})
}

func TestATierShowsEachPointOfASpriteWhereTheFullSizeDoes(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", "[pack]\npower_of_two = false\ntiers = [0.7, 0.5, 0.3]\n")
	for i := range 9 {
		s.Save(fmt.Sprintf("icons/%c.png", 'a'+i), ramp(40+2*i, 61-i, uint8(i)))
	}
	r := s.Pack()
	sheet := s.Picture(r, "atlases/icons-common-0.png")
	if len(sheet.Tiers) != 4 || len(sheet.Sprites) != 9 {
		t.Fatalf("it has %d tiers and %d sprites", len(sheet.Tiers), len(sheet.Sprites))
	}
	for _, tier := range sheet.Tiers {
		pixels, size := textureOf(s.Original(r, tier)), sheet.Full().Size
		for name, at := range sheet.Sprites {
			for _, p := range []image.Point{{8, 8}, {at.W / 2, 21}, {at.W - 8, at.H - 8}} {
				got := pixels.sample(float64(at.X+p.X)/float64(size.W), float64(at.Y+p.Y)/float64(size.H))
				// One level is a quarter of a pixel.
				if math.Abs(got[0]-float64(4*p.X)) > 1 || math.Abs(got[1]-float64(4*p.Y)) > 1 {
					t.Errorf("%s has %v at %v, in the tier %v", name, got, p, tier.Scale)
				}
			}
		}
	}
}

func TestATierHasNoFringeOfHiddenColour(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", "[pack]\ntiers = [0.5]\n[[rules]]\npath = \"**\"\nlossless = false\n")
	ring := projecttest.Bake(1, 1, 31, 31, func(_ int, at image.Point) color.NRGBA {
		if at.In(image.Rect(7, 7, 22, 22)) {
			return color.NRGBA{G: 255}
		}
		return color.NRGBA{R: 200, A: 255}
	})
	s.Save("icons/ring.png", ring)
	s.Save("artwork/ring.png", ring)
	r := s.Pack()
	for _, key := range []string{"atlases/icons-common-0.png", "artwork/ring.png"} {
		tier, soft := s.Picture(r, key).Tiers[1], 0
		img := s.Original(r, tier)
		for at := range projecttest.Points(tier.Size) {
			c, _ := color.NRGBAModel.Convert(img.At(at.X, at.Y)).(color.NRGBA)
			if c.A > 0 && c != (color.NRGBA{R: 200, A: c.A}) {
				t.Fatalf("%s has %v at %v", key, c, at)
			}
			if c.A > 0 && c.A < 255 {
				soft++
			}
		}
		if soft == 0 {
			t.Errorf("%s has no soft edge to judge", key)
		}
	}
}

func TestOnlyPaintedArtGetsTiers(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", "[pack]\ntiers = [0.5]\n[[rules]]\npath = \"*/ruled\"\nlossless = true\n[[rules]]\npath = \"*/height\"\ndata = true\n")
	want := map[string]int{"icons/lit": 1, "icons/lit_n": 1}
	s.Save("icons/lit.png", projecttest.Blot(7, 20, 20, 0))
	s.Save("icons/lit_n.png", flat(20, 20, color.NRGBA{R: 128, G: 128, B: 255, A: 255}))
	for _, folder := range []string{"icons/", "artwork/"} {
		maps.Copy(want, map[string]int{folder + "painted": 2, folder + "ruled": 1, folder + "height": 1, folder + "pixel": 1})
		for i, name := range []string{"painted", "ruled", "height"} {
			s.Save(folder+name+".png", projecttest.Blot(uint64(i), 20, 20, 0))
		}
		s.Save(folder+"pixel.png", flat(20, 20, color.NRGBA{R: 9, A: 255}))
	}
	r := s.Pack()
	for name, tiers := range want {
		key, _, packed := r.Catalog.SheetOf(name)
		if !packed {
			key = name + ".png"
		}
		p := s.Picture(r, key)
		if len(p.Tiers) != tiers || (p.Style.Reach() > 1) != (packed && tiers > 1) {
			t.Errorf("%s has %d tiers, want %d, and the style %+v", name, len(p.Tiers), tiers, p.Style)
		}
	}
}

func TestTiersArePublishedAndLeaveNothingBehind(t *testing.T) {
	s := projecttest.Village(t)
	s.Set(project.Set("export.pixi", true), project.Set("export.phaser", true))
	s.Build("units/elves")
	before := s.Tree(project.DistDir)
	s.Set(halfTier)
	sheet := s.Atlases("units/elves")[0]
	r, elves := s.Build("units/elves")
	_, artwork := s.Build("artwork/common")
	photo := artwork.Images["artwork/photo"]
	for full, tiers := range map[format.Size][]format.Smaller{sheet.Size: sheet.Tiers, photo.Size: photo.Tiers} {
		if len(tiers) != 1 || tiers[0].Scale != 0.5 || tiers[0].Size != (format.Size{W: full.W / 2, H: full.H / 2}) {
			t.Fatalf("%v has the tiers %+v", full, tiers)
		}
		if got := s.Decode(s.Dist(tiers[0].Files["png"])).Bounds().Size(); got != tiers[0].Size.Point() {
			t.Errorf("the file of %+v is %v", tiers[0], got)
		}
	}
	if fmt.Sprint(elves.Atlases[0].Tiers) != fmt.Sprint(sheet.Tiers) {
		t.Errorf("the index has %+v, and the coordinates %+v", elves.Atlases[0].Tiers, sheet.Tiers)
	}
	if export := string(s.Dist(elves.Exports.Phaser)) + string(s.Dist(elves.Exports.Pixi[0])); strings.Contains(export, "@0.5x") {
		t.Errorf("an export names a tier: %s", export)
	}
	if r.Summary.MinScore < project.DefaultMinScore {
		t.Errorf("the lowest score is %v", r.Summary.MinScore)
	}
	s.Set(project.Set("pack.tiers", nil))
	s.Build("units/elves")
	if after := s.Tree(project.DistDir); !maps.Equal(after, before) {
		t.Errorf("dist has %v, want %v", slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before)))
	}
}

func TestAScaledPictureHasTiersOfItsScaledSize(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", "effort = \"fast\"\n[pack]\ntiers = [0.5]\npower_of_two = false\npadding = 4\n[[rules]]\npath = \"**\"\nscale = 0.5\n")
	s.Save("icons/a.png", ramp(56, 40, 0))
	s.Save("artwork/a.png", ramp(56, 40, 0))
	sheet := s.Atlases("icons/common")[0]
	_, artwork := s.Build("artwork/common")
	frame, loose := sheet.Frames["icons/a"], artwork.Images["artwork/a"]
	got := fmt.Sprint(frame.Rect, frame.Scale, sheet.Size, sheet.Tiers[0].Size, loose.Size, loose.Scale, loose.Tiers[0].Size)
	if want := "{2 2 28 20} 0.5 {32 24} {16 12} {28 20} 0.5 {14 10}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var styleChanges = []project.Change{project.Set("pack.power_of_two", false), project.Set("pack.padding", 8), project.Set("pack.tiers", []float64{1, 0.125})}

func TestEachSettingLaysOutAfreshAndThenStaysPut(t *testing.T) {
	s, sprites := army(t)
	s.Run(pipeline.Options{})
	for i, change := range styleChanges {
		s.Set(change)
		fresh := projecttest.New(t)
		fresh.Write("spritekiln.toml", s.Read("spritekiln.toml"))
		for name, img := range sprites {
			fresh.Save(name+".png", img)
		}
		before := sheetHashes(s.Pack())
		if want := sheetHashes(fresh.Pack()); !maps.Equal(before, want) {
			t.Fatalf("after %+v the sheets are %v, want %v", change, before, want)
		}
		sprites["units/elves/c"] = projecttest.Blot(uint64(90+i), 30-4*i, 40-4*i, 0)
		s.Save("units/elves/c.png", sprites["units/elves/c"])
		after := sheetHashes(s.Pack())
		maps.DeleteFunc(after, func(key, hash string) bool { return before[key] == hash })
		if len(after) != 1 {
			t.Errorf("after %+v one edit changed %v", change, after)
		}
	}
	s.CheckCrops(s.Atlases("units/elves"), sprites)
}

func TestATwinFollowsItsSheetsStyle(t *testing.T) {
	s := projecttest.New(t)
	s.Set(styleChanges...)
	for i, name := range []string{"icons/a", "icons/b"} {
		s.Save(name+".png", projecttest.Blot(uint64(i), 21+i, 13, 2))
		s.Save(name+"_n.png", flat(25+i, 17, color.NRGBA{R: 128, G: uint8(120 + i), B: 255, A: 255}))
	}
	r := s.Pack()
	sheet, twin := s.Picture(r, "atlases/icons-common-0.png"), s.Picture(r, format.TwinPath("atlases/icons-common-0.png"))
	colours := map[string]color.NRGBA{"icons/a_n": {R: 128, G: 120, B: 255, A: 255}, "icons/b_n": {R: 128, G: 121, B: 255, A: 255}}
	if twin.Full().Size != sheet.Full().Size || twin.Sprites["icons/b_n"].Rect != sheet.Sprites["icons/b"].Rect || len(twin.Tiers)+len(sheet.Tiers) != 2 {
		t.Fatalf("the sheet is %+v, and its twin %+v", sheet, twin)
	}
	if got := bleed(textureOf(s.Original(r, twin.Full())).halved().halved().halved(), twin, colours); got != 0 {
		t.Errorf("the twin bleeds by %v", got)
	}
}

func TestABuildWithoutThePixelsSaysWhatItCouldNotChange(t *testing.T) {
	s := projecttest.Village(t)
	before, _ := s.Build("units/elves")
	s.Delete("units", "artwork", project.CacheDir, project.DistDir)
	s.Set(halfTier)
	r := s.Pack()
	projecttest.WantProblem(t, r.Problems, problem.Note, "units/elves", "do not follow the [pack] settings")
	projecttest.WantProblem(t, r.Problems, problem.Note, "artwork/map.png", "no smaller copies")
	if key := "atlases/units-elves-0.png"; sheetHashes(r)[key] != sheetHashes(before)[key] || len(s.Picture(r, key).Tiers) != 1 {
		t.Errorf("the sheet became %+v", s.Picture(r, key))
	}
}

func TestASpritesFloorHoldsOverItsPartOfATier(t *testing.T) {
	const floor = 46
	s := projecttest.New(t)
	s.Write("spritekiln.toml", fmt.Sprintf("effort = \"fast\"\n[pack]\ntiers = [0.5]\n[[rules]]\npath = \"**\"\nmin_score = 0\n"+
		"[[rules]]\npath = \"icons/d\"\nmin_psnr = %d\n", floor))
	for i := range 4 {
		s.Save(fmt.Sprintf("icons/%c.png", 'a'+i), projecttest.Blot(uint64(i), 60, 60, 0))
	}
	r, _ := s.Build("icons/common")
	sheet := s.Picture(r, "atlases/icons-common-0.png")
	tier, at := sheet.Tiers[1], sheet.Sprites["icons/d"]
	data, err := r.Read(tier.Winner.File)
	s.Must(err)
	winner, err := source.DecodePublished(data)
	s.Must(err)
	got, want, squares := textureOf(winner), textureOf(s.Original(r, tier)), 0.0
	for p := range projecttest.Points(format.Size{W: at.W / 2, H: at.H / 2}) {
		i := (at.Y/2+p.Y)*got.w + at.X/2 + p.X
		for channel := range 4 {
			off := got.texels[i][channel] - want.texels[i][channel]
			squares += off * off
		}
	}
	if psnr := 10 * math.Log10(255*255*float64(at.W*at.H)/squares); psnr < floor {
		t.Errorf("%s has %.1f dB at %v", tier.Winner.Encode, psnr, at.Rect)
	}
}
