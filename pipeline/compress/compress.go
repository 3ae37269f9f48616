// Package compress is the second stage. It puts each packed picture through the
// contest of encoders, unless the winner is known already.
package compress

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"sync"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// Shard is one share of the encoding. Index runs from 1 to Count, and the zero
// Shard is all of it.
type Shard struct{ Index, Count int }

// Has reports whether the picture or source at key is in the share. That depends
// on nothing but the key, so that machines agree without talking.
func (s Shard) Has(key string) bool {
	return s.Count <= 1 || int(crc32.ChecksumIEEE([]byte(key))>>1)%s.Count == s.Index-1
}

// Options says what to encode.
type Options struct {
	Settings project.Settings
	// Known lists the finished pictures at a key that could be used, best first.
	// One with the same recipes needs no encoding here, whatever encoder made it.
	Known func(group, key string) []asset.Picture
	// Fetch gets the original of a carried picture that has to be encoded again.
	Fetch cache.Fetch
	// RecallOnly encodes nothing: it finds the winners that are known or cached.
	RecallOnly bool
	// Draft means that the result is only looked at, so a missing GPU encoder is no error.
	Draft bool
	// Reencode sets aside Known and the cache.
	Reencode bool
	// Background leaves half of the cores free.
	Background bool
	Shard      Shard
	Progress   progress.Func
}

// Winners is what packing made, with the winner of each picture that has one.
type Winners struct {
	Catalog asset.Catalog
	// Encoded counts the tiers that this run encoded.
	Encoded int
	// EncodedTextures counts the searches for a GPU block that it ran.
	EncodedTextures int
	// AwaitEncoder holds the keys of the pictures that need a GPU encoder which this machine lacks.
	AwaitEncoder []string
	// Problems holds those of this stage and the one before.
	Problems problem.List

	store *cache.Store
	// treatments says how each picture is encoded, by key.
	treatments map[string]treatment
	// exact says why each image is kept exact, by the path of its source.
	exact map[string]asset.Exactness
}

// Run finds the winner of every picture in the shard, and then its GPU textures.
func Run(ctx context.Context, store *cache.Store, sheets *pack.Sheets, o Options) (*Winners, error) {
	w := &Winners{
		Catalog: asset.Catalog{}, Problems: slices.Clone(sheets.Problems),
		store: store, treatments: map[string]treatment{}, exact: map[string]asset.Exactness{},
	}
	for name, g := range sheets.Catalog {
		w.Catalog[name] = asset.Group{Sources: g.Sources, Pictures: maps.Clone(g.Pictures)}
		w.addTreatments(g, o.Settings)
	}
	jobs, err := w.recall(ctx, sheets, o)
	if err == nil && !o.RecallOnly {
		done := func(j *encodeJob) bool { return j.winner != nil || !o.Shard.Has(j.key) }
		err = w.encode(ctx, slices.DeleteFunc(slices.Clone(jobs), done), o)
	}
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		j.picture.Tiers[j.tier].Winner = j.winner
	}
	err = w.addTextures(ctx, o)
	if err != nil {
		return nil, err
	}
	return w, nil
}

// recall adopts the known pictures. It returns a job for each tier that those lack,
// with its winner if the cache has that.
func (w *Winners) recall(ctx context.Context, sheets *pack.Sheets, o Options) (jobs []*encodeJob, err error) {
	keys := slices.Sorted(maps.Keys(w.treatments))
	pictures := make([]asset.Picture, len(keys))
	for i, key := range keys {
		pictures[i] = w.Catalog[w.treatments[key].group].Pictures[key]
	}
	var mu sync.Mutex
	err = parallel.Each(ctx, len(keys), func(i int) error {
		open, err := w.prepare(ctx, keys[i], &pictures[i], o)
		for _, tier := range open {
			j := w.job(keys[i], pictures[i], tier)
			if !o.Reencode {
				j.resumeFrom(sheets.Before(j.group, j.key))
				j.recall(w.store)
			}
			mu.Lock()
			jobs = append(jobs, j)
			mu.Unlock()
		}
		return err
	})
	for i, key := range keys {
		w.Catalog[pictures[i].Group].Pictures[key] = pictures[i]
	}
	slices.SortFunc(jobs, byKey)
	return jobs, err
}

// prepare gives a picture the winners of a known one, and returns the tiers that are still
// open to the contest. A carried picture whose originals are not to be had stays as it is.
func (w *Winners) prepare(ctx context.Context, key string, p *asset.Picture, o Options) (open []int, err error) {
	encoding := w.treatments[key].recipe()
	known := bestKnown(key, *p, encoding, o)
	tiers := slices.Clone(p.WithTextures(nil).Tiers)
	for i, tier := range tiers {
		if same, ok := known.TierAt(tier.Scale); ok {
			tiers[i] = same
		} else {
			open = append(open, i)
		}
	}
	if len(open) > 0 && p.Encoded() && !o.Shard.Has(key) {
		return nil, nil
	}
	for _, i := range open {
		if carried := tiers[i]; carried.Winner != nil {
			found, err := w.store.Obtain(ctx, o.Fetch, carried.Path(key, carried.Original), carried.Original.File)
			if !found {
				return nil, err
			}
		}
	}
	p.Tiers = tiers
	p.Encoding = encoding
	p.Published = known.Published && len(open) == 0
	return open, nil
}

// bestKnown returns the finished picture with the same recipes that has most of a picture's
// tiers, or else the zero Picture.
func bestKnown(key string, p asset.Picture, encoding digest.Recipe, o Options) (best asset.Picture) {
	most := 0
	for _, known := range o.Known(p.Group, key) {
		if o.Reencode || known.Pixels != p.Pixels || known.Encoding != encoding || !known.Encoded() {
			continue
		}
		shared := 0
		for _, tier := range p.Tiers {
			if _, ok := known.TierAt(tier.Scale); ok {
				shared++
			}
		}
		if shared > most {
			best, most = known, shared
		}
	}
	return best
}

// encode runs the jobs. Pictures that are alike are encoded once.
func (w *Winners) encode(ctx context.Context, jobs []*encodeJob, o Options) error {
	alike := groupByRecipe(jobs, (*encodeJob).verdictRecipe)
	var contests []contest.Job
	var cost int64
	for _, same := range alike {
		contests = append(contests, same[0].contest(w.store, !o.Reencode))
		cost += same[0].cost()
	}
	meter := o.Progress.Start(progress.Compress, len(contests), cost)
	failures := make([]error, len(contests))
	worked := make([]bool, len(contests))
	notices := make([]problem.List, len(contests))
	run := contest.Run
	if o.Background {
		run = contest.RunInBackground
	}
	err := run(ctx, contests, func(i int, result contest.Result, failure error) error {
		defer meter.Step(alike[i][0].key, alike[i][0].cost())
		failures[i] = failure
		if failure != nil {
			return nil
		}
		notices[i] = failedEncoders(result)
		worked[i] = len(result.Fresh) > 0
		return keepWinner(w.store, alike[i], result)
	})
	if err != nil {
		return err
	}
	for i, failure := range failures {
		if worked[i] {
			w.Encoded++
		}
		for _, j := range alike[i] {
			w.Problems = append(w.Problems, append(notices[i], problem.From(failure)...).At(j.key)...)
		}
	}
	if w.Encoded > 0 {
		w.Problems = append(w.Problems, slowEncoder()...)
	}
	return nil
}

// failedEncoders names each encoder that could not take part in a contest.
func failedEncoders(result contest.Result) (problems problem.List) {
	for _, c := range result.Candidates {
		if c.Failure != "" {
			problems = append(problems, problem.Problem{
				Kind:     problem.FailedEncoder,
				Severity: problem.Warning, Text: c.Label() + " was left out of its contest. " + c.Failure,
				Fix: "The other encodes still compete, so its download may only be larger.",
			})
		}
	}
	return problems
}

func slowEncoder() problem.List {
	if contest.CurrentEncoder().Native {
		return nil
	}
	return problem.List{{
		Severity: problem.Note,
		Text:     "AVIF was encoded by the built-in encoder, which is several times slower and cannot be lossless.",
		Fix:      "Install libavif's development package and build Spritekiln with make.",
	}}
}
