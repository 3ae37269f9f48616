package contest

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/arttest"
)

// The places of the candidates in a Result.
const lossyAVIF, exactAVIF, lossyWebP, exactWebP = 0, 1, 2, 3

const hugeOriginal size.FileBytes = 1 << 30

func jobOf(img *image.NRGBA, data bool) Job {
	return Job{
		W: img.Rect.Dx(), H: img.Rect.Dy(), Load: func() (*image.NRGBA, error) { return img, nil },
		Options:  Options{AVIFQuality: 60, WebPQuality: 90, Effort: "normal", Data: data},
		Original: hugeOriginal, Complete: true,
	}
}

func resultOf(t testing.TB, job Job) (result Result) {
	t.Helper()
	err := Run(t.Context(), []Job{job}, func(_ int, r Result, err error) error {
		result = r
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// slowDamage follows the definitions, in floating point.
func slowDamage(source, decoded *image.NRGBA, area image.Rectangle, data bool) (d Damage, hidden Error) {
	var alphas, colours, hiddens []float64
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			want, got := source.Pix[source.PixOffset(x, y):], decoded.Pix[decoded.PixOffset(x, y):]
			alphas = append(alphas, math.Abs(float64(want[3])-float64(got[3])))
			for c := range 3 {
				over := func(p []byte, ground float64) float64 { return ground + (float64(p[c])-ground)*float64(p[3])/255 }
				plain := math.Abs(float64(want[c]) - float64(got[c]))
				if want[3] == 0 {
					hiddens = append(hiddens, plain)
				}
				if data {
					colours = append(colours, plain)
				} else if want[3] > 0 {
					colours = append(colours, max(math.Abs(over(want, 0)-over(got, 0)), math.Abs(over(want, 255)-over(got, 255))))
				}
			}
		}
	}
	summed := func(errors []float64) (e Error) {
		for _, v := range errors {
			e = Error{max(e.Max, v), e.Mean + v/float64(len(errors)), e.RMS + v*v/float64(len(errors))}
		}
		return Error{e.Max, e.Mean, math.Sqrt(e.RMS)}
	}
	return Damage{Alpha: summed(alphas), Colour: summed(colours), PSNR: min(MaxPSNR, 20*math.Log10(255/summed(colours).RMS))}, summed(hiddens)
}

func (e Error) near(other Error, levels float64) bool {
	return math.Abs(e.Max-other.Max) <= 4*levels && math.Abs(e.Mean-other.Mean) <= levels && math.Abs(e.RMS-other.RMS) <= levels
}

func TestMeasureFollowsTheDefinitions(t *testing.T) {
	source := arttest.Sprite(30, 20)
	decoded := arttest.Noise(30, 20)
	copy(decoded.Pix, source.Pix[:len(source.Pix)/2])
	for _, area := range []image.Rectangle{source.Rect, image.Rect(3, 8, 17, 19), image.Rect(0, 0, 30, 5), image.Rect(0, 18, 2, 20)} {
		for _, data := range []bool{false, true} {
			got, gotHidden := measure(source, decoded, area, data)
			want, wantHidden := slowDamage(source, decoded, area, data)
			if !got.Alpha.near(want.Alpha, 1e-4) || !got.Colour.near(want.Colour, 1e-4) || !gotHidden.near(wantHidden, 1e-4) || math.Abs(got.PSNR-want.PSNR) > 1e-4 {
				t.Errorf("%v, data %v: got %v and %v, want %v and %v", area, data, got, gotHidden, want, wantHidden)
			}
		}
	}
}

func TestOtherDecodersAgreeWithTheReport(t *testing.T) {
	for name, job := range map[string]Job{
		"painting": jobOf(arttest.Painting(65, 47), false), "sprite": jobOf(arttest.Sprite(65, 47), false),
		"data": jobOf(arttest.Sprite(65, 47), true), "pixel art": jobOf(arttest.PixelArt(65, 47), false),
	} {
		t.Run(name, func(t *testing.T) {
			img, _ := job.Load()
			job.Regions = []image.Rectangle{image.Rect(10, 5, 50, 40)}
			for _, c := range resultOf(t, job).Candidates {
				theirs := arttest.Decode(t, c.Format, c.Data)
				if c.Exact != (arttest.Furthest(theirs, img) == 0) || int(c.Bytes) != len(c.Data) {
					t.Errorf("%s: exact is %v at %d bytes", c.Name, c.Exact, c.Bytes)
				}
				// Builds of libavif round differently on the way from YUV.
				slack := map[string]float64{"avif": 0.6, "webp": 1e-4}[c.Format]
				for i, area := range []image.Rectangle{img.Rect, job.Regions[0]} {
					got := []Damage{c.Damage, c.Regions[0]}[i]
					if want, _ := slowDamage(img, theirs, area, job.Options.Data); !got.Alpha.near(want.Alpha, 1e-4) || !got.Colour.near(want.Colour, slack) {
						t.Errorf("%s in %v: reported %v, found %v", c.Name, area, got, want)
					}
				}
			}
		})
	}
}

func TestOnlyAnExactFileIsCalledLossless(t *testing.T) {
	r := resultOf(t, jobOf(arttest.Sprite(48, 48), false))
	current := CurrentEncoder()
	var names, labels []string
	for _, c := range r.Candidates {
		names = append(names, c.Name)
		labels = append(labels, c.Label())
	}
	want := []string{"AVIF q60", "AVIF lossless", "WebP q90", "WebP lossless"}
	kind := "native (libavif "
	if !current.Native {
		want[exactAVIF] = "AVIF near-lossless"
		kind = "built-in ("
	}
	if !slices.Equal(labels, want) || !slices.Equal(names, []string{"avif-q60", "avif-lossless", "webp-q90", "webp-lossless"}) {
		t.Errorf("names %q, labels %q", names, labels)
	}
	if c := r.Candidates[exactAVIF]; c.Exact != current.Native || (c.Colour.Max == 0) != current.Native || c.PSNR < 45 {
		t.Errorf("lossless AVIF: exact %v, %+v", c.Exact, c.Damage)
	}
	if c := r.Candidates[lossyWebP]; c.Exact || c.Alpha.Max != 0 {
		t.Errorf("lossy WebP: exact %v, %+v", c.Exact, c.Damage)
	}
	if !strings.HasPrefix(current.String(), kind) {
		t.Errorf("the encoder is %v", current)
	}
}

func TestTheArtDecidesTheWinner(t *testing.T) {
	if v := Judge(resultOf(t, jobOf(arttest.Painting(128, 128), false)), hugeOriginal, Rules{}); v.Winner != lossyAVIF {
		t.Errorf("a painting: %+v", v)
	}
	if v := Judge(resultOf(t, jobOf(arttest.PixelArt(64, 64), false)), hugeOriginal, Rules{}); v.Winner != exactWebP {
		t.Errorf("pixel art: %+v", v)
	}
}

func TestDataImages(t *testing.T) {
	heights := arttest.Sprite(96, 96)
	data := Rules{Data: true}
	r := resultOf(t, jobOf(heights, true))
	v := Judge(r, hugeOriginal, data)
	if v.Out[lossyAVIF] == "" || v.Winner != lossyWebP {
		t.Fatalf("with transparency: %+v", v)
	}
	if c := r.Candidates[v.Winner]; c.Alpha.Max != 0 || arttest.Furthest(arttest.Decode(t, c.Format, c.Data), heights) > 20 {
		t.Errorf("the winner loses alpha, or colour under it: %+v, %+v", c.Damage, c.Hidden)
	}
	// Encoded as a picture, the same pixels do lose their hidden colour.
	if v := Judge(resultOf(t, jobOf(heights, false)), hugeOriginal, data); !strings.Contains(v.Out[lossyWebP], "wipes colour") || v.Out[exactWebP] != "" {
		t.Errorf("with hidden colour wiped: %+v", v)
	}
	if v := Judge(resultOf(t, jobOf(arttest.Painting(96, 96), true)), hugeOriginal, data); strings.Join(v.Out, "") != "" {
		t.Errorf("opaque: %+v", v)
	}
}

func TestSettingsReachTheEncoders(t *testing.T) {
	with := func(change func(*Options)) []Candidate {
		job := jobOf(arttest.Sprite(64, 64), false)
		change(&job.Options)
		return resultOf(t, job).Candidates
	}
	normal := with(func(*Options) {})
	finer := with(func(o *Options) { o.AVIFQuality, o.WebPQuality = 90, 100 })
	for i, name := range map[int]string{lossyAVIF: "avif-q90", lossyWebP: "webp-q100"} {
		if finer[i].Name != name || finer[i].PSNR <= normal[i].PSNR {
			t.Errorf("%s has %v dB and %s %v", finer[i].Name, finer[i].PSNR, normal[i].Name, normal[i].PSNR)
		}
	}
	for _, effort := range []string{"fast", "best"} {
		other := with(func(o *Options) { o.Effort = effort })
		for _, i := range []int{lossyAVIF, lossyWebP, exactWebP} {
			if bytes.Equal(other[i].Data, normal[i].Data) || other[i].Exact != normal[i].Exact || other[i].PSNR < 30 {
				t.Errorf("%s at effort %s: the same file, or exact %v at %v dB", other[i].Name, effort, other[i].Exact, other[i].PSNR)
			}
		}
	}
}

func TestAResultIsRepeatableAndHasAJSONForm(t *testing.T) {
	for _, img := range []*image.NRGBA{arttest.Sprite(40, 40), arttest.Noise(1, 1), image.NewNRGBA(image.Rect(0, 0, 3, 2))} {
		before := slices.Clone(img.Pix)
		r := resultOf(t, jobOf(img, false))
		if !reflect.DeepEqual(r, resultOf(t, jobOf(img, false))) || !bytes.Equal(img.Pix, before) {
			t.Errorf("%v: a second contest differs, or the picture was changed", img.Rect)
		}
		var back Result
		text, err := json.Marshal(r)
		if err == nil {
			err = json.Unmarshal(text, &back)
		}
		for i := range r.Candidates {
			r.Candidates[i].Data = nil
			r.Candidates[i].Measured = false
			r.Candidates[i].Regions = nil
		}
		r.Fresh = nil
		if err != nil || !reflect.DeepEqual(back, r) {
			t.Errorf("%v: %v, %s", img.Rect, err, text)
		}
	}
}

func TestFlatteningChangesOnlyWhatIsHidden(t *testing.T) {
	// An orange disc on hidden noise, whose edge lies on and off the blocks' edges.
	orange := color.NRGBA{R: 250, G: 160, B: 30}
	noise := arttest.Noise(77, 45)
	img := arttest.Draw(77, 45, func(x, y int) color.NRGBA {
		c := noise.NRGBAAt(x, y)
		switch {
		case (x-24)*(x-24)+(y-24)*(y-24) <= 16*16:
			return color.NRGBA{orange.R, orange.G, orange.B, c.A | 1}
		case x > 60:
			return color.NRGBA{B: 255, A: 255}
		}
		return color.NRGBA{c.R, c.G, c.B, 0}
	})
	flat := flattened(img)
	hidden := map[color.NRGBA]bool{}
	for y := range 45 {
		for x := range 77 {
			was, is := img.NRGBAAt(x, y), flat.NRGBAAt(x, y)
			_, touching := meanVisible(img, image.Rect(x-1, y-1, x+2, y+2))
			switch {
			case was.A > 0 && is != was, was.A == 0 && is.A != 0:
				t.Fatalf("at %d, %d %v became %v", x, y, was, is)
			case was.A == 0 && touching > 0 && x < 50 && is != orange:
				t.Fatalf("at %d, %d filtering would show a fringe of %v", x, y, is)
			case was.A == 0:
				hidden[is] = true
			}
		}
	}
	if len(hidden) > 3 {
		t.Errorf("%d hidden colours are left, beside orange, blue and the ground", len(hidden)-3)
	}
}

func BenchmarkContest(b *testing.B) {
	for _, effort := range []string{"fast", "normal", "best"} {
		b.Run(effort, func(b *testing.B) {
			job := jobOf(arttest.Sprite(1024, 1024), false)
			job.Options.Effort = effort
			for b.Loop() {
				c := resultOf(b, job).Candidates[lossyAVIF]
				b.ReportMetric(float64(c.Bytes), "AVIF-bytes")
				b.ReportMetric(c.PSNR, "AVIF-dB")
			}
		})
	}
}
