package contest

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
)

// MaxPSNR is the PSNR of a picture with no visible error. It stands in for
// infinity, which JSON cannot hold.
const MaxPSNR = 99

// Error sums up differences, in levels out of 255.
type Error struct {
	Max  float64 `json:"max"`
	Mean float64 `json:"mean"`
	RMS  float64 `json:"rms"`
}

// Damage is how a decoded picture differs from its source.
type Damage struct {
	// Alpha is taken over every pixel.
	Alpha Error `json:"alpha"`
	// Colour is taken over the pixels that are visible in the source, each
	// channel as it shows over black or over white, whichever is worse. In a
	// data image it is the plain difference, over every pixel.
	Colour Error `json:"colour"`
	// PSNR is Colour.RMS in decibels, at most MaxPSNR.
	PSNR float64 `json:"psnr"`
}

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

// gauge compares pixels.
type gauge struct {
	data                  bool
	alpha, colour, hidden tally
}

// measure returns the damage inside area, and the error under alpha 0.
func measure(source, decoded *image.NRGBA, area image.Rectangle, data bool) (Damage, Error) {
	g := gauge{data: data}
	area = area.Intersect(source.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		want := source.Pix[source.PixOffset(area.Min.X, y):][:4*area.Dx()]
		got := decoded.Pix[decoded.PixOffset(area.Min.X, y):][:4*area.Dx()]
		g.compareRow(want, got)
	}
	return Damage{Alpha: g.alpha.error(), Colour: g.colour.error(), PSNR: g.colour.psnr()}, g.hidden.error()
}

func (g *gauge) compareRow(want, got []byte) {
	g.alpha.count += uint64(len(want) / 4)
	for i := 0; i < len(want); i += 4 {
		w, d := want[i:i+4:i+4], got[i:i+4:i+4]
		if w[3] == 0 {
			g.hidden.count += 3
		}
		if w[3] != 0 || g.data {
			g.colour.count += 3
		}
		if binary.LittleEndian.Uint32(w) != binary.LittleEndian.Uint32(d) {
			g.comparePixel(w, d)
		}
	}
}

func (g *gauge) comparePixel(want, got []byte) {
	wantAlpha, gotAlpha := int(want[3]), int(got[3])
	lost := 255 * (wantAlpha - gotAlpha)
	g.alpha.add(lost)
	for c := range 3 {
		plain := 255 * (int(want[c]) - int(got[c]))
		if wantAlpha == 0 {
			g.hidden.add(plain)
		}
		if g.data {
			g.colour.add(plain)
		} else if wantAlpha != 0 {
			overBlack := int(want[c])*wantAlpha - int(got[c])*gotAlpha
			overWhite := overBlack - lost
			g.colour.add(max(overBlack, -overBlack, overWhite, -overWhite))
		}
	}
}

func identical(a, b *image.NRGBA) bool {
	for y := range a.Rect.Dy() {
		if n := 4 * a.Rect.Dx(); !bytes.Equal(a.Pix[y*a.Stride:][:n], b.Pix[y*b.Stride:][:n]) {
			return false
		}
	}
	return true
}
