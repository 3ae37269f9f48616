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
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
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
	// Carried is what the files are laid over. Its other sources stay as they are.
	Carried asset.Catalog
	// Built is what a build here has made and not published. An atlas that it has
	// for just the same sprites keeps that layout.
	Built asset.Catalog
	// Fetch gets a carried sheet that has to be drawn again.
	Fetch cache.Fetch
	// Repack lays out afresh every atlas that has a sprite here.
	Repack bool
	// MayDrop says whether a carried source may go when it cannot be kept.
	MayDrop func(path string) bool
	// Earlier is a run with the same options. The groups whose files have not
	// changed are taken from it.
	Earlier *Sheets
	// Trial leaves the groups' records as they are, so that the next build does not follow its layout.
	Trial bool
	// Sketch is a Trial that draws nothing. Its pictures have their true sizes, and may have no files.
	Sketch   bool
	Progress progress.Func
}

// Sheets is what packing made.
type Sheets struct {
	// Catalog has no winners for the pictures that this run drew.
	Catalog asset.Catalog
	// Held lists the carried sources that would have been lost had this run used
	// all the files. Those files were left out.
	Held     []string
	Problems problem.List

	settings       project.Settings
	units          []*unit
	outcomes       map[string]*outcome
	built, carried asset.Catalog
	// replaced lists the carried sources that gave their names to other files.
	replaced []string
}

// Before returns the picture that was at a key before this run, or the zero Picture.
func (s *Sheets) Before(group, key string) asset.Picture {
	if p, ok := s.built[group].Pictures[key]; ok {
		return p
	}
	return s.carried[group].Pictures[key]
}

// run is what the groups of one Run share.
type run struct {
	Options
	store    *cache.Store
	meter    *progress.Meter
	inFlight *semaphore.Weighted
	kept     atomic.Int64
}

// packGroups packs every group once, with some carried sources in other groups.
func packGroups(ctx context.Context, store *cache.Store, files []source.File, o Options, moves map[string]string) (*Sheets, error) {
	r := &run{Options: o, store: store, inFlight: semaphore.NewWeighted(maxInFlight)}
	r.meter = o.Progress.Start(progress.Pack, len(files), int64(len(files)))
	groups := r.groups(files, moves)
	err := parallel.Each(ctx, len(groups), func(i int) error { return groups[i].pack(ctx) })
	if err != nil {
		return nil, err
	}
	s := &Sheets{Catalog: asset.Catalog{}, settings: o.Settings, outcomes: map[string]*outcome{}, built: o.Built, carried: o.Carried}
	for _, g := range groups {
		if len(g.made.Sources) > 0 {
			s.Catalog[g.name] = g.made
		}
		s.Held = append(s.Held, g.held...)
		s.replaced = append(s.replaced, g.replaced...)
		s.Problems = append(s.Problems, g.problems...)
		s.units = append(s.units, g.units...)
		s.outcomes[g.name] = g.outcome()
	}
	slices.Sort(s.Held)
	return s, nil
}

// groups returns the work, largest first so that no core is left with it at the end.
func (r *run) groups(files []source.File, moves map[string]string) []*group {
	byName := map[string]*group{}
	for name, carried := range r.Carried.Moving(moves) {
		byName[name] = &group{run: r, name: name, carried: carried}
	}
	for i, f := range files {
		if byName[f.Group] == nil {
			byName[f.Group] = &group{run: r, name: f.Group}
		}
		byName[f.Group].files = append(byName[f.Group].files, &files[i])
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *group) int { return len(b.files) - len(a.files) })
}

// reserve waits until there is memory to work on so many decoded bytes.
func (r *run) reserve(ctx context.Context, bytes size.DecodedBytes) (release func(), err error) {
	weight := min(int64(bytes), maxInFlight)
	return func() { r.inFlight.Release(weight) }, r.inFlight.Acquire(ctx, weight)
}
