package contest

import (
	"fmt"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/codec"
)

// entrant is one of the four ways to encode.
type entrant struct {
	format   string
	lossless bool
}

// entrants are in the order of Result.Candidates.
var entrants = [...]entrant{{"avif", false}, {"avif", true}, {"webp", false}, {"webp", true}}

func (e entrant) name(o Options) string {
	switch {
	case e.lossless:
		return e.format + losslessSuffix
	case e.format == "avif":
		return fmt.Sprintf("avif-q%d", o.AVIFQuality)
	}
	return fmt.Sprintf("webp-q%d", o.WebPQuality)
}

func (e entrant) encode(img *image.NRGBA, o Options, threads int) ([]byte, error) {
	work := effortOf(o.Effort)
	switch {
	case e.format == "avif" && e.lossless:
		return codec.EncodeAVIF(img, codec.AVIFOptions{Lossless: true, Speed: 10, Threads: threads})
	case e.format == "avif":
		if !o.Data {
			img = flattened(img)
		}
		return codec.EncodeAVIF(img, work.lossyAVIF(o.AVIFQuality, threads))
	case e.lossless:
		return codec.EncodeWebP(img, codec.WebPOptions{Lossless: true, Quality: work.exactSearch, Method: work.exactMethod})
	}
	return codec.EncodeWebP(img, codec.WebPOptions{
		Quality: o.WebPQuality, Method: work.webpMethod, SharpChroma: work.sharpChroma, KeepHidden: o.Data,
	})
}

// enter encodes a picture, decodes the file and measures what came back.
func (e entrant) enter(img *image.NRGBA, job Job, threads int) (Candidate, error) {
	c := Candidate{Name: e.name(job.Options), Format: e.format}
	var err error
	if c.Data, err = e.encode(img, job.Options, threads); err != nil {
		return c, fmt.Errorf("%s: %w", c.Name, err)
	}
	decoded, err := codec.Decode(c.Data)
	if err != nil {
		return c, fmt.Errorf("%s: %w", c.Name, err)
	}
	if decoded.Rect != img.Rect {
		return c, fmt.Errorf("%s: %v pixels were decoded as %v", c.Name, img.Rect.Size(), decoded.Rect.Size())
	}
	c.Bytes = size.FileBytes(len(c.Data))
	c.Exact = identical(img, decoded)
	of := func(area image.Rectangle) (Damage, Error) {
		if c.Exact {
			return Damage{PSNR: MaxPSNR}, Error{}
		}
		return measure(img, decoded, area, job.Options.Data)
	}
	c.Damage, c.Hidden = of(img.Rect)
	for _, region := range job.Regions {
		damage, _ := of(region)
		c.Regions = append(c.Regions, damage)
	}
	return c, nil
}
