package workspace

import (
	"cmp"
	"context"
	"path/filepath"

	"spritekiln/budget/advice"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/problem"
	"spritekiln/preview/serve"
)

// Serve waits for the art to be encoded, and serves its release on loopback. The server
// follows later builds until the project is closed, and a second call returns the same
// one. While the art has errors, the server has only those to tell of.
func (w *Workspace) Serve(ctx context.Context, o serve.Options) (*serve.Server, error) {
	s, err := w.awaitRelease(ctx)
	if err != nil {
		return nil, err
	}
	return w.serve(s, o)
}

// awaitRelease returns a state that has a release, or else errors.
func (w *Workspace) awaitRelease(ctx context.Context) (State, error) {
	w.update(func(s *State) {
		if !s.playing || s.Paused {
			s.playing = true
			s.Paused = false
			w.restart(s)
		}
	})
	s, err := w.Settle(ctx)
	if err == nil && !s.Blocked() && s.Release() == nil {
		err = problem.Refusal("", "Compressing was paused, so there is no release to serve.", "Try again.")
	}
	return s, err
}

func (w *Workspace) serve(s State, o serve.Options) (*serve.Server, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.ctx.Err()
	if err != nil || w.server != nil {
		return w.server, err
	}
	o.Title = filepath.Base(w.dir)
	o.Dir = w.dir
	o.Devices = advice.Devices(s.Project.Settings)
	// Another build may have ended since s, with no server to tell.
	w.server, err = serve.Start(cmp.Or(w.state.Release(), s.Release()), o)
	if err == nil {
		w.server.SetProblems(w.state.found)
	}
	return w.server, err
}

// Release returns the latest build's release, or nil if it made none.
func (s State) Release() *fingerprint.Release {
	if s.Result == nil {
		return nil
	}
	return s.Result.Release
}

// Play serves the release, and returns the address of a mock match on it.
func (w *Workspace) Play(ctx context.Context) (string, error) {
	s, err := w.awaitRelease(ctx)
	if err != nil {
		return "", err
	}
	if s.Blocked() {
		return "", problem.Problem{Severity: problem.Note, Text: "There is no release to play while the art has errors.", Fix: "Problems lists them."}
	}
	server, err := w.serve(s, serve.Options{})
	if err != nil {
		return "", err
	}
	return server.PlayURL(), nil
}
