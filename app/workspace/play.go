package workspace

import (
	"context"
	"errors"
	"path/filepath"

	"spritekiln/budget/advice"
	"spritekiln/pipeline/problem"
	"spritekiln/preview/serve"
)

// Serve waits for the art to be encoded, and serves its release on loopback. The server
// follows later builds until the project is closed, and a second call returns the same
// one. If the art has errors, the error is the problem.List.
func (w *Workspace) Serve(ctx context.Context, o serve.Options) (*serve.Server, error) {
	w.update(func(s *State) {
		if !s.playing || s.Paused {
			s.playing = true
			s.Paused = false
			w.restart(s)
		}
	})
	s, err := w.Settle(ctx)
	switch {
	case err != nil:
		return nil, err
	case s.Blocked():
		return nil, s.found
	case s.Result.Release == nil:
		return nil, problem.Refusal("", "Compressing was paused, so there is no release to serve.", "Try again.")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	err = w.ctx.Err()
	if err == nil && w.server == nil {
		o.Title = filepath.Base(w.dir)
		o.Dir = w.dir
		o.Devices = advice.Devices(s.Project.Settings)
		w.server, err = serve.Start(s.Result.Release, o)
	}
	return w.server, err
}

// Play serves the release, and returns the address of a mock match on it.
func (w *Workspace) Play(ctx context.Context) (string, error) {
	server, err := w.Serve(ctx, serve.Options{})
	if _, badArt := errors.AsType[problem.List](err); badArt {
		err = problem.Problem{Severity: problem.Note, Text: "There is no release to play while the art has errors.", Fix: "Problems lists them."}
	}
	if err != nil {
		return "", err
	}
	return server.PlayURL(), nil
}
