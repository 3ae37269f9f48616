package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// Publication is the latest publish since the project was opened.
type Publication struct {
	Running bool
	// Stage is the one under way, or at which it ended.
	Stage  progress.Stage
	Stages map[progress.Stage]Progress

	// Outcome is nil unless it ran to its end, which may have been a refusal.
	Outcome *pipeline.Published
	// Request is what the outcome's questions and removals are answered on.
	Request Request
	// Problems holds its failure, or the outcome's problems.
	Problems  problem.List
	Cancelled bool
	Took      time.Duration
}

// Live reports whether it ended with its release live.
func (p *Publication) Live() bool { return p != nil && p.Outcome != nil && p.Outcome.Live }

// Asks reports whether it stopped for a question, or for a yes to a removal.
func (p *Publication) Asks() bool {
	return p != nil && p.Outcome != nil && len(p.Outcome.Plan.Questions)+len(p.Outcome.Removals) > 0
}

// Publishing reports whether a publish is under way.
func (s State) Publishing() bool { return s.Publication != nil && s.Publication.Running }

// Publish runs the four stages, and returns how they ended, which the state
// tells too. It returns nil if another publish is under way.
func (w *Workspace) Publish(ctx context.Context, request Request) *Publication {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !w.beginPublish(cancel) {
		return nil
	}
	began := time.Now()
	outcome, err := w.publish(ctx, request)
	end := *w.State().Publication
	end.Running = false
	end.Outcome = outcome
	end.Took = time.Since(began)
	end.Cancelled = errors.Is(err, context.Canceled)
	switch {
	case err == nil:
		end.Problems = problemsOf(outcome)
		end.Request = request.after(outcome)
		w.readHistory(ctx)
	case !end.Cancelled:
		end.Problems = problem.From(err)
	}
	w.update(func(s *State) {
		s.Publication = &end
		if end.Live() {
			s.Outlook = nil
		}
		w.restart(s)
		s.setProblems(s.found, slices.Concat(s.Reported, end.Problems))
	})
	return &end
}

// problemsOf leaves out the refusal that only asks for a yes to removals that were
// meant, since nothing is wrong.
func problemsOf(p *pipeline.Published) problem.List {
	meant := len(p.Removals) > 0 && !slices.ContainsFunc(p.Removals, func(l workdir.Loss) bool { return !l.Marked })
	return slices.DeleteFunc(slices.Clone(p.Problems), func(f problem.Problem) bool { return meant && f.Action == problem.AllowRemovals })
}

func (w *Workspace) publish(ctx context.Context, request Request) (*pipeline.Published, error) {
	// The settings may have been saved a moment ago, with another target.
	p, err := project.Open(w.dir)
	if err != nil {
		return nil, err
	}
	name := w.State().TargetName
	t, ok := p.Settings.TargetNamed(name)
	if !ok {
		return nil, problem.Refusal(project.SettingsFile, "There is no longer a target called "+name+".", "Choose another.")
	}
	w.update(func(s *State) { w.retarget(s, s.reread(p), name) })
	var timer clock
	o := request.options()
	o.Remote = w.remoteOf(t)
	o.Progress = func(e progress.Event) {
		w.update(func(s *State) {
			p := *s.Publication
			p.Stage = e.Stage
			p.Stages = maps.Clone(p.Stages)
			p.Stages[e.Stage] = timer.read(e, time.Now())
			// An upload asks the store some questions before it counts its files.
			if e.Stage == progress.Fingerprint && e.Done == e.Total {
				p.Stage = progress.Upload
			}
			s.Publication = &p
		})
	}
	return pipeline.Publish(ctx, w.dir, o)
}

func (w *Workspace) beginPublish(cancel context.CancelFunc) (begun bool) {
	w.update(func(s *State) {
		if s.Publishing() {
			return
		}
		begun = true
		s.dismissPublication()
		s.Publication = &Publication{Running: true, Stage: progress.Pack, Stages: map[progress.Stage]Progress{}}
		// The background build gives way, so that no picture is encoded twice.
		w.restart(s)
		w.cancelRound()
		w.cancelPublish = cancel
	})
	return begun
}

// dismissPublication forgets the latest publish and its problems.
func (s *State) dismissPublication() {
	if s.Publication != nil {
		s.dismiss(s.Publication.Problems)
	}
	s.Publication = nil
}

// CancelPublish stops the publish under way. Players keep a whole release.
func (w *Workspace) CancelPublish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cancelPublish()
}
