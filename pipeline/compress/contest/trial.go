package contest

import (
	"context"
	"errors"
	"image"
)

// Trial is one lossy encode that is made to be looked at.
type Trial struct {
	Candidate
	Pixels *image.NRGBA
}

// Try encodes a job's picture at just its options' quality, and measures the file. That
// is an AVIF, or a WebP where AVIF is barred or fails. It returns at once when ctx ends.
func Try(ctx context.Context, job Job) (Trial, error) {
	var trial Trial
	var failure error
	wait, err := foreground.start(ctx, job, func() { trial, failure = try(ctx, job, foreground.cores) })
	if err == nil {
		err = wait()
	}
	if err != nil {
		return Trial{}, err
	}
	return trial, failure
}

func try(ctx context.Context, job Job, threads int) (t Trial, err error) {
	img, err := job.Load()
	if err != nil {
		return Trial{}, err
	}
	for _, e := range encoders {
		if e.quality == nil || job.Rules.gates(e.format, !img.Opaque()) {
			continue
		}
		t.Candidate = e.candidate(img, job.Options, threads)
		if err := ctx.Err(); err != nil {
			return Trial{}, err
		}
		if t.Failure == "" {
			t.Candidate, t.Pixels = t.measured(img, job, threads)
		}
		if t.Measured {
			return t, nil
		}
	}
	return Trial{}, errors.New(t.Failure)
}
