package compress

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/format"
)

// TextureComparison is one picture in a GPU format.
type TextureComparison struct {
	// Texture is what a build publishes, or why it publishes nothing.
	asset.Texture
	// Published is that file, decoded and measured, or nil.
	Published *gpu.Candidate
	// Failed is the smallest block that misses a floor. It is nil if none does, or none was tried.
	Failed *gpu.Candidate
}

// CompareTexture returns one tier of the picture at key in a GPU format, whether or not
// the settings ask for that. The error is fs.ErrNotExist if the picture is not on this machine.
func (w *Winners) CompareTexture(ctx context.Context, key string, tier int, f size.GPUFormat) (TextureComparison, error) {
	p, _ := w.Catalog.Picture(key)
	if tier >= len(p.Tiers) {
		return TextureComparison{}, fmt.Errorf("there is no such picture at %s: %w", key, fs.ErrNotExist)
	}
	wants := func(k string, t asset.Tier) bool { return k == key && t.Scale == p.Tiers[tier].Scale }
	catalog, problems, err := w.Textures(ctx, TextureRequest{Format: f, Wants: wants})
	if err != nil {
		return TextureComparison{}, err
	}
	if len(problems) > 0 {
		return TextureComparison{}, problems[0]
	}
	t, tried := catalog[p.Group].Pictures[key].Tiers[tier].GPU[f]
	if !tried {
		return TextureComparison{}, fmt.Errorf("%s is not on this machine: %w", key, fs.ErrNotExist)
	}
	c := TextureComparison{Texture: t}
	job := w.job(key, p, tier).contest(w.store, false)
	if t.Variant != nil {
		file, err := w.store.Get(t.Variant.File)
		if err != nil {
			return TextureComparison{}, err
		}
		c.Published, err = schedule(ctx, job, func(int) (gpu.Candidate, error) { return gpu.Measure(ctx, job, f, t.Block, file) })
		if err != nil {
			return TextureComparison{}, err
		}
	}
	return c, c.addFailed(ctx, job, f)
}

// CompareTexture is that of Winners for a picture that need not be in a project. It keeps nothing.
func (c Comparison) CompareTexture(ctx context.Context, f size.GPUFormat) (TextureComparison, error) {
	s := format.Size{W: c.job.W, H: c.job.H}
	compared := TextureComparison{Texture: asset.Texture{Unserved: unserved(s, c.job.Rules.Data, c.job.Rules.Lossless)}}
	if compared.Unserved != "" {
		return compared, nil
	}
	best, err := schedule(ctx, c.job, func(threads int) (gpu.Candidate, error) {
		best, found, err := gpu.Search(ctx, c.job, f, threads)
		compared.Texture = textureOf(best, found, s)
		return best, err
	})
	if err != nil {
		return TextureComparison{}, err
	}
	if compared.Variant != nil {
		compared.Published = best
	}
	return compared, compared.addFailed(ctx, c.job, f)
}

// TryBlock encodes the picture in blocks of any size from gpu.Blocks, even if it is kept exact.
func (c Comparison) TryBlock(ctx context.Context, f size.GPUFormat, block format.Size) (*gpu.Candidate, error) {
	return tryBlock(ctx, c.job, f, block)
}

func (c *TextureComparison) addFailed(ctx context.Context, job contest.Job, f size.GPUFormat) error {
	blocks := gpu.Blocks(f)
	next := slices.Index(blocks, c.Block) + 1
	if next == len(blocks) || c.Variant == nil && c.Unserved != asset.UnservedFloor {
		return nil
	}
	failed, err := tryBlock(ctx, job, f, blocks[next])
	// Another version of the encoder may have chosen the block.
	if err == nil && failed.Out != "" {
		c.Failed = failed
	}
	return err
}

func tryBlock(ctx context.Context, job contest.Job, f size.GPUFormat, block format.Size) (*gpu.Candidate, error) {
	return schedule(ctx, job, func(threads int) (gpu.Candidate, error) { return gpu.Try(ctx, job, f, block, threads) })
}

// schedule waits for the memory that a job takes.
func schedule(ctx context.Context, job contest.Job, work func(threads int) (gpu.Candidate, error)) (*gpu.Candidate, error) {
	var c gpu.Candidate
	err := contest.Each(ctx, []contest.Job{job}, false, func(_ context.Context, _, threads int) (err error) {
		c, err = work(threads)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &c, nil
}
