// Package contest encodes a picture four ways, decodes and measures each, and
// picks the smallest that the rules allow.
package contest

import (
	"fmt"
	"image"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/codec"
)

// revision changes whenever the same picture and Options give another Result.
const revision = 4

// Options are all that decides a Result besides the pixels and the Encoder.
// Their JSON form is a cache key.
type Options struct {
	AVIFQuality int `json:"avifQuality"`
	WebPQuality int `json:"webpQuality"`
	// Effort is "fast", "normal" or "best".
	Effort string `json:"effort"`
	// Data means that a shader reads the channels as numbers, so that colour
	// under alpha 0 is encoded and measured like any other.
	Data bool `json:"data"`
}

// Encoder says which codecs are compiled into this program.
type Encoder struct {
	// Native is false for the built-in AVIF codec, which is several times
	// slower and cannot encode losslessly.
	Native bool `json:"native"`
	// Name is for people, such as "libavif 1.4.2".
	Name string `json:"name"`
	// Version differs between programs whose files may. It is a cache key.
	Version string `json:"version"`
}

// CurrentEncoder describes this program's codecs without starting them.
func CurrentEncoder() Encoder {
	name, _, _ := strings.Cut(codec.AVIFVersion(), " (")
	return Encoder{
		Native:  codec.NativeAVIF,
		Name:    name,
		Version: fmt.Sprintf("%s; %s; contest %d", codec.AVIFVersion(), codec.WebPVersion(), revision),
	}
}

// String returns a phrase such as "native (libavif 1.4.2)".
func (e Encoder) String() string {
	if e.Native {
		return "native (" + e.Name + ")"
	}
	return "built-in (" + e.Name + ")"
}

// Candidate is one encode of a picture, with what decoding it showed.
type Candidate struct {
	// Name is such as "avif-q60" or "webp-lossless".
	Name string `json:"name"`
	// Format is "avif" or "webp".
	Format string `json:"format"`
	// Failure is a sentence that says why the encoder made no file, and is empty
	// if it made one. A failed candidate has no Data and no figures.
	Failure string         `json:"failure,omitempty"`
	Data    []byte         `json:"-"`
	Bytes   size.FileBytes `json:"bytes"`
	// Exact means that every byte of every pixel came back, colour under alpha
	// 0 included.
	Exact bool `json:"exact"`
	Damage
	// Hidden is the error in colour under alpha 0.
	Hidden Error `json:"hidden"`
	// Regions is the damage inside each of the Job's regions.
	Regions []Damage `json:"regions,omitempty"`
}

const losslessSuffix = "-lossless"

// Label names the candidate for people, such as "AVIF q60". It never calls a
// file lossless that is not exact.
func (c Candidate) Label() string {
	format := c.Format
	for _, e := range encoders {
		if e.format == c.Format {
			format = e.formatName
		}
	}
	if c.meantLossless() && !c.Exact && c.Failure == "" {
		return format + " near-lossless"
	}
	return format + " " + strings.TrimPrefix(c.Name, c.Format+"-")
}

func (c Candidate) meantLossless() bool { return strings.HasSuffix(c.Name, losslessSuffix) }

// Job is a picture that waits for its contest.
type Job struct {
	// W and H order the work and bound its memory before any pixel is loaded.
	W, H int
	// Load is called once. Its image is only read.
	Load    func() (*image.NRGBA, error)
	Options Options
	// Regions are measured one by one as well, such as the sprites on a sheet.
	Regions []image.Rectangle
}

// Result is the outcome of a Job.
type Result struct {
	// Transparent reports whether any pixel's alpha is under 255.
	Transparent bool `json:"transparent"`
	// Candidates are lossy AVIF, lossless AVIF, lossy WebP and lossless WebP,
	// those that failed included.
	Candidates []Candidate `json:"candidates"`
}
