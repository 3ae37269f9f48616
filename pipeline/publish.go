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

// planned is a publish that has been merged and built, and has written only the cache.
type planned struct {
	*Published
	sync    *workdir.Sync
	chosen  workdir.Selection
	outcome workdir.Outcome
}

// plan merges the folder with the target as it is now. With pastQuestions it builds the
// rest even if someone has to be asked, as if each answer were to keep what is live.
func (o *PublishOptions) plan(ctx context.Context, t *target.Target, folder *workdir.Folder, pastQuestions bool, withheld []string) (p planned, err error) {
	live, err := t.Read(ctx)
	if err != nil {
		return p, err
	}
	r, err := o.run(ctx, folder, func() (workdir.Selection, error) {
		p.sync, err = folder.Sync(ctx, live)
		if err != nil {
			return workdir.Selection{}, err
		}
		p.sync.Withheld = withheld
		p.chosen, err = p.sync.Select(ctx, &o.Consent)
		p.chosen.Undecided = p.chosen.Undecided && !pastQuestions
		return p.chosen, err
	})
	if err != nil {
		return p, err
	}
	p.outcome = p.sync.Outcome(r.Catalog)
	p.Published = &Published{Result: r, Was: live, Plan: p.sync.Plan, Changes: live.ChangesTo(p.outcome.Versions, p.sync.Plan.Renamed...)}
	p.Receipt.Number = live.Record.Number
	p.Removals, p.Problems = p.sync.Losses(r.Sheets.Held, p.outcome)
	p.Problems = slices.Concat(p.Problems, r.Problems, compress.Withheld(withheld), compress.Renewal(live.Catalog, r.Catalog))
	return p, nil
}

// planWhatCanGo leaves out the changes that need an encoder which this machine lacks. If that
// leaves nothing to publish, or is not enough, it returns the whole plan with its error.
func (o *PublishOptions) planWhatCanGo(ctx context.Context, t *target.Target, folder *workdir.Folder) (planned, error) {
	whole, err := o.plan(ctx, t, folder, false, nil)
	if err != nil || o.Shard.Count > 0 {
		return whole, err
	}
	withheld := whole.sync.ChangesBehind(whole.Winners.AwaitEncoder, whole.Catalog, whole.chosen.Files)
	if len(withheld) == 0 {
		return whole, nil
	}
	rest, err := o.plan(ctx, t, folder, false, withheld)
	if err != nil {
		return rest, err
	}
	if rest.Changes.Len() == 0 || len(rest.Winners.AwaitEncoder) > 0 {
		return whole, nil
	}
	return rest, nil
}

// try makes a plan, and carries it out if nobody has to be asked.
func (o *PublishOptions) try(ctx context.Context, t *target.Target, folder *workdir.Folder) (*Published, error) {
	plan, err := o.planWhatCanGo(ctx, t, folder)
	if err != nil {
		return nil, err
	}
	p, sync, outcome := plan.Published, plan.sync, plan.outcome
	r, live := p.Result, p.Was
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
