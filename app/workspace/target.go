package workspace

import (
	"context"
	"slices"

	"spritekiln/app/keys"
	"spritekiln/pipeline"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/upload"
)

// History is what the target said when it was last asked.
type History struct {
	// Releases is newest first.
	Releases []upload.Past
	// Keys says where a bucket's keys are kept.
	Keys keys.Place
	Err  error

	// live is read only after a rollback, when the lock no longer tells what is live.
	live *upload.Live
}

func (h *History) restored() *upload.Live {
	if h == nil {
		return nil
	}
	return h.live
}

// RolledBack returns the live release's number if a later one was undone, or 0.
func (h *History) RolledBack() int {
	if h != nil {
		if i := slices.IndexFunc(h.Releases, func(r upload.Past) bool { return r.Live }); i > 0 {
			return h.Releases[i].Number
		}
	}
	return 0
}

// blank reports whether the target is known to have no release.
func (h *History) blank() bool { return h != nil && h.Err == nil && len(h.Releases) == 0 }

// IsLive reports whether a release is the live one, as far as is known.
func (h *History) IsLive(number int) bool {
	return h != nil && (h.Err != nil || slices.ContainsFunc(h.Releases, func(r upload.Past) bool { return r.Live && r.Number == number }))
}

func (w *Workspace) remote() pipeline.Remote { return pipeline.Remote{Keys: w.keys.Keys} }

// ReadHistory asks the target for its releases, and puts the answer in the state.
func (w *Workspace) ReadHistory(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.mu.Lock()
	w.cancelAsk() // An early answer must not replace a later one.
	w.cancelAsk = cancel
	w.mu.Unlock()
	p, err := project.Open(w.dir)
	if err != nil {
		return // The build reports it.
	}
	h, remote := &History{}, w.remote()
	if a, err := pipeline.AddressOf(p); err == nil && !a.IsFolder() {
		_, h.Keys = w.keys.Find(a)
	}
	remote.Target = &p.Settings.Target
	h.Releases, h.Err = pipeline.History(ctx, w.dir, remote)
	if h.RolledBack() > 0 && h.Err == nil {
		h.live, h.Err = pipeline.ReadLive(ctx, w.dir, remote)
	}
	w.update(func(s *State) {
		if ctx.Err() != nil || s.Project.Settings.Target != p.Settings.Target {
			return
		}
		if h.RolledBack() != s.History.RolledBack() && !s.Publishing() {
			w.nextRound(s) // What is pending has changed.
		}
		s.History = h
	})
}

// TestConnection tries a target that may not have been saved. Without keys, it
// uses those that are kept.
func (w *Workspace) TestConnection(ctx context.Context, t project.Target, typed target.Keys) error {
	remote := w.remote()
	if remote.Target = &t; typed != (target.Keys{}) {
		remote.Keys = func(target.Address) (target.Keys, error) { return typed, nil }
	}
	return pipeline.TestConnection(ctx, w.dir, remote)
}

// SetTarget writes a target to the settings. Any keys go to the keyring, and
// place says whether it took them.
func (w *Workspace) SetTarget(t project.Target, typed target.Keys) (step *Step, place keys.Place, err error) {
	address, err := target.ParseAddress(t.To, t.Endpoint, t.Region)
	if err == nil && !address.IsFolder() && typed != (target.Keys{}) {
		place, err = w.keys.Save(address, typed)
	}
	if err != nil {
		return nil, place, err
	}
	set := func(key, value string) project.Change {
		if value == "" {
			return project.Set("target."+key, nil)
		}
		return project.Set("target."+key, value)
	}
	w.forgetHistory()
	step, err = w.Edit(set("to", t.To), set("endpoint", t.Endpoint), set("region", t.Region),
		set("public_url", t.PublicURL), set("game_origin", t.GameOrigin))
	return step, place, err
}

// ForgetKeys removes the target's keys from this computer.
func (w *Workspace) ForgetKeys() error {
	address, err := pipeline.AddressOf(w.State().Project)
	if err != nil {
		return err
	}
	defer w.forgetHistory()
	return w.keys.Forget(address)
}

func (w *Workspace) forgetHistory() {
	w.update(func(s *State) {
		w.cancelAsk()
		s.History = nil
	})
}

// Verify compares the art here, the target and the public URL.
func (w *Workspace) Verify(ctx context.Context, o pipeline.VerifyOptions) (*pipeline.Verified, error) {
	o.Remote = w.remote()
	return pipeline.Verify(ctx, w.dir, o)
}

// Rollback makes a kept release live.
func (w *Workspace) Rollback(ctx context.Context, number int) error {
	defer w.ReadHistory(ctx)
	_, err := pipeline.Rollback(ctx, w.dir, w.remote(), number)
	return err
}

// PlanPrune lists the target's files that no kept release needs.
func (w *Workspace) PlanPrune(ctx context.Context, keep upload.Retention) (*upload.Prune, error) {
	return pipeline.PlanPrune(ctx, w.dir, w.remote(), keep)
}

// Prune deletes what a plan lists, and returns how many files.
func (w *Workspace) Prune(ctx context.Context, plan *upload.Prune) (int, error) {
	defer w.ReadHistory(ctx)
	return plan.Run(ctx)
}
