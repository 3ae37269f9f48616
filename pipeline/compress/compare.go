package compress

import (
	"context"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Comparison is all four encodes of one picture, with their bytes and figures.
type Comparison struct {
	// Original is the PNG or JPEG that is published as the last fallback.
	Original []byte
	// SourceBytes is the size of the artist's own files, which savings are measured against.
	SourceBytes size.FileBytes
	// Memory is what any of these files takes once it is decoded.
	Memory size.DecodedBytes
	// Exactness says why only an exact file may win, if that is so.
	Exactness asset.Exactness
	// Quality is where the lossy search started, and MinScore the whole picture's floor.
	Quality  int
	MinScore float64
	contest.Result

	job contest.Job
	// settings are the options before any rule, which a rule's quality is relative to.
	settings contest.Options
}

// Known returns what needs no encoding of one tier of the picture at key: its original and,
// if a build here has found it, its winner. The error is fs.ErrNotExist if the original is
// not on this machine.
func (w *Winners) Known(key string, tier int) (Comparison, error) {
	p, _ := w.Catalog.Picture(key)
	if tier >= len(p.Tiers) {
		return Comparison{}, fmt.Errorf("there is no such picture at %s: %w", key, fs.ErrNotExist)
	}
	j := w.job(key, p, tier)
	best := p.Tiers[tier].Best()
	j.resume = best.Encode
	original, err := w.store.Get(j.original().File)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{
		Original: original, SourceBytes: w.SourceBytes(key), Exactness: j.exact, Result: contest.Partial(nil),
		settings: j.settings,
	}
	c.take(j.contest(w.store, true))
	winner, recalled := c.job.Recall(best.Encode)
	if recalled && winner.Measured && digest.FileOf(winner.Data) == best.File {
		c.Result = contest.Partial(&winner)
	}
	return c, nil
}

// Compare is Known with the whole contest. It first encodes and measures whatever a build
// had no need of, and caches that.
func (w *Winners) Compare(ctx context.Context, key string, tier int) (Comparison, error) {
	c, err := w.Known(key, tier)
	if err != nil {
		return Comparison{}, err
	}
	if err := c.hold(ctx); err != nil {
		return Comparison{}, err
	}
	p, _ := w.Catalog.Picture(key)
	return c, keepWinner(w.store, []*encodeJob{w.job(key, p, tier)}, c.Result)
}

// CompareFile holds the contest for an image that need not be in a project, as a build
// with no rules would.
func CompareFile(ctx context.Context, path string, o contest.Options) (Comparison, problem.List, error) {
	data, err := text.ReadFile(path, path, codec.MaxFileBytes)
	if err != nil {
		return Comparison{}, nil, err
	}
	read, err := codec.ReadSource(data, o.Data)
	if err != nil {
		return Comparison{}, nil, problem.From(err).At(path)
	}
	img, name := read.Image, filepath.Base(path)
	defaults := project.Defaults().Treatment(name)
	c := Comparison{SourceBytes: size.FileBytes(len(data)), settings: o}
	c.Original, _ = codec.Original(data, read)
	c.Exactness = defaults.Exactness(name, asset.Asset{Colours: source.Colours(img, o.Data, img.Rect)})
	c.take(contest.Job{
		W: img.Rect.Dx(), H: img.Rect.Dy(), Options: o, Original: size.FileBytes(len(c.Original)),
		Rules: contest.Rules{Data: o.Data, Lossless: c.Exactness.Kept(), MinScore: defaults.MinScore},
		Load:  func() (*image.NRGBA, error) { return img, nil },
	})
	if err := c.hold(ctx); err != nil {
		return Comparison{}, nil, err
	}
	return c, append(read.Problems.At(path), slowEncoder()...), nil
}

func (c *Comparison) take(job contest.Job) {
	c.job = job
	c.Quality = job.Options.AVIFQuality
	c.MinScore = job.Rules.MinScore
	c.Memory = size.Decoded(job.W, job.H)
}

func (c *Comparison) hold(ctx context.Context) error {
	c.job.Complete = true
	return contest.Run(ctx, []contest.Job{c.job}, func(_ int, r contest.Result, err error) error {
		c.Result = r
		return err
	})
}

// Try encodes the picture as a rule with some quality, from 1 to 99, would begin to,
// whether or not it is kept exact. It may be called from many goroutines.
func (c Comparison) Try(ctx context.Context, quality int) (contest.Trial, error) {
	c.job.Options = c.settings.StartingAt(min(max(quality, 1), 99))
	return contest.Try(ctx, c.job)
}

// Keep returns the keys of a rule that makes a build publish a trial at some quality, or
// a smaller file that scores as well.
func (c Comparison) Keep(quality int, t contest.Trial) map[string]any {
	keys := map[string]any{"quality": quality, "min_score": int(t.LowestScore)}
	if c.Exactness.Kept() {
		keys["lossless"] = false
	}
	return keys
}
