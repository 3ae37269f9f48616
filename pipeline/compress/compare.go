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

// Compare returns the contest of the picture at key. It first encodes and measures
// whatever a build had no need of, and caches that. The error is fs.ErrNotExist if
// the picture's original is not on this machine.
func (w *Winners) Compare(ctx context.Context, key string) (Comparison, error) {
	p, ok := w.Catalog.Picture(key)
	if !ok {
		return Comparison{}, fmt.Errorf("there is no picture at %s: %w", key, fs.ErrNotExist)
	}
	j := w.job(key, p, 0)
	j.resume = p.Full().Best().Encode
	original, err := w.store.Get(j.original().File)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{Original: original, SourceBytes: w.SourceBytes(key), Exactness: j.exact, job: j.contest(w.store, true), settings: j.settings}
	if err := c.hold(ctx); err != nil {
		return Comparison{}, err
	}
	return c, keepWinner(w.store, []*encodeJob{j}, c.Result)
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
	c.job = contest.Job{
		W: img.Rect.Dx(), H: img.Rect.Dy(), Options: o, Original: size.FileBytes(len(c.Original)),
		Rules: contest.Rules{Data: o.Data, Lossless: c.Exactness.Kept(), MinScore: defaults.MinScore},
		Load:  func() (*image.NRGBA, error) { return img, nil },
	}
	if err := c.hold(ctx); err != nil {
		return Comparison{}, nil, err
	}
	return c, append(read.Problems.At(path), slowEncoder()...), nil
}

func (c *Comparison) hold(ctx context.Context) error {
	c.Quality = c.job.Options.AVIFQuality
	c.MinScore = c.job.Rules.MinScore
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
