// Package contest finds the smallest of four encodes of a picture that the rules
// allow. It encodes, decodes and measures only what could win, unless asked for all.
package contest

import (
	"fmt"
	"image"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/codec"
)

// revision changes whenever the same picture and Options give another Result.
const revision = 9

// Options are all that decides a file besides the pixels and the Encoder.
// Their JSON form is a cache key.
type Options struct {
	// The two qualities are where the search starts.
	AVIFQuality int `json:"avifQuality"`
	WebPQuality int `json:"webpQuality"`
	// Effort is "fast", "normal" or "best".
	Effort string `json:"effort"`
	// Data means that a shader reads the channels as numbers, so that colour
	// under alpha 0 is encoded and measured like any other.
	Data bool `json:"data"`
}

// StartingAt returns the options with another AVIF quality. WebP's scale is not the
// same, so its quality moves as far in proportion, towards 100 or 0.
func (o Options) StartingAt(quality int) Options {
	if quality > o.AVIFQuality {
		o.WebPQuality = 100 - (100-o.WebPQuality)*(100-quality)/(100-o.AVIFQuality)
	} else {
		o.WebPQuality = max(1, o.WebPQuality*quality/o.AVIFQuality)
	}
	o.AVIFQuality = quality
	return o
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
	// Measured means that the file was decoded, and so that the fields below are set.
	Measured bool `json:"-"`
	// Exact means that every byte of every pixel came back, colour under alpha
	// 0 included.
	Exact bool `json:"exact"`
	Damage
	// LowestScore is the lowest of the picture's score and its regions'.
	LowestScore float64 `json:"lowestScore"`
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
	if c.meantLossless() && !c.Exact && c.Measured {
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
	Rules   Rules
	// Original is the size that a winner must beat.
	Original size.FileBytes
	// Resume may name the winner of a picture that was nearly the same. Its encoder then
	// starts at that quality, and does not repeat the encodes that fell short.
	Resume string
	// Complete also encodes and measures the losers, once the winner is known.
	Complete bool
	// Recall returns the candidate of some name from an earlier contest with the same
	// pixels, regions, effort and Data, if there was one. It may be nil.
	Recall func(name string) (Candidate, bool)
}

// Result is the outcome of a Job.
type Result struct {
	// Transparent reports whether any pixel's alpha is under 255.
	Transparent bool `json:"transparent"`
	// Candidates are lossy AVIF, lossless AVIF, lossy WebP and lossless WebP, each at
	// the last quality that was tried. Unless the job was Complete, one that could not
	// win may be unmeasured, or have only a name.
	Candidates []Candidate `json:"candidates"`
	Verdict
	// Fresh holds the candidates that a later job may want to recall, by name: all
	// that this one encoded or measured.
	Fresh map[string]Candidate `json:"-"`
}
