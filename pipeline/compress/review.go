package compress

import (
	"context"
	"fmt"
	"image"
	"io/fs"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// Comparison is all four encodes of one picture, with their bytes.
type Comparison struct {
	Original []byte
	contest.Result
	contest.Verdict
}

// Compare returns the contest of the picture at key, from the cache or else by
// running it. The error is fs.ErrNotExist if its original is not on this machine.
func (w *Winners) Compare(ctx context.Context, key string) (Comparison, error) {
	p, ok := w.Catalog.Picture(key)
	if !ok {
		return Comparison{}, fmt.Errorf("there is no picture at %s: %w", key, fs.ErrNotExist)
	}
	j := w.job(key, p, 0)
	original, err := w.store.Get(j.original().File)
	if err != nil {
		return Comparison{}, err
	}
	result, ok := w.stored(j)
	if !ok {
		result, err = runOne(ctx, j.contest(w.store))
		if err == nil {
			err = keepAndJudge(w.store, []*encodeJob{j}, result)
		}
		if err != nil {
			return Comparison{}, err
		}
	}
	return Comparison{original, result, contest.Judge(result, j.original().Bytes, j.rules)}, nil
}

func (w *Winners) stored(j *encodeJob) (contest.Result, bool) {
	var r results
	if !w.store.Load(j.recipe, &r) {
		return r.Result, false
	}
	for i, file := range r.Files {
		data, err := w.store.Get(file)
		if err != nil {
			return r.Result, false
		}
		r.Candidates[i].Data = data
	}
	return r.Result, true
}

func runOne(ctx context.Context, job contest.Job) (result contest.Result, err error) {
	err = contest.Run(ctx, []contest.Job{job}, func(_ int, r contest.Result, err error) error {
		result = r
		return err
	})
	return result, err
}

// CompareFile holds the contest for an image that need not be in a project. The
// original is what a build would publish.
func CompareFile(ctx context.Context, path string, o contest.Options) (Comparison, problem.List, error) {
	data, err := text.ReadFile(path, path, codec.MaxFileBytes)
	if err != nil {
		return Comparison{}, nil, err
	}
	read, err := codec.ReadSource(data, o.Data)
	if err != nil {
		return Comparison{}, nil, problem.From(err).At(path)
	}
	var c Comparison
	c.Original, _ = codec.Original(data, read)
	c.Result, err = runOne(ctx, contest.Job{
		W: read.Image.Rect.Dx(), H: read.Image.Rect.Dy(), Options: o,
		Load: func() (*image.NRGBA, error) { return read.Image, nil },
	})
	if err != nil {
		return Comparison{}, nil, err
	}
	c.Verdict = contest.Judge(c.Result, size.FileBytes(len(c.Original)), contest.Rules{Data: o.Data})
	return c, append(read.Problems.At(path), slowEncoder()...), nil
}

// Damage returns what its lossy winner did to each sprite and image, by the path
// of its source. Where the winner was encoded elsewhere there are only the lock's
// figures, under the picture's key: PSNR and the largest alpha error.
func (w *Winners) Damage() map[string]contest.Damage {
	damage := map[string]contest.Damage{}
	paths := map[string]string{}
	for path, a := range w.Catalog.Assets() {
		paths[a.Name] = path
	}
	for key, p := range w.Catalog.Pictures() {
		best := p.Full().Best()
		if best.Damage == nil {
			continue
		}
		var r results
		w.store.Load(w.job(key, p, 0).recipe, &r)
		switch i := slices.Index(r.Files, best.File); {
		case i < 0:
			damage[key] = contest.Damage{PSNR: best.Damage.PSNR, Alpha: contest.Error{Max: best.Damage.AlphaMax}}
		case len(p.Sprites) == 0:
			damage[key] = r.Candidates[i].Damage
		default:
			for n, name := range p.SpriteNames() {
				damage[paths[name]] = r.Candidates[i].Regions[n]
			}
		}
	}
	return damage
}
