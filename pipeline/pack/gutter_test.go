package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// texture is a picture as a GPU holds it: premultiplied levels from 0 to 255.
type texture struct {
	w, h   int
	texels [][4]float64
}

func textureOf(img image.Image) texture {
	t := texture{w: img.Bounds().Dx(), h: img.Bounds().Dy()}
	for at := range projecttest.Points(format.Size{W: t.w, H: t.h}) {
		r, g, b, a := img.At(at.X, at.Y).RGBA()
		t.texels = append(t.texels, [4]float64{float64(r) / 257, float64(g) / 257, float64(b) / 257, float64(a) / 257})
	}
	return t
}

// sample filters bilinearly, at a place that runs from 0 to 1 on each axis.
func (t texture) sample(u, v float64) (sum [4]float64) {
	x, y := u*float64(t.w)-0.5, v*float64(t.h)-0.5
	for step := range projecttest.Points(format.Size{W: 2, H: 2}) {
		tx, ty := math.Floor(x)+float64(step.X), math.Floor(y)+float64(step.Y)
		weight := (1 - math.Abs(tx-x)) * (1 - math.Abs(ty-y))
		for i, level := range t.texels[min(max(int(ty), 0), t.h-1)*t.w+min(max(int(tx), 0), t.w-1)] {
			sum[i] += weight * level
		}
	}
	return sum
}

// halved returns the next mip level. With even sides, that is a box filter.
func (t texture) halved() texture {
	next := texture{w: t.w / 2, h: t.h / 2}
	for at := range projecttest.Points(format.Size{W: next.w, H: next.h}) {
		next.texels = append(next.texels, t.sample((float64(at.X)+0.5)/float64(next.w), (float64(at.Y)+0.5)/float64(next.h)))
	}
	return next
}

// tiles is a project of flat tiles, each with a colour of its own and an awkward size.
func tiles(t *testing.T, pack string) (projecttest.Project, map[string]color.NRGBA) {
	s, colours := projecttest.New(t), map[string]color.NRGBA{}
	s.Write("spritekiln.toml", "[[rules]]\npath = \"**\"\nlossless = false\n[pack]\nsheet_size = 256\n"+pack)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20 {
		name := fmt.Sprintf("terrain/land/%c", 'a'+i)
		colours[name] = color.NRGBA{R: uint8(i % 3 * 127), G: uint8(i / 3 % 3 * 127), B: uint8(i / 9 * 127), A: 255}
		s.Save(name+".png", projecttest.Bake(1, 1, 1+random.IntN(50), 1+random.IntN(50), func(int, image.Point) color.NRGBA { return colours[name] }))
	}
	return s, colours
}

// bleed returns how far any sample of a tile, out to its very edges, is from the tile's colour.
func bleed(t texture, sheet asset.Picture, colours map[string]color.NRGBA) (worst float64) {
	size := sheet.Full().Size
	for name, at := range sheet.Sprites {
		c := colours[name]
		for half := range projecttest.Points(format.Size{W: 2*at.W + 1, H: 2*at.H + 1}) {
			got := t.sample((float64(at.X)+float64(half.X)/2)/float64(size.W), (float64(at.Y)+float64(half.Y)/2)/float64(size.H))
			for i, want := range []uint8{c.R, c.G, c.B, c.A} {
				worst = max(worst, math.Abs(got[i]-float64(want)))
			}
		}
	}
	return math.Round(worst*100) / 100
}

// mipBleed returns the worst bleed on any sheet at each of the first levels of a tier.
func mipBleed(t *testing.T, pack string, tier, levels int) []float64 {
	s, colours := tiles(t, pack)
	r, worst := s.Pack(), make([]float64, levels)
	if r.Summary.Sprites != len(colours) {
		t.Fatal(r.Problems)
	}
	for _, sheet := range r.Catalog.Pictures() {
		level := textureOf(s.Original(r, sheet.Tiers[tier]))
		if level.w%(1<<(levels-1)) != 0 || level.h%(1<<(levels-1)) != 0 {
			t.Fatalf("%d × %d does not halve evenly for %d levels", level.w, level.h, levels)
		}
		for i := range levels {
			worst[i] = max(worst[i], bleed(level, sheet, colours))
			level = level.halved()
		}
	}
	return worst
}

func TestTheUsualGutterProtectsOnlyFullSize(t *testing.T) {
	if got := mipBleed(t, "", 0, 4); got[0] != 0 || got[1] == 0 || got[3] < 48 {
		t.Errorf("the levels bleed by %v", got)
	}
}

func TestPaddingProtectsMipmapsDownToItsFraction(t *testing.T) {
	for i, padding := range project.Paddings[1:] {
		for _, powerOfTwo := range []bool{true, false} {
			pack, levels := fmt.Sprintf("padding = %d\npower_of_two = %t\n", padding, powerOfTwo), i+3
			if got := mipBleed(t, pack, 0, levels); fmt.Sprint(got) != fmt.Sprint(make([]float64, levels)) {
				t.Errorf("with %q the levels bleed by %v", pack, got)
			}
		}
	}
	if got := mipBleed(t, "padding = 8\n", 0, 5); got[4] == 0 {
		t.Errorf("a sixteenth is clean too, so the gutter is wider than it need be: %v", got)
	}
	if got := mipBleed(t, "padding = 8\npower_of_two = false\ntiers = [0.5]\n", 1, 3); fmt.Sprint(got) != "[0 0 0]" {
		t.Errorf("the levels of a half-size tier bleed by %v", got)
	}
}

func TestNoTierHasABleedOrASeam(t *testing.T) {
	for _, tiers := range []string{"0.5", "0.75, 0.5, 0.25", "0.9, 0.33, 0.13", "0.51"} {
		for _, powerOfTwo := range []bool{true, false} {
			s, colours := tiles(t, fmt.Sprintf("tiers = [%s]\npower_of_two = %t\n", tiers, powerOfTwo))
			r := s.Pack()
			for key, sheet := range r.Catalog.Pictures() {
				if len(sheet.Tiers) != len(r.Project.Settings.Pack.Tiers) {
					t.Fatalf("%s has %d tiers for [%s]", key, len(sheet.Tiers), tiers)
				}
				for _, tier := range sheet.Tiers {
					if got := bleed(textureOf(s.Original(r, tier)), sheet, colours); got != 0 {
						t.Errorf("%s, of %v, bleeds by %v at %v", key, sheet.Full().Size, got, tier.Scale)
					}
				}
			}
		}
	}
}

func TestPaddingKeepsTightFramesApart(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Write("spritekiln.toml", "[pack]\npadding = 8\n[animations]\ntight = true\n")
	r := s.Pack()
	tier := s.Picture(r, projecttest.Miner+"walk_ne_30.png").Full()
	level := textureOf(s.Original(r, tier)).halved().halved().halved()
	if len(tier.Cells) != 3 || tier.Size.W%8 != 0 || tier.Size.H%8 != 0 {
		t.Fatalf("it is %v, with the cells %v", tier.Size, tier.Cells)
	}
	// Each frame has a level of blue of its own.
	for frame, c := range tier.Cells {
		for at := range projecttest.Points(format.Size{W: c[2] + 1, H: c[3] + 1}) {
			got := level.sample(float64(c[0]+at.X)/float64(tier.Size.W), float64(c[1]+at.Y)/float64(tier.Size.H))
			if math.Abs(got[2]-float64(40*frame)*got[3]/255) > 0.01 {
				t.Fatalf("frame %d has %v at %v", frame, got, at)
			}
		}
	}
}

func TestAWiderGutterLeavesLessRoom(t *testing.T) {
	s := projecttest.New(t)
	s.Write("spritekiln.toml", projecttest.SmallSheets+"padding = 16\n")
	s.Save("icons/wide.png", projecttest.Blot(1, 113, 2, 0))
	s.Save("icons/just.png", projecttest.Blot(1, 112, 112, 0))
	r := s.Pack()
	projecttest.WantProblem(t, r.Problems, problem.Warning, "icons/wide.png", "113 px wide and a sheet has room for 112")
	if r.Summary.Sprites != 1 {
		t.Errorf("packed %d sprites", r.Summary.Sprites)
	}
}

func TestAGutterThatCannotWorkIsRefused(t *testing.T) {
	for lines, words := range map[string]string{
		"padding = 0": "2, 4, 8, 16 or 32", "padding = 1": "2, 4, 8, 16 or 32", "padding = 6": "2, 4, 8, 16 or 32",
		"padding = -8": "2, 4, 8, 16 or 32", "padding = 64": "2, 4, 8, 16 or 32", "tiers = [0]": "from 0.05 to 1",
		"sheet_size = 64\ntiers = [0.05]": "sheet_size of 128",
	} {
		s := projecttest.New(t)
		s.Write("spritekiln.toml", "[pack]\n"+lines)
		_, err := project.Open(s.Dir)
		if found := problem.From(err); len(found) != 1 || !strings.Contains(found[0].Text+found[0].Fix, words) {
			t.Errorf("%q gave %v", lines, err)
		}
	}
}
