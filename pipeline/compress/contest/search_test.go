package contest

import (
	"image"
	"image/color"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/score"
)

// asBuilt returns a job as a build gives it, with a floor.
func asBuilt(img *image.NRGBA, floor float64) Job {
	job := jobOf(img, false)
	job.Complete = false
	job.Rules.MinScore = floor
	return job
}

func encoded(r Result) []string { return slices.Sorted(maps.Keys(r.Fresh)) }

func TestAnEncodeThatFallsShortCompetesAtAHigherQuality(t *testing.T) {
	img := arttest.Panel(128, 128)
	first := resultOf(t, asBuilt(img, 0)).Candidates[lossyAVIF]
	if first.Name != "avif-q60" || first.Score >= 70 || first.PSNR < 35 {
		t.Fatalf("with no floor it is %s, at a score of %v and %v dB", first.Name, first.Score, first.PSNR)
	}
	for _, floor := range []float64{70, 85} {
		r := resultOf(t, asBuilt(img, floor))
		c := r.Candidates[r.Winner]
		theirs := score.Pair{Original: img, Decoded: arttest.Decode(t, c.Format, c.Data)}.Picture()
		if c.Exact || c.Name == first.Name || c.Score < floor || theirs < floor-1 || len(r.Fresh) > len(encoders)+2*maxRaises {
			t.Errorf("at %v the winner is %s, with %v or %v, of %v", floor, c.Label(), c.Score, theirs, encoded(r))
		}
	}
	if r := resultOf(t, asBuilt(img, MaxScore)); !r.Candidates[r.Winner].Exact {
		t.Errorf("%s reached a perfect score", r.Candidates[r.Winner].Name)
	}
}

func TestOneRegionHoldsThePictureToItsFloor(t *testing.T) {
	corner, panel := image.Rect(0, 0, 48, 48), arttest.Panel(48, 48)
	paint := arttest.Painting(256, 256)
	job := asBuilt(arttest.Draw(256, 256, func(x, y int) color.NRGBA {
		if image.Pt(x, y).In(corner) {
			return panel.NRGBAAt(x, y)
		}
		return paint.NRGBAAt(x, y)
	}), 70)
	job.Regions = []image.Rectangle{corner}
	if r := resultOf(t, job); r.Winner != lossyAVIF || r.Candidates[lossyAVIF].LowestScore >= 70 {
		t.Fatalf("the whole picture does not hide its corner: %+v", r.Candidates[lossyAVIF].Regions)
	}
	job.Rules.RegionMinScore = []float64{70}
	if r := resultOf(t, job); r.Candidates[r.Winner].Regions[0].Score < 70 {
		t.Errorf("the corner ships at %+v", r.Candidates[r.Winner].Regions)
	}
}

func TestOnlyWhatCouldWinIsEncodedAndMeasured(t *testing.T) {
	r := resultOf(t, asBuilt(arttest.Painting(320, 320), 70))
	for i, c := range r.Candidates {
		if c.Measured != (i == r.Winner) || c.meantLossless() && c.Data != nil {
			t.Errorf("%s has %d bytes, and measured is %v", c.Name, c.Bytes, c.Measured)
		}
	}
	job := asBuilt(arttest.Painting(32, 32), 70)
	job.Rules.Lossless = true
	if r := resultOf(t, job); r.Candidates[lossyAVIF].Data != nil || r.Candidates[lossyWebP].Data != nil {
		t.Errorf("kept exact, it encoded %v", encoded(r))
	}
}

func TestASampleNeverCostsTheWinner(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	paint, pixels, noise := arttest.Painting(288, 288), arttest.PixelArt(288, 288), arttest.Noise(288, 288)
	for name, at := range map[string]func(x, y int) color.NRGBA{
		"painting":         paint.NRGBAAt,
		"pixel art":        pixels.NRGBAAt,
		"repeated texture": func(x, y int) color.NRGBA { return paint.NRGBAAt(x%37, y%41) },
		"repeated rows":    func(x, y int) color.NRGBA { return paint.NRGBAAt(x, y%50) },
		"gradient":         func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(y), uint8(x + y), 255} },
		"specks":           func(int, int) color.NRGBA { return color.NRGBA{R: 255, A: uint8(255 * (random.IntN(90) / 89))} },
		"one busy corner": func(x, y int) color.NRGBA {
			if x < 32 && y < 32 {
				return noise.NRGBAAt(x, y)
			}
			return color.NRGBA{uint8(x / 4), uint8(y / 4), 0, 255}
		},
	} {
		job := jobOf(arttest.Draw(288, 288, at), false)
		job.Options.Effort = "fast"
		r := resultOf(t, job)
		if all := Judge(r, hugeOriginal, Rules{}); all.Winner != r.Winner {
			t.Errorf("%s: %s won, and %s is smaller", name, r.Candidates[r.Winner].Name, r.Candidates[all.Winner].Name)
		}
	}
}

func TestRecallingChangesNothingButTheWork(t *testing.T) {
	job := asBuilt(arttest.Panel(96, 96), 70)
	first := resultOf(t, job)
	job.Recall = func(name string) (Candidate, bool) {
		c, ok := first.Fresh[name]
		return c, ok
	}
	if again := resultOf(t, job); len(again.Fresh) > 0 || !reflect.DeepEqual(again.Candidates, first.Candidates) {
		t.Errorf("it encoded %v, or found other candidates", encoded(again))
	}
}

func TestResumingSkipsTheEncodesThatFellShort(t *testing.T) {
	job := asBuilt(arttest.Panel(96, 96), 70)
	first := resultOf(t, job)
	job.Resume = first.Candidates[first.Winner].Name
	r := resultOf(t, job)
	if !slices.Contains(encoded(first), "avif-q60") || slices.Contains(encoded(r), "avif-q60") || r.Candidates[r.Winner].Name != job.Resume {
		t.Errorf("after %v it encoded %v", encoded(first), encoded(r))
	}
}

func TestWebPsQualityFollowsAVIFs(t *testing.T) {
	for avif, webp := range map[int]int{1: 1, 30: 45, 60: 90, 80: 95, 99: 100} {
		if o := (Options{AVIFQuality: 60, WebPQuality: 90}).StartingAt(avif); o.AVIFQuality != avif || o.WebPQuality != webp {
			t.Errorf("at %d: %+v", avif, o)
		}
	}
}

func TestHardEdgesKeepTheirAlphaAtEveryEffort(t *testing.T) {
	paint := arttest.Painting(160, 160)
	// Curved strands with antialiased edges, like hair.
	img := arttest.Draw(160, 160, func(x, y int) color.NRGBA {
		c := paint.NRGBAAt(x, y)
		c.A = uint8(min(max(700*math.Sin(math.Hypot(float64(x), 1.7*float64(y-60))/5+math.Sin(float64(y)/9)), 0), 255))
		return c
	})
	for _, effort := range []string{"fast", "normal", "best"} {
		job := jobOf(img, false)
		job.Options.Effort = effort
		limit := 32.0
		// These ring three times as much on real art, so they need the headroom here.
		if effort == "fast" || !CurrentEncoder().Native {
			limit = 18
		}
		if trial, err := Try(t.Context(), job); err != nil || trial.Alpha.Max > limit {
			t.Errorf("at %s alpha is off by %v: %v", effort, trial.Alpha.Max, err)
		}
	}
}
