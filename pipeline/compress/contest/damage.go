package contest

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"

	"spritekiln/pipeline/asset"
)

// MaxPSNR is the PSNR of a picture with no visible error. It stands in for
// infinity, which JSON cannot hold.
const MaxPSNR = 99

// MaxScore is the score of a picture with no visible error.
const MaxScore = 100

// Error sums up differences, in levels out of 255.
type Error struct {
	Max  float64 `json:"max"`
	Mean float64 `json:"mean"`
	RMS  float64 `json:"rms"`
}

// Damage is how a decoded picture differs from its source.
type Damage struct {
	// Score is SSIMULACRA 2.1: above 0, and 100 for no damage. 0 means that it is not known.
	Score float64 `json:"score"`
	// Alpha is taken over every pixel.
	Alpha Error `json:"alpha"`
	// Colour is taken over the pixels that are visible in the source, each
	// channel as it shows over black or over white, whichever is worse. In a
	// data image it is the plain difference, over every pixel.
	Colour Error `json:"colour"`
	// PSNR is Colour.RMS in decibels, at most MaxPSNR.
	PSNR float64 `json:"psnr"`
}

// Word says how the damage looks: "looks the same", "slight" or "visible". It is
// empty if the score is not known.
func (d Damage) Word() string { return asset.ScoreWord(d.Score) }

// noDamage is that of an exact file.
var noDamage = Damage{Score: MaxScore, PSNR: MaxPSNR}

// recorded rounds a score down to hundredths, and keeps it apart from one that is not known.
func recorded(score float64) float64 { return max(1, math.Floor(score*100)) / 100 }

// tally gathers differences in 255ths of a level, so that sums are exact and
// the same on every processor.
type tally struct{ count, max, sum, squares uint64 }

func (t *tally) add(difference int) {
	d := uint64(max(difference, -difference))
	t.max = max(t.max, d)
	t.sum += d
	t.squares += d * d
}

func (t *tally) error() Error {
	if t.count == 0 {
		return Error{}
	}
	n := float64(t.count)
	return Error{
		Max:  rounded(float64(t.max) / 255),
		Mean: rounded(float64(t.sum) / n / 255),
		RMS:  rounded(math.Sqrt(float64(t.squares)/n) / 255),
	}
}

func (t *tally) psnr() float64 {
	if t.squares == 0 {
		return MaxPSNR
	}
	const peak = 255 * 255
	return rounded(min(MaxPSNR, 10*math.Log10(peak*peak*float64(t.count)/float64(t.squares))))
}

// rounded keeps four decimals, which keeps a cached result short.
func rounded(v float64) float64 { return math.Round(v*1e4) / 1e4 }

// comparison gathers the differences between two pictures.
type comparison struct {
	data                  bool
	alpha, colour, hidden tally
}

// measure returns the damage inside area, and the error under alpha 0.
func measure(source, decoded *image.NRGBA, area image.Rectangle, data bool) (Damage, Error) {
	c := comparison{data: data}
	area = area.Intersect(source.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		want := source.Pix[source.PixOffset(area.Min.X, y):][:4*area.Dx()]
		got := decoded.Pix[decoded.PixOffset(area.Min.X, y):][:4*area.Dx()]
		c.compareRow(want, got)
	}
	return Damage{Alpha: c.alpha.error(), Colour: c.colour.error(), PSNR: c.colour.psnr()}, c.hidden.error()
}

func (c *comparison) compareRow(want, got []byte) {
	c.alpha.count += uint64(len(want) / 4)
	for i := 0; i < len(want); i += 4 {
		w := want[i : i+4 : i+4]
		d := got[i : i+4 : i+4]
		if w[3] == 0 {
			c.hidden.count += 3
		}
		if w[3] != 0 || c.data {
			c.colour.count += 3
		}
		if binary.LittleEndian.Uint32(w) != binary.LittleEndian.Uint32(d) {
			c.comparePixel(w, d)
		}
	}
}

func (c *comparison) comparePixel(want, got []byte) {
	wantAlpha, gotAlpha := int(want[3]), int(got[3])
	lost := 255 * (wantAlpha - gotAlpha)
	c.alpha.add(lost)
	for i := range 3 {
		plain := 255 * (int(want[i]) - int(got[i]))
		if wantAlpha == 0 {
			c.hidden.add(plain)
		}
		if c.data {
			c.colour.add(plain)
		} else if wantAlpha != 0 {
			overBlack := int(want[i])*wantAlpha - int(got[i])*gotAlpha
			overWhite := overBlack - lost
			c.colour.add(max(overBlack, -overBlack, overWhite, -overWhite))
		}
	}
}

func identical(a, b *image.NRGBA) bool {
	n := 4 * a.Rect.Dx()
	for y := range a.Rect.Dy() {
		if !bytes.Equal(a.Pix[y*a.Stride:][:n], b.Pix[y*b.Stride:][:n]) {
			return false
		}
	}
	return true
}
