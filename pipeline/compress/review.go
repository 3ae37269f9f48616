package compress

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"spritekiln/pipeline/compress/contest"
)

// Comparison is all four encodes of one picture, with their bytes.
type Comparison struct {
	Original []byte
	contest.Result
	contest.Verdict
}

// Compare returns the contest of the sheet or image at key, from the cache or
// else by running it. The error is fs.ErrNotExist if its source is not here.
func (w *Winners) Compare(ctx context.Context, key string) (Comparison, error) {
	if _, ok := w.sheets.Tasks[key]; !ok {
		return Comparison{}, fmt.Errorf("%s is not made on this machine: %w", key, fs.ErrNotExist)
	}
	h := w.heat(key, 0)
	original, err := w.store.Get(h.original)
	if err != nil {
		return Comparison{}, err
	}
	result, ok := w.stored(h)
	if !ok {
		err = contest.Run(ctx, []contest.Job{h.job(w.store)}, func(_ int, r contest.Result, err error) error {
			if result = r; err == nil {
				_, err = keep(w.store, h.recipe, r)
			}
			return err
		})
		if err != nil {
			return Comparison{}, err
		}
	}
	return Comparison{original, result, contest.Judge(result, h.original.Bytes, h.task.Rules)}, nil
}

func (w *Winners) stored(h *heat) (contest.Result, bool) {
	var r results
	ok := w.store.Load(h.recipe, &r)
	for i := 0; ok && i < len(r.Candidates); i++ {
		data, err := w.store.Get(r.Files[i])
		r.Candidates[i].Data, ok = data, err == nil
	}
	return r.Result, ok
}

// Damage returns what its lossy winner did to each sprite and image, by path.
// Where the winner was encoded elsewhere there are only the lock's figures, for
// the whole picture: PSNR and the largest alpha error.
func (w *Winners) Damage() map[string]contest.Damage {
	damage := map[string]contest.Damage{}
	for key, e := range w.Entries {
		if !e.Encoded() || e.Quality == nil {
			continue
		}
		var r results
		task, here := w.sheets.Tasks[key]
		if here {
			w.store.Load(w.heat(key, 0).recipe, &r)
		}
		switch i := slices.Index(r.Files, e.Best()); {
		case i < 0:
			damage[key] = contest.Damage{PSNR: e.Quality.PSNR, Alpha: contest.Error{Max: e.Quality.AlphaMax}}
		case len(task.Sprites) == 0:
			damage[key] = r.Candidates[i].Damage
		default:
			for n, sprite := range task.Sprites {
				damage[sprite] = r.Candidates[i].Regions[n]
			}
		}
	}
	return damage
}
