package contest

import (
	"fmt"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/codec"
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
	// quality picks the encoder's own setting. It is nil for a lossless one.
	quality func(Options) int
	// cost ranks the encoders by the time that they take. The slowest starts first.
	cost int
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
	return fmt.Sprintf("%s-q%d", e.format, e.quality(o))
}

// candidate encodes a picture, decodes the file and measures what came back.
// Whatever goes wrong becomes the candidate's Failure.
func (e encoder) candidate(img *image.NRGBA, job Job, threads int) Candidate {
	c := Candidate{Name: e.name(job.Options), Format: e.format}
	if e.tooLarge != nil {
		c.Failure = e.tooLarge(img.Rect.Size())
	}
	if c.Failure != "" {
		return c
	}
	data, decoded, err := e.roundTrip(img, job.Options, threads)
	if err != nil {
		c.Failure = fmt.Sprintf("The encoder failed on this picture (%v).", err)
		return c
	}
	c.Data = data
	c.Bytes = size.FileBytes(len(data))
	c.Exact = identical(img, decoded)
	damageIn := func(area image.Rectangle) (Damage, Error) {
		if c.Exact {
			return Damage{PSNR: MaxPSNR}, Error{}
		}
		return measure(img, decoded, area, job.Options.Data)
	}
	c.Damage, c.Hidden = damageIn(img.Rect)
	for _, region := range job.Regions {
		damage, _ := damageIn(region)
		c.Regions = append(c.Regions, damage)
	}
	return c
}

// roundTrip returns the encoded file and the pixels that it decodes to.
func (e encoder) roundTrip(img *image.NRGBA, o Options, threads int) (data []byte, decoded *image.NRGBA, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	data, err = e.encode(img, o, threads)
	if err != nil {
		return nil, nil, err
	}
	decoded, err = codec.Decode(data)
	if err != nil {
		return nil, nil, err
	}
	if decoded.Rect != img.Rect {
		return nil, nil, fmt.Errorf("%v pixels were decoded as %v", img.Rect.Size(), decoded.Rect.Size())
	}
	return data, decoded, nil
}
