package pipeline

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/upload"
	"spritekiln/pipeline/workdir"
)

// maxRaces bounds how often a publish merges again after losing to another.
const maxRaces = 12

// PublishOptions says how to publish. With Preview it is a dry run, which makes
// every check. Previous and AllowRemovals are for builds alone.
type PublishOptions struct {
	Options
	workdir.Consent
	Remote target.Remote
	// Message is shown in the history.
	Message string
	// Strict stops before the upload if there is a warning.
	Strict bool
}

// Published is what a publish did, or in a dry run would do.
type Published struct {
	// Result is the build of what is here merged with what was live.
	*Result
	// Receipt adds up every try. Its Problems are among those below.
	Receipt upload.Receipt
	// Was is the target as it was before.
	Was  *target.Live
	Plan merge.Plan
	// Changes is what the release changes, once skipped files are left out.
	Changes merge.Changes
	// Removals holds the live files that would be lost, and that need a yes.
	Removals []workdir.Loss
	// Live means that the release is live. If it is not, the target serves what it did.
	Live bool
	// Checked counts the files that were then looked for at the public URL.
	Checked int
	// Problems holds the build's and the publish's, worst first.
	Problems problem.List
}

// Publish merges the project in dir with what is live, and runs all four stages on
// the outcome. An error means that it could not run or finish; whatever it had
// encoded or uploaded is kept for the next try.
func Publish(ctx context.Context, dir string, o PublishOptions) (*Published, error) {
	if err := upload.CheckMessage(o.Message); err != nil {
		return nil, err
	}
	t, err := target.Connect(dir, o.Remote, o.Progress)
	if err != nil {
		return nil, err
	}
	folder, unlock, err := o.open(ctx, t.Project, t.Store)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var earlier upload.Receipt
	encoded := 0
	for race := 1; race <= maxRaces; race++ {
		p, err := o.try(ctx, t, folder)
		if err != nil && !errors.Is(err, upload.ErrOvertaken) {
			return nil, err
		}
		p.Receipt = earlier.Then(p.Receipt)
		p.Summary.Encoded += encoded
		if err == nil {
			p.Problems = slices.Concat(p.Problems, p.Receipt.Problems).Sorted()
			return p, nil
		}
		earlier, encoded = p.Receipt, p.Summary.Encoded
		o.Reencode = false // What it encoded is in the cache.
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rand.N(time.Duration(race) * 50 * time.Millisecond)):
		}
	}
	return nil, problem.Refusal("", "Others kept publishing first.", "Try again; what was uploaded is kept.")
}

// try plans against the target as it is now, and carries out the plan if nobody has
// to be asked.
func (o *PublishOptions) try(ctx context.Context, t *target.Target, folder *workdir.Folder) (*Published, error) {
	live, err := t.Read(ctx)
	if err != nil {
		return nil, err
	}
	var sync *workdir.Sync
	r, err := o.run(ctx, folder, func() (workdir.Selection, error) {
		sync, err = folder.Sync(ctx, live)
		if err != nil {
			return workdir.Selection{}, err
		}
		return sync.Select(ctx, &o.Consent)
	})
	if err != nil {
		return nil, err
	}
	outcome := sync.Outcome(r.Catalog)
	p := &Published{Result: r, Was: live, Plan: sync.Plan, Changes: live.ChangesTo(outcome.Versions, sync.Plan.Renamed...)}
	p.Receipt.Number = live.Record.Number
	p.Removals, p.Problems = sync.Losses(r.Sheets.Held, outcome)
	p.Problems = slices.Concat(p.Problems, r.Problems, compress.Renewal(live.Catalog, r.Catalog))
	switch {
	case p.Problems.Failed(), o.Strict && p.Problems.Count(problem.Warning) > 0:
		return p, nil
	case o.Shard.Count > 0:
		p.Receipt, err = upload.Share(ctx, live, r.Winners, o.Shard, o.Preview)
		return p, err
	case r.Release == nil:
		return p, nil
	case !o.Preview:
		err = sync.NoteSending(outcome)
	}
	if err != nil {
		return nil, err
	}
	p.Receipt, err = upload.Run(ctx, live, r.Release, outcome.Settings, upload.Options{
		DryRun: o.Preview, Overwrite: o.Policy.Overwrite, Message: o.Message, Past: outcome.Past,
	})
	if err != nil || o.Preview {
		return p, err
	}
	p.Live = true
	p.Problems = append(p.Problems, sync.Record(ctx, outcome, r.Release, p.Receipt.Origin)...)
	checked, findings := t.CheckServed(ctx, p.Receipt.Uploaded)
	p.Checked = checked
	p.Problems = append(p.Problems, findings...)
	return p, nil
}
