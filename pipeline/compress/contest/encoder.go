package contest

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/score"
)

// encoders are in the order of Result.Candidates. Each has a file of its own.
var encoders = []encoder{
	avifLossy,
	avifLossless,
	webpLossy,
	webpLossless,
}

// encoder is one way to encode a picture.
type encoder struct {
	// format is the file's extension, and formatName is for people.
	format, formatName string
	// exact means that its files are meant to decode exactly.
	exact bool
	// quality points at the encoder's own setting, and is nil for a lossless one.
	quality    func(*Options) *int
	topQuality int
	// gain is about the share of the distance to a perfect score that one more point
	// of quality makes up.
	gain float64
	// tooLarge says why a size is past the encoder's reach, or returns "". It
	// is nil if the encoder takes every size that a source may have.
	tooLarge func(image.Point) string
	encode   func(img *image.NRGBA, o Options, threads int) ([]byte, error)
}

// byEffort returns the one of three settings that the options ask for.
func byEffort[T any](o Options, fast, normal, best T) T {
	switch o.Effort {
	case "fast":
		return fast
	case "best":
		return best
	}
	return normal
}

func (e encoder) name(o Options) string {
	if e.quality == nil {
		return e.format + losslessSuffix
	}
	return fmt.Sprintf("%s-q%d", e.format, *e.quality(&o))
}

// resuming returns the options at the quality of a named candidate, if that is one of
// the encoder's and is higher.
func (e encoder) resuming(o Options, name string) Options {
	digits, own := strings.CutPrefix(name, e.format+"-q")
	quality, err := strconv.Atoi(digits)
	if own && err == nil && e.quality != nil && quality <= e.topQuality {
		*e.quality(&o) = max(*e.quality(&o), quality)
	}
	return o
}

// candidate encodes a picture. Whatever goes wrong becomes the candidate's Failure.
func (e encoder) candidate(img *image.NRGBA, o Options, threads int) Candidate {
	c := Candidate{Name: e.name(o), Format: e.format}
	if e.tooLarge != nil {
		c.Failure = e.tooLarge(img.Rect.Size())
	}
	if c.Failure != "" {
		return c
	}
	data, err := guarded(func() ([]byte, error) { return e.encode(img, o, threads) })
	if err != nil {
		return c.failed(err)
	}
	c.Data = data
	c.Bytes = size.FileBytes(len(data))
	return c
}

func (c Candidate) failed(err error) Candidate {
	return Candidate{Name: c.Name, Format: c.Format, Failure: fmt.Sprintf("The encoder failed on this picture (%v).", err)}
}

// guarded turns a codec's panic into an error.
func guarded[T any](call func() (T, error)) (result T, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return call()
}

// measured decodes the candidate's file, and returns it with its figures and its pixels.
// One that does not decode has failed.
func (c Candidate) measured(img *image.NRGBA, job Job, threads int) (Candidate, *image.NRGBA) {
	decoded, err := guarded(func() (*image.NRGBA, error) { return codec.Decode(c.Data) })
	if err == nil && decoded.Rect != img.Rect {
		err = fmt.Errorf("%v pixels were decoded as %v", img.Rect.Size(), decoded.Rect.Size())
	}
	if err != nil {
		return c.failed(err), nil
	}
	c.Measured = true
	c.Exact = identical(img, decoded)
	c.Damage = noDamage
	c.Regions = slices.Repeat([]Damage{noDamage}, len(job.Regions))
	if !c.Exact {
		c.compare(score.Pair{Original: img, Decoded: decoded, AlphaIsData: job.Options.Data}, job.Regions, threads)
	}
	c.LowestScore = c.Score
	for _, region := range c.Regions {
		c.LowestScore = min(c.LowestScore, region.Score)
	}
	return c, decoded
}

// compare fills in the damage to the whole picture and to each region.
func (c *Candidate) compare(p score.Pair, regions []image.Rectangle, threads int) {
	var workers errgroup.Group
	workers.SetLimit(threads)
	workers.Go(func() error {
		c.Damage, c.Hidden = measure(p.Original, p.Decoded, p.Original.Rect, p.AlphaIsData)
		c.Score = recorded(p.Picture())
		return nil
	})
	for i, region := range regions {
		workers.Go(func() error {
			c.Regions[i], _ = measure(p.Original, p.Decoded, region, p.AlphaIsData)
			c.Regions[i].Score = recorded(p.Sprite(region))
			return nil
		})
	}
	_ = workers.Wait() // None of them fails.
}
