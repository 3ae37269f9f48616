package pipeline

import (
	"context"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// CompareFile holds the contest for an image that need not be in a project. The
// original is what a build would publish: the file itself, or a PNG of it.
func CompareFile(ctx context.Context, path string, o contest.Options) (Comparison, problem.List, error) {
	original, err := text.ReadFile(path, path, codec.MaxFileBytes)
	if err != nil {
		return Comparison{}, nil, err
	}
	source, err := codec.ReadSource(original, o.Data)
	if err != nil {
		return Comparison{}, nil, problem.From(err).At(path)
	}
	c := Comparison{Original: original}
	if !source.Plain {
		c.Original = codec.EncodePNG(source.Image)
	}
	job := contest.Job{
		W: source.Image.Rect.Dx(), H: source.Image.Rect.Dy(), Options: o,
		Load: func() (*image.NRGBA, error) { return source.Image, nil },
	}
	err = contest.Run(ctx, []contest.Job{job}, func(_ int, r contest.Result, err error) error {
		c.Result = r
		return err
	})
	if err != nil {
		return Comparison{}, nil, err
	}
	c.Verdict = contest.Judge(c.Result, size.FileBytes(len(c.Original)), contest.Rules{Data: o.Data})
	return c, append(source.Problems.At(path), slowEncoder(1)...), nil
}
