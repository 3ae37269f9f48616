package score

// #cgo CFLAGS: -O3
// #include "maps.h"
import "C"

import (
	"image"
	"math"
	"sync"

	"golang.org/x/sys/cpu"
)

// weights are those of SSIMULACRA 2.1 (github.com/cloudinary/ssimulacra2), by
// scale and then by channel: Y, X, B. A row weighs the means of the SSIM,
// ringing and smoothing maps, and then their 4-norms.
//
// Channels whose weights are all under 0.003 are left out, and so is the sixth
// scale. That saves over half of the work and moves a score by under 0.01.
var weights = [C.SCALES][][C.MEANS]float64{
	{
		{0, 0, 0, 7.466890328, 0, 17.445833984},
	},
	{
		{0.000623560, 0, 0, 6.683678146, 0.000377244, 1.027889938},
		{0, 0.000437116, 0, 1.104172643, 0.000662848, 0.000152316},
	},
	{
		{225.205153008, 0, 0, 19.213238186, 0.001140152, 0.001237756},
		{0, 0.001640644, 0, 1.842245552, 11.441172604, 0},
	},
	{
		{176.393175985, 0, 0, 24.433009999, 0.285208026, 0.000448544},
		{0.000798911, 0.000176816, 0, 1.878759498, 10.949069906, 0},
		{0.002082701, 0, 0, 8.826982765, 23.192433440, 0},
	},
	{
		{0, 0, 0, 34.779063445, 44.835625329, 0},
		{0.000728935, 0.967793708, 0, 0.000140034, 0.998176698, 0.000319498},
		{95.108049881, 0.986397803, 0.983438279, 0.001228641, 171.266725590, 0.980785887},
	},
}

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// A background holds the linear light of every colour value at every alpha,
// drawn over one grey. It is indexed by alpha*256 + value.
type background [256 * 256]C.float

var (
	darkBackground  = sync.OnceValue(func() *background { return newBackground(0.1, false) })
	lightBackground = sync.OnceValue(func() *background { return newBackground(0.9, false) })

	darkPremultiplied  = sync.OnceValue(func() *background { return newBackground(0.1, true) })
	lightPremultiplied = sync.OnceValue(func() *background { return newBackground(0.9, true) })
)

// newBackground does not cut a sum off at white, where a leak would then be hidden.
func newBackground(grey float64, premultiplied bool) *background {
	var b background
	for i := range b {
		alpha := float64(i/256) / 255
		value := float64(i%256) / 255
		if !premultiplied {
			value *= alpha
		}
		b[i] = C.float(linear(value + (1-alpha)*grey))
	}
	return &b
}

func linear(srgb float64) float64 {
	if srgb <= 0.04045 {
		return srgb / 12.92
	}
	return math.Pow((srgb+0.055)/1.055, 2.4)
}

// A region is the part of a pair that is scored, and how.
type region struct {
	rect image.Rectangle
	// repeat scores the rectangle as a pattern without edges.
	repeat bool
	// gain multiplies the mean errors, to take clear space out of them.
	gain float64
	// opaque means that the background shows through neither picture.
	opaque bool
}

// score returns the worse of the region's scores on the two backgrounds.
func (p Pair) score(r region, avx2 bool) float64 {
	dark, light := darkBackground, lightBackground
	if p.premultiplied {
		dark, light = darkPremultiplied, lightPremultiplied
	}
	s := p.scoreOver(dark(), r, avx2)
	if r.opaque {
		return s
	}
	return min(s, p.scoreOver(light(), r, avx2))
}

func (p Pair) scoreOver(b *background, r region, avx2 bool) float64 {
	size := r.rect.Size()
	filled := size
	if r.repeat {
		filled = image.Pt(repeatedLength(size.X), repeatedLength(size.Y))
	}
	job := C.score_job{
		original_stride: C.size_t(p.Original.Stride),
		decoded_stride:  C.size_t(p.Decoded.Stride),
		source_width:    C.int(size.X),
		source_height:   C.int(size.Y),
		width:           C.int(filled.X),
		height:          C.int(filled.Y),
		wrap:            C.bool(r.repeat),
		ignore_alpha:    C.bool(p.AlphaIsData),
		use_avx2:        C.bool(avx2),
	}
	for scale, channels := range weights {
		job.channels[scale] = C.int(len(channels))
	}
	original := (*C.uint8_t)(&row(p.Original, r.rect, r.rect.Min.Y)[0])
	decoded := (*C.uint8_t)(&row(p.Decoded, r.rect, r.rect.Min.Y)[0])
	var means [C.SCALES][C.CHANNELS][C.MEANS]C.double
	if !C.score_maps(&job, original, decoded, &b[0], &means[0]) {
		panic("score: out of memory")
	}
	return fromDamage(weigh(&means, r.gain))
}

// repeatedLength is how far a side of n pixels is repeated. A sample of the
// coarsest scale covers 16 pixels. Only whole samples are taken, and at least
// as many as the blur reaches across.
func repeatedLength(n int) int {
	const sample = 1 << (C.SCALES - 1)
	return sample * max(4, (n+sample-1)/sample)
}

func weigh(means *[C.SCALES][C.CHANNELS][C.MEANS]C.double, gain float64) float64 {
	damage := 0.0
	for scale, channels := range weights {
		for channel, row := range channels {
			for i, weight := range row {
				norm := gain * float64(means[scale][channel][i])
				if i >= C.SSIM_4 {
					norm = math.Sqrt(math.Sqrt(norm))
				}
				damage += weight * norm
			}
		}
	}
	return damage
}

// fromDamage is the definition's curve from weighted errors to a score, cut off at 0.
func fromDamage(damage float64) float64 {
	d := damage * 0.9562382616834844
	d = 2.326765642916932*d - 0.020884521182843837*d*d + 6.248496625763138e-05*d*d*d
	return max(0, 100-10*math.Pow(d, 0.6276336467831387))
}
