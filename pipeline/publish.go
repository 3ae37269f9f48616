package pipeline

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/upload"
)

// maxRaces bounds how often a publish merges again after losing to another.
const maxRaces = 12

// PublishOptions says how to publish.
type PublishOptions struct {
	Remote Remote
	// DryRun makes every check, and writes only the cache.
	DryRun bool
	// AllowRemovals is the yes that [Published.Removals] needs.
	AllowRemovals bool
	// Overwrite publishes the files that are here even over newer ones, and over
	// a release that has no record.
	Overwrite bool
	// Repack and Reencode are as in [Options].
	Repack, Reencode bool
	// Keep settles [Published.Conflicts], and Rest those that [lock.Both] leaves.
	Keep, Rest lock.Side
	// Shard encodes and uploads only a share. What is live does not change.
	Shard    compress.Shard
	Progress progress.Func
}

// Published is what a publish did, or in a dry run would do. If its Problems
// hold an error it was refused, and what is live is as it was.
type Published struct {
	*Result
	// Target is the folder, or s3://bucket/prefix.
	Target string
	// Number is the release's place in the history.
	Number int
	// Changes is what this publish changes in the live release.
	Changes lock.Changes
	// Uploaded holds the paths written, and UploadedBytes their size.
	Uploaded      []string
	UploadedBytes size.FileBytes
	// Unchanged counts the files that were there already.
	Unchanged int
	// Conflicts holds what someone else has changed too, and needs Keep.
	Conflicts []lock.Conflict
	// Removals holds the live files that would be lost, and needs AllowRemovals.
	Removals []string
	// Checked counts the files that were then looked for at the public URL.
	// Whatever is wrong there is a warning in Problems.
	Checked int
}

// Pending returns what a publish would add, change and remove, as far as the
// lock knows. A dry run asks the target.
func (r *Result) Pending() lock.Changes { return r.Entries.Pending() }

// PendingOn is Pending for a known live release, which the lock may be ahead of
// after a rollback.
func (r *Result) PendingOn(live *upload.Live) lock.Changes {
	t := team{connection: &connection{store: r.store}, live: live, sources: r.Sources}
	return t.merge(r.Entries).Run().Entries.Since(live.Entries)
}

// publication is a publish under way.
type publication struct {
	*team
	Published
	o PublishOptions
	// ours is this machine's side of the merge.
	ours lock.Entries
}

// Publish runs all four stages on the project in dir, and merges the result with
// what is live. An error means that it could not run or finish; whatever it had
// encoded or uploaded is kept for the next try.
func Publish(ctx context.Context, dir string, o PublishOptions) (*Published, error) {
	c, err := o.Remote.connect(dir, o.Progress)
	if err != nil {
		return nil, err
	}
	if !o.DryRun {
		release, err := hold(ctx, c.project.Dir, o.Progress)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	p := &publication{o: o, Published: Published{Target: c.address.String(), Changes: lock.Entries{}.Pending()}}
	if p.team, err = c.meet(ctx); err == nil {
		err = p.run(ctx)
	}
	if err != nil {
		return nil, err
	}
	p.Problems = p.Problems.Sorted()
	slices.Sort(p.Uploaded)
	p.Uploaded = slices.Compact(p.Uploaded)
	return new(p.Published), nil
}

func (p *publication) run(ctx context.Context) (err error) {
	o := p.o
	p.Number = p.live.Number
	p.Result, p.ours, err = p.team.build(ctx, Options{
		Repack: o.Repack, Reencode: o.Reencode, AllowRemovals: o.AllowRemovals, Preview: o.DryRun, Shard: o.Shard, Progress: o.Progress,
	}, o.Overwrite)
	if err != nil || p.refusesHeld() {
		return err
	} else if o.Shard.Count > 0 {
		return p.share(ctx)
	}
	for race := 1; ; race++ {
		if err = p.try(ctx); !errors.Is(err, upload.ErrOvertaken) {
			return err
		} else if race == maxRaces {
			return refusal("", "Others kept publishing first.", "Try again; what was uploaded is kept.")
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Duration(race) * 50 * time.Millisecond)):
		}
		if p.live, err = p.target.Read(ctx); err != nil {
			return err
		}
	}
}

// refusesHeld reports whether the build may not be published. A local file that
// is only out of date is passed over, and stops nothing.
func (p *publication) refusesHeld() bool {
	outdated := func(key string) bool { return p.outdated(key, p.Entries[key]) }
	for i, skipped := range p.Problems {
		if skipped.Severity == problem.Warning && outdated(skipped.Path) {
			p.Problems[i].Fix = "Fetch the newer file or delete this one or, to go back to it, publish with --overwrite."
		}
	}
	p.needYes(slices.DeleteFunc(slices.Clone(p.Held), outdated))
	return p.Problems.Failed()
}

// try merges with the live release as it was last read, and publishes the outcome.
func (p *publication) try(ctx context.Context) error {
	merged, err := p.join(ctx)
	if err != nil || p.Problems.Failed() {
		return err
	}
	release, err := p.releaseOf(merged.Entries)
	if refusals, ok := errors.AsType[problem.List](err); ok {
		p.Problems = append(p.Problems, refusals...)
		return nil
	} else if err != nil {
		return err
	}
	if changes := merged.Entries.Since(p.live.Entries); changes.Len() > 0 {
		p.Changes = changes
	} else if p.Changes.Len() > 0 && p.live.Number == p.Number {
		// The last try's swap seemed to fail, and did not.
		p.Uploaded = append(p.Uploaded, format.ManifestPath)
	}
	receipt, err := upload.Run(ctx, p.live, release, upload.Options{DryRun: p.o.DryRun, Overwrite: p.o.Overwrite, Ready: p.noteOurs})
	if err = p.take(receipt, merged.Entries, err); err != nil || p.Problems.Failed() {
		return err
	}
	p.Problems = append(p.Problems, remarks(merged)...)
	p.Summary = summarise(merged.Entries, p.Summary.Encoded)
	if p.o.DryRun {
		return nil
	}
	p.Entries, p.Release = merged.Lock, release
	if err := p.save(ctx, merged.Lock, release); err != nil {
		return err
	}
	p.checkUploaded(ctx)
	return nil
}

// join merges, and reports what needs a person's say.
func (p *publication) join(ctx context.Context) (lock.Merged, error) {
	m := p.merge(p.ours)
	m.Keep, m.Overwrite = p.o.Keep, p.o.Overwrite
	merged := m.Run()
	if p.o.Keep == lock.Both && slices.ContainsFunc(merged.Conflicts, lock.Conflict.Joinable) {
		r, err := p.buildOn(ctx, m.Rebase(merged.Conflicts), Options{Preview: p.o.DryRun, Progress: p.o.Progress})
		if err != nil {
			return merged, err
		}
		r.Summary.Encoded += p.Summary.Encoded
		p.Result, p.ours, m.Ours, m.Keep = r, r.Entries, r.Entries, p.o.Rest
		if merged = m.Run(); p.refusesHeld() {
			return merged, nil
		}
	}
	p.Conflicts = merged.Conflicts
	p.Problems = append(p.Problems, conflictProblems(merged.Conflicts, p.o.Keep == lock.Both)...)
	if !p.o.AllowRemovals {
		p.needYes(merged.Dropped)
	}
	return merged, nil
}

// releaseOf spares a publish that merged nothing in from making its release twice.
func (p *publication) releaseOf(entries lock.Entries) (*fingerprint.Release, error) {
	if entries.Equal(p.Release.Entries) {
		return p.Release, nil
	}
	return p.Release.With(entries)
}

// noteOurs writes the lock as a build would, before the swap. Otherwise a run
// that died just after the swap would leave its own work looking like another's.
func (p *publication) noteOurs() error {
	if p.ours.Equal(p.Locked) {
		return nil
	}
	p.Locked = p.ours
	return lock.Write(p.project.Dir, p.ours)
}

// take adds up a receipt, and turns a refusal into problems.
func (p *publication) take(receipt upload.Receipt, entries lock.Entries, err error) error {
	if missing, ok := errors.AsType[upload.Missing](err); ok {
		p.Problems = append(p.Problems, missingProblems(missing, entries)...)
		return nil
	}
	earlier := len(p.Uploaded)
	p.Uploaded, p.UploadedBytes = append(p.Uploaded, receipt.Uploaded...), p.UploadedBytes+receipt.Bytes
	p.Number, p.Unchanged = receipt.Number, max(0, receipt.Unchanged-earlier)
	p.Problems = append(p.Problems, receipt.Problems...)
	return err
}

func (p *publication) share(ctx context.Context) error {
	mine := maps.Clone(p.Entries)
	maps.DeleteFunc(mine, func(key string, e lock.Entry) bool { return e.Removed || !p.o.Shard.Has(key) || !p.canSend(key, e) })
	receipt, err := upload.Share(ctx, p.live, mine, p.Read, upload.Options{DryRun: p.o.DryRun})
	return p.take(receipt, mine, err)
}

// checkUploaded looks at the public URL for what was just published. The release
// is live by now, so nothing that it finds is an error.
func (p *publication) checkUploaded(ctx context.Context) {
	if p.project.Settings.Target.PublicURL == "" || len(p.Uploaded) == 0 {
		return
	}
	changed := map[string]bool{format.ManifestPath: true}
	for _, path := range p.Uploaded {
		changed[path] = true
	}
	var found Verified
	live, err := p.target.Read(ctx)
	if err == nil {
		check := p.check(p.o.Remote)
		check.Only = func(path string) bool { return changed[path] }
		p.Checked, found.Findings, err = live.Verify(ctx, check)
	}
	if err != nil {
		p.Problems = append(p.Problems, problem.Problem{
			Severity: problem.Warning, Text: "The release is live, but was not checked at the public URL: " + err.Error(), Fix: "Run `kiln verify`.",
		})
		return
	}
	for _, finding := range found.Problems() {
		finding.Severity = problem.Warning
		p.Problems = append(p.Problems, finding)
	}
}
