package gpu

import (
	"context"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/internal/arttest"
)

func jobOf(img *image.NRGBA, floor float64, regions ...image.Rectangle) contest.Job {
	job := contest.Job{
		W: img.Rect.Dx(), H: img.Rect.Dy(), Regions: regions, Options: contest.Options{Effort: "fast"},
		Rules: contest.Rules{MinScore: floor}, Load: func() (*image.NRGBA, error) { return img, nil },
	}
	for range regions {
		job.Rules.RegionMinScore = append(job.Rules.RegionMinScore, floor)
	}
	return job
}

// spoiling returns a job's picture with a codec that has ASTC's blocks, and spoils each pixel in a given way.
func spoiling(t *testing.T, job contest.Job, spoil func(b block, at image.Point, c color.RGBA) color.RGBA) *picture {
	p, err := load(job, size.ASTC, 1)
	if err != nil {
		t.Fatal(err)
	}
	p.encode = func(_ context.Context, img *image.RGBA, b block, _ string, _ int) (pixels []byte, _ error) {
		for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
			for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
				c := spoil(b, image.Pt(x, y), img.RGBAAt(x, y))
				pixels = append(pixels, c.R, c.G, c.B, c.A)
			}
		}
		return pixels, nil
	}
	p.decode = func(_ context.Context, t texture) (*image.RGBA, error) {
		return &image.RGBA{Pix: t.data, Stride: 4 * t.size.X, Rect: image.Rectangle{Max: t.size}}, nil
	}
	return p
}

func TestASearchFindsWhatTryingEveryBlockWould(t *testing.T) {
	const side, frames = 24, 5
	var regions []image.Rectangle
	for i := range frames {
		regions = append(regions, image.Rect(i*side, 0, (i+1)*side, side))
	}
	found := map[int]bool{}
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 1))
		job := jobOf(arttest.Painting(frames*side, side), 70, regions...)
		job.Rules.RegionMinScore[random.IntN(frames)] = 70 + 20*random.Float64()
		job.Rules.MinPSNR = float64(random.IntN(2) * 38)
		var frailty [frames]float64
		scale := 0.02 * float64(int(1)<<(seed%8))
		for i := range frailty {
			frailty[i] = scale * random.Float64()
		}
		p := spoiling(t, job, func(b block, at image.Point, c color.RGBA) color.RGBA {
			c.G = uint8(min(255, float64(c.G)+float64(b.texels()*((at.X/3+at.Y/3)%2))*frailty[at.X/side]))
			return c
		})
		want := 0
		for _, b := range p.blocks {
			a, err := p.attempt(t.Context(), b)
			if err != nil {
				t.Fatal(err)
			}
			if a.Out == "" {
				want = b.texels()
			}
		}
		found[want] = true
		for name, search := range map[string]func(context.Context) (*attempt, error){"whole": p.searchWhole, "by region": p.searchByRegion} {
			got := 0
			best, err := search(t.Context())
			if best != nil {
				got = best.Block.W * best.Block.H
			}
			if got != want || err != nil {
				t.Errorf("seed %d, %s: got a block of %d, want %d (%v)", seed, name, got, want, err)
			}
		}
	}
	if !found[0] || !found[144] || len(found) < 5 {
		t.Errorf("the seeds try only %v", found)
	}
}

func TestColourThatLeaksIntoClearPixelsMissesTheFloor(t *testing.T) {
	paint := arttest.Painting(24, 24)
	frame := arttest.Draw(64, 64, func(x, y int) color.NRGBA { return paint.NRGBAAt(x-4, y-4) })
	psnrOnly := jobOf(frame, 0, frame.Rect)
	psnrOnly.Rules.RegionMinPSNR = []float64{35}
	for name, c := range map[string]struct {
		job   contest.Job
		words string
	}{
		"a loose image": {jobOf(frame, 70), "score"},
		"a frame":       {jobOf(frame, 70, frame.Rect), "score"},
		"min_psnr":      {psnrOnly, "dB"},
	} {
		for _, leak := range []uint8{0, 120} {
			// It is far from the art, and its alpha stays 0.
			p := spoiling(t, c.job, func(_ block, at image.Point, c color.RGBA) color.RGBA {
				if at.In(image.Rect(48, 48, 56, 56)) {
					c.G = leak
				}
				return c
			})
			a, err := p.attempt(t.Context(), p.blocks[0])
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(a.Out, c.words) != (leak > 0) || a.Hidden.Max != float64(leak) || a.Alpha.Max != 0 {
				t.Errorf("%s with a leak of %d: out %q, leak %v, alpha %v", name, leak, a.Out, a.Hidden, a.Alpha)
			}
		}
	}
}
