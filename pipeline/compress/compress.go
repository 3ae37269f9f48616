// Package compress is the second stage. It puts each packed picture through the
// contest of encoders, unless the winner is known already.
package compress

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"

	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// Known returns a finished entry that was made from the same sources and
// settings, whatever the encoder, and so needs no encoding here.
type Known func(path string, from digest.Recipe) (lock.Entry, bool)

// Shard is one share of the encoding. Index runs from 1 to Count, and the zero
// Shard is all of it.
type Shard struct{ Index, Count int }

// Has reports whether the entry at key is in the share. That depends on nothing
// but the key, so that machines agree without talking.
func (s Shard) Has(key string) bool {
	return s.Count <= 1 || int(crc32.ChecksumIEEE([]byte(key))>>1)%s.Count == s.Index-1
}

// Options says what to encode.
type Options struct {
	// Known may be nil.
	Known Known
	// Reencode sets aside Known and the cache.
	Reencode bool
	// Aside leaves half of the cores free.
	Aside    bool
	Shard    Shard
	Progress progress.Func
}

// Winners is what packing made, with the winner of each picture that has one.
type Winners struct {
	// Entries and Locked are as in [pack.Sheets].
	Entries, Locked lock.Entries
	// Encoded counts the pictures that this run encoded, and Waiting those that
	// it left without a winner.
	Encoded, Waiting int
	// Problems holds those of this stage and the one before.
	Problems problem.List

	store  *cache.Store
	sheets *pack.Sheets
}

// Run finds the winner of every picture in the shard.
func Run(ctx context.Context, store *cache.Store, sheets *pack.Sheets, o Options) (*Winners, error) {
	w, heats, err := recall(ctx, store, sheets, o)
	if err != nil {
		return nil, err
	}
	todo := slices.DeleteFunc(slices.Clone(heats), func(h *heat) bool { return h.won != nil || !o.Shard.Has(h.key) })
	if err := w.encode(ctx, todo, o); err != nil {
		return nil, err
	}
	w.crown(heats)
	return w, nil
}

// Recall is Run without encoding anything: it finds the winners that are known
// or in the cache, and leaves the rest Waiting.
func Recall(ctx context.Context, store *cache.Store, sheets *pack.Sheets, known Known) (*Winners, error) {
	w, heats, err := recall(ctx, store, sheets, Options{Known: known})
	if err == nil {
		w.crown(heats)
	}
	return w, err
}

// recall adopts the known entries. It returns a heat for each picture of the
// others, with its winner if the cache has that.
func recall(ctx context.Context, store *cache.Store, sheets *pack.Sheets, o Options) (*Winners, []*heat, error) {
	w := &Winners{
		Entries: maps.Clone(sheets.Entries), Locked: sheets.Locked, Problems: slices.Clone(sheets.Problems),
		store: store, sheets: sheets,
	}
	var heats []*heat
	for _, key := range slices.Sorted(maps.Keys(sheets.Tasks)) {
		e := sheets.Entries[key]
		if o.Known != nil && !o.Reencode {
			if known, ok := o.Known(key, e.From); ok {
				e.Picture, e.Tiers = known.Picture, known.Tiers
				w.Entries[key] = e.Revise(w.Locked[key])
				continue
			}
		}
		for tier := range e.Pictures() {
			heats = append(heats, w.heat(key, tier))
		}
	}
	if o.Reencode {
		return w, heats, nil
	}
	return w, heats, parallel.Each(ctx, len(heats), func(i int) error { return heats[i].recall(store) })
}

// encode runs the heats. Pictures that are alike are encoded once.
func (w *Winners) encode(ctx context.Context, heats []*heat, o Options) error {
	var jobs []contest.Job
	var alike [][]*heat
	var cost int64
	index := map[digest.Recipe]int{}
	for _, h := range heats {
		i, seen := index[h.recipe]
		if !seen {
			i, index[h.recipe] = len(jobs), len(jobs)
			jobs, alike = append(jobs, h.job(w.store)), append(alike, nil)
			cost += int64(h.picture.Decoded())
		}
		alike[i] = append(alike[i], h)
	}
	meter := o.Progress.Start(progress.Compress, len(jobs), cost)
	failures := make([]error, len(jobs))
	run := contest.Run
	if o.Aside {
		run = contest.RunInBackground
	}
	err := run(ctx, jobs, func(i int, result contest.Result, err error) error {
		defer meter.Step(alike[i][0].key, int64(alike[i][0].picture.Decoded()))
		if failures[i] = err; err != nil {
			return nil
		}
		r, err := keep(w.store, alike[i][0].recipe, result)
		for _, h := range alike[i] {
			if err == nil {
				err = h.judge(w.store, r)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, failure := range failures {
		if failure == nil {
			w.Encoded++
			continue
		}
		for _, h := range alike[i] {
			w.Problems = append(w.Problems, problem.From(failure).At(h.key)...)
		}
	}
	return nil
}

// crown writes the heats' winners into their entries.
func (w *Winners) crown(heats []*heat) {
	for _, h := range heats {
		if h.won == nil {
			w.Waiting++
			continue
		}
		e := w.Entries[h.key]
		if h.tier == 0 {
			e.Picture = h.crowned()
		} else {
			e.Tiers = slices.Clone(e.Tiers)
			e.Tiers[h.tier-1] = h.crowned()
		}
		w.Entries[h.key] = e.Revise(w.Locked[h.key])
	}
}
