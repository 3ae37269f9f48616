package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// Publication is the latest publish of this sitting.
type Publication struct {
	Running bool
	// Stage is the one under way, or at which it ended.
	Stage  progress.Stage
	Stages map[progress.Stage]Progress

	// Outcome is nil unless it ran to its end, which may have been a refusal.
	Outcome *pipeline.Published
	// Problems holds its failure, or the outcome's problems.
	Problems  problem.List
	Cancelled bool
	Took      time.Duration
}

// Live reports whether it ended with its release live.
func (p *Publication) Live() bool { return p != nil && p.Outcome != nil && !p.Problems.Failed() }

// Publishing reports whether a publish is under way.
func (s State) Publishing() bool { return s.Publication != nil && s.Publication.Running }

// Removals returns the published files that have been marked to leave the
// release. It asks the lock, since the state may be a moment behind it, and adds
// those that a rollback brought back.
func (w *Workspace) Removals() ([]string, error) {
	locked, err := lock.Read(w.dir)
	removed := locked.Pending().Removed
	if s := w.State(); s.Result != nil && s.History.restored() != nil {
		removed = append(removed, s.Result.PendingOn(s.History.restored()).Removed...)
		slices.Sort(removed)
	}
	return slices.Compact(removed), err
}

// Publish runs the four stages, and returns how they ended, which the state
// tells too. It returns nil if another publish is under way.
func (w *Workspace) Publish(ctx context.Context, o pipeline.PublishOptions) *Publication {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !w.beginPublish(cancel) {
		return nil
	}
	var timer clock
	began := time.Now()
	o.Remote, o.Progress = w.remote(), func(e progress.Event) {
		w.update(func(s *State) {
			p := *s.Publication
			p.Stage, p.Stages = e.Stage, maps.Clone(p.Stages)
			p.Stages[e.Stage], s.Publication = timer.read(e, time.Now()), &p
		})
	}
	outcome, err := pipeline.Publish(ctx, w.dir, o)
	end := *w.State().Publication
	end.Running, end.Outcome, end.Took = false, outcome, time.Since(began)
	if end.Cancelled = errors.Is(err, context.Canceled); err == nil {
		end.Problems = outcome.Problems
	} else if !end.Cancelled {
		end.Problems = problem.From(err)
	}
	if end.Live() {
		w.ReadHistory(ctx)
	}
	w.update(func(s *State) {
		s.Publication = &end
		w.restart(s)
		s.setProblems(s.found, slices.Concat(s.Reported, end.Problems))
	})
	return &end
}

func (w *Workspace) beginPublish(cancel context.CancelFunc) (begun bool) {
	var earlier problem.List
	w.update(func(s *State) {
		if begun = !s.Publishing(); !begun {
			return
		} else if s.Publication != nil {
			earlier = s.Publication.Problems
		}
		s.Publication = &Publication{Running: true, Stage: progress.Pack, Stages: map[progress.Stage]Progress{}}
		// The background build gives way, so that no picture is encoded twice.
		w.restart(s)
		w.cancelRound()
		w.cancelPublish = cancel
	})
	w.Dismiss(earlier...)
	return begun
}

// CancelPublish stops the publish under way. Players keep a whole release.
func (w *Workspace) CancelPublish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cancelPublish()
}

// Pending returns what a publish would change, as far as the lock and the
// target's history tell.
func (s State) Pending() lock.Changes {
	if s.History.blank() {
		return s.everything
	}
	return s.pending
}
