// Package pack is the first stage. It turns the artist's files into the
// pictures that will be published: atlas sheets, baked sheets, stills and loose
// images. Its result carries digests, and the pixels stay on disk.
package pack

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// Pixel memory is bounded by these two, however large the project is.
const (
	// maxInFlight bounds the pictures being worked on. A larger one goes alone.
	maxInFlight = 160 * size.MB
	// maxKept bounds the sprites that wait, decoded, for their sheet. The rest
	// are decoded a second time.
	maxKept = 128 * size.MB
)

// Options says how to pack.
type Options struct {
	Settings project.Settings
	// Locked is the lock that the result is laid over.
	Locked lock.Entries
	// Repack lays every atlas out afresh.
	Repack bool
	// AllowRemovals lets go of what would otherwise be Held.
	AllowRemovals bool
	// Previous is an earlier run with the same options. The groups whose files
	// have not changed are taken from it.
	Previous *Sheets
	Progress progress.Func
}

// Sheets is what packing made.
type Sheets struct {
	// Entries is Locked with this run laid over it. An entry that has a task
	// holds only its originals.
	Entries, Locked lock.Entries
	// Tasks says how to encode each entry whose pictures are on this machine.
	Tasks map[string]Task
	// Held lists what is in the lock and would have been lost had this run used
	// all the local files. Those files were left out.
	Held     []string
	Problems problem.List

	units    []*unit
	outcomes map[string]*outcome
}

// Task is how one entry's pictures go through the contest.
type Task struct {
	Options contest.Options
	Rules   contest.Rules
	// Sprites names what is on a sheet, in the order of Rules.RegionMinPSNR.
	Sprites []string
}

// run is what the groups of one Run share.
type run struct {
	Options
	store    *cache.Store
	meter    *progress.Meter
	inFlight *semaphore.Weighted
	kept     atomic.Int64
}

// Run packs a project's files. Bad art is collected in the result's Problems,
// and all the rest is still packed.
func Run(ctx context.Context, store *cache.Store, sources project.Sources, o Options) (*Sheets, error) {
	r := &run{Options: o, store: store, inFlight: semaphore.NewWeighted(maxInFlight)}
	r.meter = o.Progress.Start(progress.Pack, len(sources.Files), int64(len(sources.Files)))
	groups := r.groups(sources)
	if err := parallel.Each(ctx, len(groups), func(i int) error { return groups[i].pack(ctx) }); err != nil {
		return nil, err
	}
	s := &Sheets{
		Entries: make(lock.Entries, max(len(o.Locked), len(sources.Files))), Locked: o.Locked,
		Tasks: map[string]Task{}, Problems: slices.Clone(sources.Problems), outcomes: map[string]*outcome{},
	}
	maps.Copy(s.Entries, o.Locked)
	for _, g := range groups {
		maps.Copy(s.Entries, g.made)
		maps.Copy(s.Tasks, g.tasks)
		s.Held = append(s.Held, g.held...)
		s.Problems = append(s.Problems, g.problems...)
		s.units = append(s.units, g.units...)
		s.outcomes[g.name] = g.outcome()
	}
	slices.Sort(s.Held)
	return s, nil
}

// groups returns the work, largest first so that no core is left with it at the end.
func (r *run) groups(sources project.Sources) []*group {
	byName := map[string]*group{}
	named := func(name string) *group {
		if byName[name] == nil {
			byName[name] = &group{run: r, name: name, made: lock.Entries{}, tasks: map[string]Task{}}
		}
		return byName[name]
	}
	for name, entries := range r.Locked.ByGroup() {
		named(name).locked = entries
	}
	for _, f := range sources.Files {
		g := named(f.Group)
		g.files = append(g.files, f)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *group) int { return len(b.files) - len(a.files) })
}

// reserve waits until there is memory to work on so many decoded bytes.
func (r *run) reserve(ctx context.Context, bytes size.DecodedBytes) (release func(), err error) {
	weight := min(int64(bytes), maxInFlight)
	return func() { r.inFlight.Release(weight) }, r.inFlight.Acquire(ctx, weight)
}

// task returns how a picture with some treatment is encoded.
func (r *run) task(t project.Treatment) Task {
	return Task{
		Options: contest.Options{
			AVIFQuality: r.Settings.Compress.AVIFQuality, WebPQuality: r.Settings.Compress.WebPQuality,
			Effort: r.Settings.Effort, Data: t.Data,
		},
		Rules: contest.Rules{Data: t.Data, Lossless: t.Lossless, MinPSNR: t.MinPSNR},
	}
}
