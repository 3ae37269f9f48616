package contest

import (
	"errors"
	"image"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/codec"
)

func TestOneEncoderFailingLeavesTheOthers(t *testing.T) {
	for cause, encode := range map[string]func() ([]byte, error){
		"out of memory":   func() ([]byte, error) { return nil, errors.New("out of memory") },
		"bad index":       func() ([]byte, error) { panic("bad index") },
		"Cannot be read":  func() ([]byte, error) { return []byte("no picture"), nil },
		"were decoded as": func() ([]byte, error) { return codec.EncodePNG(arttest.Noise(1, 1)), nil },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Cleanup(func() { encoders[lossyAVIF] = avifLossy })
			encoders[lossyAVIF].encode = func(*image.NRGBA, Options, int) ([]byte, error) { return encode() }
			r := resultOf(t, jobOf(arttest.Painting(32, 32), false))
			failed := r.Candidates[lossyAVIF]
			if len(r.Candidates) != 4 || failed.Name != "avif-q60" || failed.Data != nil || !strings.Contains(failed.Failure, cause) {
				t.Errorf("of %d candidates the first is %+v", len(r.Candidates), failed)
			}
			v := Judge(r, hugeOriginal, Rules{})
			if v.Winner <= lossyAVIF || strings.Join(v.Out, "") != failed.Failure {
				t.Errorf("the verdict is %+v", v)
			}
		})
	}
}

func TestEverySideUpToTheLimitHasAWinner(t *testing.T) {
	for size, fitsAVIF := range map[image.Point]bool{{codec.MaxSide, 2}: true, {2, 8704}: true, {2, 8705}: false, {2, codec.MaxSide}: false} {
		job := jobOf(arttest.Painting(size.X, size.Y), false)
		job.Options.Effort = "fast"
		r := resultOf(t, job)
		for _, c := range r.Candidates {
			skipped := c.Format == "avif" && !fitsAVIF
			if skipped != (c.Failure != "") || skipped && !strings.Contains(c.Failure, "too large for AVIF") {
				t.Errorf("%v as %s: failure %q", size, c.Name, c.Failure)
			}
			if skipped && strings.Contains(c.Label(), "near") {
				t.Errorf("a file that was never made is called %s", c.Label())
			}
		}
		if v := Judge(r, hugeOriginal, Rules{}); v.Winner < 0 {
			t.Errorf("%v: %+v", size, v)
		}
	}
}

func TestAPicturePastAVIFsAreaIsNotTried(t *testing.T) {
	// It has no pixels, so any attempt would fail in another way.
	img := &image.NRGBA{Rect: image.Rect(0, 0, 6000, 6000)}
	for _, e := range []encoder{avifLossy, avifLossless} {
		c := e.candidate(img, jobOf(img, false).Options, 1)
		if !strings.Contains(c.Failure, "6,000 × 6,000 px it is too large for AVIF") {
			t.Errorf("%s: failure %q", c.Name, c.Failure)
		}
	}
}
