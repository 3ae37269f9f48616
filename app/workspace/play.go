package workspace

import (
	"context"
	"path/filepath"

	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/preview/serve"
)

// Play waits for the art to be encoded, and returns the address on loopback of
// a mock match on it. The match follows later builds until the project is closed.
func (w *Workspace) Play(ctx context.Context) (string, error) {
	w.update(func(s *State) {
		if !s.playing || s.Paused {
			s.playing, s.Paused = true, false
			w.restart(s)
		}
	})
	s, err := w.Settle(ctx)
	if err != nil {
		return "", err
	} else if s.Blocked() || s.Result.Release == nil {
		return "", problem.Problem{Severity: problem.Note, Text: "There is no release to play while the art has errors.", Fix: "Problems lists them."}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err = w.ctx.Err(); err == nil && w.server == nil {
		w.server, err = serve.Start(s.Result.Release, serve.Options{Title: filepath.Base(w.dir), Devices: pipeline.Devices(s.Project.Settings)})
	}
	if err != nil {
		return "", err
	}
	return w.server.PlayURL(), nil
}
