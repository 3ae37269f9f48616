package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/upload"
)

// PromoteOptions says what to promote.
type PromoteOptions struct {
	From, To target.Remote
	// Number is the release of From, or 0 for its live one.
	Number  int
	Message string
	// DryRun makes every check and writes nothing.
	DryRun   bool
	Progress progress.Func
}

// Promoted is what a promotion did, or in a dry run would do.
type Promoted struct {
	upload.Receipt
	From, To target.Address
	// Source is the release's number on From.
	Source  int
	Changes merge.Changes
	// Checked counts the files that were then looked for at the public URL.
	Checked int
}

// Promote makes a release of one target live on another, whole, in place of whatever
// is live there. It needs no art, and the project does not change.
func Promote(ctx context.Context, dir string, o PromoteOptions) (*Promoted, error) {
	if err := upload.CheckMessage(o.Message); err != nil {
		return nil, err
	}
	from, err := target.Connect(dir, o.From, nil)
	if err != nil {
		return nil, err
	}
	to, err := target.Connect(dir, o.To, o.Progress)
	if err != nil {
		return nil, err
	}
	if from.Address == to.Address {
		return nil, problem.Refusal("", "The two targets are the same.", "To go back to an earlier release there, roll back.").Offering(problem.RollBack)
	}
	snapshot, release, err := readRelease(ctx, from, o.Number)
	if err != nil {
		return nil, err
	}
	live, err := to.Read(ctx)
	if err != nil {
		return nil, err
	}
	p := &Promoted{From: from.Address, To: to.Address, Source: release.Record.Number, Changes: live.ChangesTo(release.Versions())}
	p.Receipt, err = upload.Copy(ctx, live, snapshot, release, upload.Options{
		DryRun: o.DryRun, Past: merge.Promoted(live.Sources(), release.Sources()),
		Message: cmp.Or(o.Message, release.Record.Message, fmt.Sprintf("Promoted from release %d", p.Source)),
	})
	if errors.Is(err, upload.ErrOvertaken) {
		return nil, problem.Refusal("", "Someone published during the promotion, so it was not made.", "Look again first.").Offering(problem.ShowHistory)
	}
	if err != nil || o.DryRun {
		return p, err
	}
	checked, findings := to.CheckServed(ctx, p.Uploaded)
	p.Checked = checked
	p.Problems = append(p.Problems, findings...)
	return p, nil
}

// readRelease returns a target's release with a number, or for 0 its live one.
func readRelease(ctx context.Context, t *target.Target, number int) (target.Snapshot, target.Release, error) {
	if number == 0 {
		live, err := t.Read(ctx)
		if err != nil {
			return target.Snapshot{}, target.Release{}, err
		}
		if live.Path != "" {
			return live.Snapshot, live.Release, nil
		}
	}
	s, all, err := readAll(ctx, t, "")
	if err != nil {
		return s, target.Release{}, err
	}
	r, err := numbered(all, number)
	if err != nil {
		return s, target.Release{}, err
	}
	release, err := t.ReadRelease(ctx, r.record)
	return s, release, err
}
