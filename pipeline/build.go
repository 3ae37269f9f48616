// Package pipeline runs the stages in their one order: pack, compress,
// fingerprint, upload. Each takes only what the one before returns.
package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// maxTries bounds the wait for a file that is never done being saved.
const maxTries = 10

// Options says how to build.
type Options struct {
	// Through is the last stage to run. The default is all of them.
	Through progress.Stage
	// Repack lays every atlas out afresh.
	Repack bool
	// Reencode encodes even what is cached or published.
	Reencode bool
	// AllowRemovals lets a build drop what it would otherwise hold.
	AllowRemovals bool
	// Preview writes only the cache: not the lock, dist or a target.
	Preview bool
	// Background encodes on half of the cores, for a build that nobody waits for.
	Background bool
	// Previous is an earlier preview with the same options, from which a preview
	// takes whatever has not changed.
	Previous *Result
	// Shard encodes only a share, and makes no release.
	Shard    compress.Shard
	Progress progress.Func

	// draft is as in compress.Options. A dry run is a preview but no draft, since it makes every check.
	draft bool
}

// Result is what the stages made. It does not change, and may be used from many
// goroutines.
type Result struct {
	// Folder has the project, its scan and its cache.
	*workdir.Folder
	// Catalog is the last stage's. A picture that is still to be encoded has no winners.
	Catalog asset.Catalog
	// Problems is sorted, worst first.
	Problems problem.List
	Summary  compress.Summary

	Sheets  *pack.Sheets
	Winners *compress.Winners
	// Release is nil unless the fingerprint stage ran, with no error before it.
	Release *fingerprint.Release
}

// Build runs the stages before upload on the project in dir. An error means
// that it could not run. Bad art is in the result's Problems: all the rest is
// still built and cached, but the lock and dist stay as they were.
func Build(ctx context.Context, dir string, o Options) (*Result, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	folder, unlock, err := o.open(ctx, p, cache.Open(p.Path(project.CacheDir)))
	if err != nil {
		return nil, err
	}
	defer unlock()
	o.draft = o.Preview
	var build *workdir.Build
	r, err := o.run(ctx, folder, func() (workdir.Selection, error) {
		build = folder.ForBuild(ctx, o.AllowRemovals)
		return build.Selection, nil
	})
	if err != nil || r.Release == nil || o.Preview {
		return r, err
	}
	notes, err := build.Save(ctx, r.Release)
	if err != nil {
		return nil, err
	}
	r.Problems = append(r.Problems, notes...).Sorted()
	return r, nil
}

// open waits until no other run may write the project, unless this one will not. It
// forgets a previous preview that was made from other settings or another lock.
func (o *Options) open(ctx context.Context, p *project.Project, store *cache.Store) (folder *workdir.Folder, unlock func(), err error) {
	unlock = func() {}
	var earlier *workdir.Folder
	switch {
	case !o.Preview:
		unlock, err = workdir.LockProject(ctx, p.Dir, o.Progress)
	case o.Previous != nil:
		earlier = o.Previous.Folder
	}
	if err != nil {
		return nil, nil, err
	}
	folder, same, err := workdir.Open(p, store, earlier)
	if err != nil {
		unlock()
	}
	if !same {
		o.Previous = nil
	}
	return folder, unlock, err
}

// run takes what choose selects from the folder through the first three stages. It
// writes nothing but the cache.
func (o Options) run(ctx context.Context, folder *workdir.Folder, choose func() (workdir.Selection, error)) (*Result, error) {
	r, err := o.stages(ctx, folder, choose)
	// Someone is waiting for a repeated pack, or for what cancelled this build.
	// A later one tidies up.
	awaited := o.Previous != nil && (o.Through == progress.Pack || ctx.Err() != nil)
	switch {
	case awaited:
	case err == nil:
		err = folder.Tidy(r.Catalog, !o.Preview)
	default:
		_ = folder.Store.Flush() // The first failure is the one to report.
	}
	if err != nil {
		return nil, err
	}
	r.Problems = r.Problems.Sorted()
	return r, nil
}

func (o Options) stages(ctx context.Context, folder *workdir.Folder, choose func() (workdir.Selection, error)) (*Result, error) {
	chosen, sheets, err := o.pack(ctx, folder, choose)
	if err != nil {
		return nil, err
	}
	// An answer may change what is to be encoded, so a question does not wait for that.
	encode := o.Through != progress.Pack && !chosen.Undecided
	winners, err := compress.Run(ctx, folder.Store, sheets, compress.Options{
		Settings: chosen.Settings, Known: chosen.Known, Fetch: chosen.Fetch,
		RecallOnly: !encode, Draft: o.draft, Reencode: o.Reencode, Background: o.Background, Shard: o.Shard, Progress: o.Progress,
	})
	if err != nil {
		return nil, err
	}
	r := &Result{Folder: folder, Catalog: winners.Catalog, Sheets: sheets, Winners: winners}
	r.Summary = compress.Summarise(r.Catalog, winners.Encoded)
	r.Summary.EncodedTextures = winners.EncodedTextures
	r.Problems = slices.Concat(chosen.Problems, winners.Problems, folder.IdleRules(r.Catalog), folder.SidecarNotes(r.Catalog))
	if !encode || o.Through == progress.Compress || o.Shard.Count > 0 || r.Problems.Failed() {
		return r, nil
	}
	meter := o.Progress.Start(progress.Fingerprint, 1, 1)
	r.Release, err = fingerprint.Run(ctx, folder.Store, winners, chosen.Settings)
	if refusals, ok := errors.AsType[problem.List](err); ok {
		r.Problems = append(r.Problems, refusals...)
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	r.Problems = append(r.Problems, r.Release.Problems...)
	meter.Step("", 1)
	return r, nil
}

// pack tries again while the files that it could not read are still being saved.
func (o Options) pack(ctx context.Context, folder *workdir.Folder, choose func() (workdir.Selection, error)) (chosen workdir.Selection, sheets *pack.Sheets, err error) {
	var earlier *pack.Sheets
	if o.Previous != nil {
		earlier = o.Previous.Sheets
	}
	for try := 1; ; try++ {
		began := time.Now()
		err = folder.Scan(ctx)
		if err == nil {
			chosen, err = choose()
		}
		if err != nil {
			return chosen, nil, err
		}
		sheets, err = pack.Run(ctx, folder.Store, chosen.Files, pack.Options{
			Settings: chosen.Settings, Carried: chosen.Carried, Built: chosen.Built, Fetch: chosen.Fetch, MayDrop: chosen.MayDrop,
			Repack: o.Repack, Earlier: earlier, Progress: o.Progress,
		})
		if err != nil || o.Preview || try == maxTries || !folder.AwaitSaves(ctx, began, sheets.Problems) {
			return chosen, sheets, err
		}
	}
}
