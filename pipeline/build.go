// Package pipeline runs the stages in their one order: pack, compress,
// fingerprint, upload. Each takes only what the one before returns.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// Options says how to build.
type Options struct {
	// Through is the last stage to run. The default is Fingerprint.
	Through progress.Stage
	// Repack lays every atlas out afresh.
	Repack bool
	// Reencode encodes even what is cached or published.
	Reencode bool
	// AllowRemovals lets go of what would otherwise be [Result.Held].
	AllowRemovals bool
	// Preview writes only the cache: neither the lock nor dist.
	Preview bool
	// Aside encodes on half of the cores, for a build that nobody waits for.
	Aside bool
	// Previous is an earlier preview with the same options, from which a preview
	// takes whatever has not changed.
	Previous *Result
	// Settings stands in for the settings file.
	Settings *project.Settings
	// Shard encodes only a share, and makes no release.
	Shard    compress.Shard
	Progress progress.Func
}

// Build runs the stages before upload on the project in dir. An error means
// that it could not run. Bad art is in the result's Problems: all the rest is
// still built and cached, but the lock and dist stay as they were.
func Build(ctx context.Context, dir string, o Options) (*Result, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	if o.Settings != nil {
		p.Settings = *o.Settings
	}
	if !o.Preview {
		release, err := hold(ctx, p.Dir, o.Progress)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	r := &Result{Project: p}
	r.lockFile, _ = os.Stat(p.Path(lock.File)) // Reading it reports any fault.
	if o.Preview && r.follows(o.Previous) {
		r.Locked = o.Previous.Locked
	} else {
		o.Previous = nil
		if r.Locked, err = lock.Read(p.Dir); err != nil {
			return nil, err
		}
	}
	r.store = cache.Open(p.Path(project.CacheDir), copies(p, r.Locked))
	err = r.build(ctx, published(r.Locked), o)
	if err == nil && r.Release != nil && !o.Preview {
		err = r.save(ctx, r.Entries, r.Release)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// follows reports whether r starts from the same settings and lock as previous.
func (r *Result) follows(previous *Result) bool {
	if previous == nil || !reflect.DeepEqual(r.Project, previous.Project) {
		return false
	}
	now, was := r.lockFile, previous.lockFile
	if now == nil || was == nil {
		return now == nil && was == nil
	}
	return os.SameFile(now, was) && now.Size() == was.Size() && now.ModTime().Equal(was.ModTime())
}

// published knows the entries that the lock shows were published.
func published(locked lock.Entries) compress.Known {
	return func(path string, from digest.Recipe) (lock.Entry, bool) {
		e, ok := locked.Current(path)
		return e, ok && e.From == from && e.Published()
	}
}

// build writes nothing but the cache.
func (r *Result) build(ctx context.Context, known compress.Known, o Options) error {
	err := r.run(ctx, known, o)
	// Someone is waiting for a repeated pack, or for what cancelled this build.
	// A later one tidies up.
	if o.Previous == nil || o.Through != progress.Pack && ctx.Err() == nil {
		if err = cmp.Or(err, r.store.Flush()); err == nil {
			err = r.trimCache(o)
		}
	}
	if err == nil {
		r.Problems, r.Summary = r.Problems.Sorted(), summarise(r.Entries, r.winners.Encoded)
	}
	return err
}

func (r *Result) run(ctx context.Context, known compress.Known, o Options) (err error) {
	if r.sheets, err = r.pack(ctx, o); err != nil {
		return err
	}
	if o.Through == progress.Pack {
		r.winners, err = compress.Recall(ctx, r.store, r.sheets, known)
	} else {
		r.winners, err = compress.Run(ctx, r.store, r.sheets, compress.Options{
			Known: known, Reencode: o.Reencode, Aside: o.Aside, Shard: o.Shard, Progress: o.Progress,
		})
	}
	if err != nil {
		return err
	}
	r.Entries, r.Held = r.winners.Entries, r.sheets.Held
	r.Problems = slices.Concat(r.winners.Problems, r.idleRules(), slowEncoder(r.winners.Encoded))
	if o.Through == progress.Pack || o.Through == progress.Compress || o.Shard.Count > 0 || r.Problems.Failed() {
		return nil
	}
	meter := o.Progress.Start(progress.Fingerprint, 1, 1)
	r.Release, err = fingerprint.Run(ctx, r.store, r.winners)
	if refusals, ok := errors.AsType[problem.List](err); ok {
		r.Problems = append(r.Problems, refusals...)
		return nil
	} else if err != nil {
		return err
	}
	r.Problems = append(r.Problems, r.Release.Problems...)
	meter.Step("", 1)
	return nil
}

// pack tries again while the files that it could not read are still being saved.
func (r *Result) pack(ctx context.Context, o Options) (sheets *pack.Sheets, err error) {
	var previous *pack.Sheets
	if o.Previous != nil {
		previous = o.Previous.sheets
	}
	for try := 1; ; try++ {
		if r.Sources, err = r.Project.Scan(ctx); err != nil {
			return nil, err
		}
		began := time.Now()
		sheets, err = pack.Run(ctx, r.store, r.Sources, pack.Options{
			Settings: r.Project.Settings, Locked: r.Locked, Previous: previous,
			Repack: o.Repack, AllowRemovals: o.AllowRemovals, Progress: o.Progress,
		})
		if err != nil || o.Preview || try == maxTries || !awaitSaves(ctx, began, r.Sources, sheets.Problems) {
			return sheets, err
		}
	}
}

// idleRules warns of a rule that fits nothing, which is most often a slip.
func (r *Result) idleRules() (problems problem.List) {
	for _, rule := range r.Project.Settings.Rules {
		matches := func(f project.File) bool { return rule.Matches(f.Path) }
		if rule.Ignore != nil || slices.ContainsFunc(r.Sources.Files, matches) ||
			slices.ContainsFunc(slices.Collect(maps.Keys(r.Entries)), rule.Matches) {
			continue
		}
		problems = append(problems, problem.Problem{
			Severity: problem.Warning, Path: project.SettingsFile,
			Text: fmt.Sprintf("The rule for %q fits no file.", rule.Path), Fix: "Check its path, or delete it.",
		})
	}
	return problems
}

func slowEncoder(encoded int) problem.List {
	if encoded == 0 || contest.CurrentEncoder().Native {
		return nil
	}
	return problem.List{{
		Severity: problem.Note,
		Text:     "AVIF was encoded by the built-in encoder, which is several times slower and cannot be lossless.",
		Fix:      "Install libavif's development package and build Spritekiln with make.",
	}}
}

// save writes dist and then the lock.
func (r *Result) save(ctx context.Context, entries lock.Entries, release *fingerprint.Release) error {
	absent, err := release.Write(ctx, r.Project.Path(project.DistDir))
	if err == nil && !entries.Equal(r.Locked) {
		err = lock.Write(r.Project.Dir, entries)
	}
	if absent > 0 {
		r.Problems = append(r.Problems, problem.Problem{
			Severity: problem.Note, Path: project.DistDir,
			Text: fmt.Sprintf("It lacks %s of the release that other machines made.", size.Plural(absent, "file")),
			Fix:  "Publishing does not need them. To make those whose art is here, build with --reencode.",
		}).Sorted()
	}
	return errors.Join(err, r.store.Flush())
}
