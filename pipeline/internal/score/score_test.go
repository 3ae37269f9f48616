package score

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

// These scores were taken from the oracle after it had matched the reference
// program within 0.06 on nine pairs of real pictures.
var pinned = []struct {
	name string
	pair Pair
	want float64
}{
	{"painting", damagedPair(arttest.Painting(160, 128), 4), 93.352},
	{"banded painting with odd sides", damagedPair(arttest.Painting(113, 131), 16), 73.078},
	{"noise with alpha", damagedPair(arttest.Noise(129, 120), 8), 73.466},
	{"pixel art", damagedPair(arttest.PixelArt(117, 140), 2), 63.702},
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s: got %.3f, want %.3f within %g", what, got, want, within)
	}
}

func TestPictureFollowsTheDefinition(t *testing.T) {
	for _, c := range pinned {
		near(t, c.name+", oracle", oracle(c.pair.Original, c.pair.Decoded), c.want, 0.001)
		near(t, c.name, c.pair.Picture(), c.want, 0.01)
		whole := region{rect: c.pair.Original.Rect, gain: 1}
		near(t, c.name+", without AVX2", c.pair.score(whole, false), c.want, 0.01)
	}
}

func TestRandomPicturesAgreeWithTheOracle(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 6 {
		p := damagedPair(arttest.Painting(113+random.IntN(40), 113+random.IntN(40)), 1+random.IntN(12))
		// Patches of changed colour and alpha reach the coarse scales.
		for range 4 {
			corner := image.Pt(random.IntN(110), random.IntN(110))
			patch := p.Decoded.Rect.Intersect(image.Rect(0, 0, 30, 30).Add(corner))
			channel := random.IntN(4)
			for y := patch.Min.Y; y < patch.Max.Y; y++ {
				for x := patch.Min.X; x < patch.Max.X; x++ {
					p.Decoded.Pix[p.Decoded.PixOffset(x, y)+channel] -= 5
				}
			}
		}
		near(t, p.Original.Rect.String(), p.Picture(), oracle(p.Original, p.Decoded), 0.01)
	}
}

func TestSpriteScoresAsIfRepeated(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 3}, {7, 7}, {16, 16}, {1, 90}, {33, 20}, {60, 60}, {100, 5}, {120, 75}} {
		p := damagedPair(arttest.Painting(size.X, size.Y), 8)
		got := p.Sprite(p.Original.Rect)
		near(t, size.String(), got, repeated(p, p.Original.Rect, 1024).Picture(), 2.5)
		near(t, size.String()+" as a picture", p.Picture(), got, 0)
	}
}

func TestEverySmallSizeRanksDamage(t *testing.T) {
	for w := 1; w < 70; w += 3 {
		for _, h := range []int{1, 2, 9, 17, 65} {
			original := flat(w, h, color.NRGBA{120, 120, 120, 255})
			off := func(levels uint8) float64 {
				v := 120 + levels
				return Pair{Original: original, Decoded: flat(w, h, color.NRGBA{v, v, v, 255})}.Picture()
			}
			if one, many := off(1), off(40); one < 95 || one >= 100 || many > 60 {
				t.Errorf("%d x %d: one level off scores %.1f, and 40 levels off %.1f", w, h, one, many)
			}
		}
	}
}

func TestClearMarginChangesNothing(t *testing.T) {
	p := damagedPair(arttest.Sprite(60, 50), 8)
	want := p.Picture()
	for _, margin := range []int{1, 13, 200} {
		wide := withMargin(p, margin)
		wide.Decoded.SetNRGBA(0, 0, color.NRGBA{255, 255, 255, faintAlpha})
		near(t, "sprite", wide.Sprite(wide.Original.Rect), want, 0)
		near(t, "picture", wide.Picture(), want, 0)
	}
}

func TestClearSpaceBetweenSpritesDoesNotRaiseTheScore(t *testing.T) {
	p := damagedPair(arttest.Painting(64, 64), 12)
	inCorners := func(side int) float64 {
		return redraw(p, side, side, func(old *image.NRGBA, x, y int) color.NRGBA {
			if x < 64 {
				return old.NRGBAAt(x, y)
			}
			return old.NRGBAAt(x-side+64, y-side+64)
		}).Picture()
	}
	near(t, "far apart", inCorners(1024), inCorners(256), 0.1)
}

func TestDamageInClearSpaceCounts(t *testing.T) {
	for name, art := range map[string]*image.NRGBA{"beside art": arttest.Sprite(40, 40), "with no art": flat(40, 40, color.NRGBA{})} {
		p := withMargin(Pair{Original: art, Decoded: art}, 30)
		for i := range 36 {
			p.Decoded.SetNRGBA(5+i%6, 5+i/6, color.NRGBA{255, 0, 0, 200})
		}
		if got := p.Picture(); got >= 70 {
			t.Errorf("a red blot %s scores %.1f", name, got)
		}
	}
}

func TestTheWorseBackgroundCounts(t *testing.T) {
	// A hole in grey art shows on one background only.
	for _, grey := range []uint8{26, 230} {
		p := Pair{Original: flat(30, 30, color.NRGBA{grey, grey, grey, 255})}
		p.Decoded = flat(30, 30, color.NRGBA{grey, grey, grey, 100})
		if got := p.Picture(); got >= 70 {
			t.Errorf("grey %d at alpha 100 scores %.1f", grey, got)
		}
	}
}

func TestHiddenColourCountsOnlyWhenAlphaIsData(t *testing.T) {
	opaque := damagedPair(arttest.Painting(120, 120), 8)
	hidden := redraw(opaque, 120, 120, func(old *image.NRGBA, x, y int) color.NRGBA {
		c := old.NRGBAAt(x, y)
		c.A = 0
		return c
	})
	near(t, "as opacity", hidden.Picture(), 100, 0)
	hidden.AlphaIsData = true
	near(t, "as data", hidden.Picture(), opaque.Picture(), 0)
	r := image.Rect(3, 4, 50, 60)
	near(t, "a sprite as data", hidden.Sprite(r), opaque.Sprite(r), 0)
}

func TestSpriteSeesOnlyItsRectangle(t *testing.T) {
	sheet := damagedPair(arttest.Noise(90, 80), 8)
	r := image.Rect(21, 13, 70, 66)
	alone := redraw(sheet, r.Dx(), r.Dy(), func(old *image.NRGBA, x, y int) color.NRGBA {
		return old.NRGBAAt(r.Min.X+x, r.Min.Y+y)
	})
	cropped := Pair{Original: sheet.Original.SubImage(r).(*image.NRGBA), Decoded: sheet.Decoded.SubImage(r).(*image.NRGBA)}
	near(t, "on the sheet", sheet.Sprite(r), alone.Picture(), 0)
	near(t, "past the edges of a sub-image", cropped.Sprite(sheet.Original.Rect), alone.Picture(), 0)
	near(t, "off the sheet", sheet.Sprite(r.Add(image.Pt(500, 0))), 100, 0)
}

func TestScoresRunFrom0To100(t *testing.T) {
	noise := arttest.Noise(120, 120)
	near(t, "identical", Pair{Original: noise, Decoded: noise}.Picture(), 100, 0)
	near(t, "unrelated", Pair{Original: noise, Decoded: arttest.Painting(120, 120)}.Picture(), 0, 0)
}
