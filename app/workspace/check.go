package workspace

import (
	"context"
	"time"

	"spritekiln/app/check"
	"spritekiln/pipeline/problem"
)

// KeepChecking checks each build from now on, as kiln check does, and adds what that finds
// to the problems. None of it stops a publish, and no build waits for it.
func (w *Workspace) KeepChecking() {
	w.update(func(s *State) {
		w.cancelCheck = func() {}
		w.recheck(s)
	})
}

// recheck drops the check of an earlier result, whose findings stand until there are new ones.
func (w *Workspace) recheck(s *State) {
	r := s.Result
	if w.cancelCheck == nil || r == nil || w.ctx.Err() != nil {
		return
	}
	w.cancelCheck()
	ctx, cancel := context.WithCancel(w.ctx)
	w.cancelCheck = cancel
	s.Checking = true
	w.workers.Go(func() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(drawDelay):
		}
		report, err := check.Run(ctx, r, nil)
		if err != nil {
			report = &check.Report{Problems: problem.From(err).AsWarnings()}
		}
		w.show(ctx, func(s *State) {
			s.Check = report
			s.Checking = false
			s.setProblems(s.found, s.Reported)
		})
	})
}

// suspendCheck leaves the cores to a pack. The check starts again on its result or, if it fails, on the last.
func (w *Workspace) suspendCheck() {
	if w.cancelCheck != nil {
		w.cancelCheck()
	}
}
