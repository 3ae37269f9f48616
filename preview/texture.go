package preview

import (
	"context"
	"errors"
	"fmt"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/problem"
)

// Texture is a picture in a GPU format, as a build that was asked for that would make it.
type Texture struct {
	Format size.GPUFormat
	// Shown is the file that is published or, if no block keeps the floor, the best that was
	// tried. It is nil if nothing was encoded.
	Shown *gpu.Candidate
	// Larger is the next block after a published one, which misses a floor. It may be nil.
	Larger *gpu.Candidate
	// Unserved and Reason say why the picture stays as it is, and are empty if it does not.
	Unserved asset.Unserved
	Reason   string
}

// NoEncoder is the Unserved of a format that this machine cannot encode or decode.
const NoEncoder asset.Unserved = "no-encoder"

// Texture returns the picture in a format. It encodes that if no build has.
func (e Encodes) Texture(ctx context.Context, r *pipeline.Result, f size.GPUFormat) (Texture, error) {
	c, err := r.Winners.CompareTexture(ctx, e.Key, e.Tier, f)
	return textureOf(f, c, e.Exactness, err)
}

// TextureOfFile is Encodes.Texture for a picture that need not be in a project.
func TextureOfFile(ctx context.Context, file compress.Comparison, f size.GPUFormat) (Texture, error) {
	c, err := file.CompareTexture(ctx, f)
	return textureOf(f, c, file.Exactness, err)
}

func textureOf(f size.GPUFormat, c compress.TextureComparison, exact asset.Exactness, err error) (Texture, error) {
	if err != nil {
		missing, isMissing := errors.AsType[problem.Problem](gpu.Available(f))
		if !isMissing {
			return Texture{}, err
		}
		return Texture{Format: f, Unserved: NoEncoder, Reason: missing.Text + " " + missing.Fix}, nil
	}
	if c.Unserved == "" {
		return Texture{Format: f, Shown: c.Published, Larger: c.Failed}, nil
	}
	t := Texture{Format: f, Shown: c.Failed, Unserved: c.Unserved, Reason: c.Unserved.Sentence()}
	switch {
	case c.Failed != nil:
		t.Reason += fmt.Sprintf(" The best is %s. %s", c.Failed.Label(), c.Failed.Out)
	case c.Unserved == asset.UnservedExact:
		t.Reason = exact.Sentence() + " Every GPU format is lossy."
	}
	return t, nil
}
