package workspace

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"spritekiln/app/keys"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// History is what the target said when it was last asked.
type History struct {
	// Releases is newest first.
	Releases []history.ReleaseInfo
	// Keys says where a bucket's keys are kept.
	Keys keys.Place
	Err  error

	// live is nil if it could not be read.
	live   *target.Live
	stamps stamps
}

// stamps change with any publish from this folder, and any to a target that is a folder.
type stamps struct{ lock, manifest stamp }

func (w *Workspace) stamps(address target.Address) stamps {
	of := func(file string) stamp {
		info, err := os.Stat(file)
		if err != nil {
			return stamp{}
		}
		return stamp{info.Size(), info.ModTime().UnixNano()}
	}
	all := stamps{lock: of(w.Path(lock.File))}
	if address.IsFolder() {
		all.manifest = of(filepath.Join(address.Folder, format.ManifestPath))
	}
	return all
}

// RolledBack returns the live release's number if a later one was undone, or 0.
func (h *History) RolledBack() int {
	if h != nil {
		if i := slices.IndexFunc(h.Releases, func(r history.ReleaseInfo) bool { return r.Live }); i > 0 {
			return h.Releases[i].Number
		}
	}
	return 0
}

// IsLive reports whether a release is the live one, as far as is known.
func (h *History) IsLive(number int) bool {
	return h != nil && (h.Err != nil || slices.ContainsFunc(h.Releases, func(r history.ReleaseInfo) bool { return r.Live && r.Number == number }))
}

// ReadHistory asks the target for its releases, and puts the answer in the state. The
// outlook follows.
func (w *Workspace) ReadHistory(ctx context.Context) {
	changed := w.readHistory(ctx)
	w.update(func(s *State) {
		if changed && !s.Publishing() {
			w.nextRound(s)
		}
	})
}

// readHistory reports whether it has found another live release than was known.
func (w *Workspace) readHistory(ctx context.Context) (changed bool) {
	asked := w.State()
	address, err := asked.Address()
	h := &History{Err: err, stamps: w.stamps(address)}
	w.mu.Lock()
	w.asks++
	ask := w.asks
	w.mu.Unlock()
	remote := w.remoteOf(asked.Target())
	if h.Err == nil {
		h.Releases, h.Err = history.List(ctx, w.dir, remote)
	}
	if !address.IsFolder() {
		_, h.Keys = w.keys.Find(address)
	}
	if h.Err == nil {
		// A publish reports a live release that cannot be read, and a rollback mends it.
		h.live = readLive(ctx, w.dir, remote)
	}
	w.show(ctx, func(s *State) {
		// An early answer must not replace a later one.
		if ask > w.answered && s.Target() == asked.Target() {
			changed = s.History.livePath() != h.livePath()
			w.answered = ask
			s.History = h
		}
	})
	return changed
}

func readLive(ctx context.Context, dir string, remote target.Remote) *target.Live {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return nil
	}
	live, err := t.Read(ctx)
	if err != nil {
		return nil
	}
	return live
}

// livePath tells live releases apart. It is empty while none is known.
func (h *History) livePath() string {
	if h == nil || h.live == nil {
		return ""
	}
	return "/" + h.live.Path
}

// forgetHistory also drops the answers that are on their way.
func (w *Workspace) forgetHistory(s *State) {
	w.answered = w.asks
	s.History = nil
}

// Releases lists those that the chosen target keeps, newest first.
func (w *Workspace) Releases(ctx context.Context) ([]history.ReleaseInfo, error) {
	return history.List(ctx, w.dir, w.remote())
}

// Verify compares the art here, the target and the public URL.
func (w *Workspace) Verify(ctx context.Context, o history.VerifyOptions) (*history.Verified, error) {
	o.Remote = w.remote()
	return history.Verify(ctx, w.dir, o)
}

// Rollback makes a kept release live.
func (w *Workspace) Rollback(ctx context.Context, number int) error {
	defer w.ReadHistory(ctx)
	_, err := history.Rollback(ctx, w.dir, w.remote(), number)
	return err
}

// SetPinned keeps a release from every prune, or no longer does.
func (w *Workspace) SetPinned(ctx context.Context, number int, pinned bool) error {
	defer w.ReadHistory(ctx)
	change := history.Unpin
	if pinned {
		change = history.Pin
	}
	_, err := change(ctx, w.dir, w.remote(), number)
	return err
}

// PlanPrune lists the target's files that no kept release needs.
func (w *Workspace) PlanPrune(ctx context.Context, keep history.Retention) (*history.Prune, error) {
	return history.PlanPrune(ctx, w.dir, w.remote(), keep)
}

// Prune deletes what a plan lists, and returns how many files.
func (w *Workspace) Prune(ctx context.Context, plan *history.Prune) (int, error) {
	defer w.ReadHistory(ctx)
	return plan.Run(ctx)
}

// Promotion is a release of one target that could be made live on another.
type Promotion struct {
	// Promoted is what the dry run found.
	*history.Promoted
	options history.PromoteOptions
}

// PlanPromotion finds what it would change to make the chosen target's live release
// live on a named one, or given "" on the default one.
func (w *Workspace) PlanPromotion(ctx context.Context, to string) (Promotion, error) {
	t, ok := w.State().Project.Settings.TargetNamed(to)
	if !ok {
		return Promotion{}, problem.Refusal(project.SettingsFile, "There is no target called "+to+".", "Choose another.")
	}
	o := history.PromoteOptions{From: w.remote(), To: w.remoteOf(t), DryRun: true}
	planned, err := history.Promote(ctx, w.dir, o)
	return Promotion{planned, o}, err
}

// Promote carries out a plan, with the very release that it was made for. It refuses if
// the plan would now change other files.
func (w *Workspace) Promote(ctx context.Context, plan Promotion) (*history.Promoted, error) {
	o := plan.options
	o.Number = plan.Source
	again, err := history.Promote(ctx, w.dir, o)
	if err != nil {
		return nil, err
	}
	if again.Number != plan.Number || !reflect.DeepEqual(again.Changes, plan.Changes) {
		return nil, problem.Refusal("", "Someone has published there since you looked, so nothing was promoted.", "Look again first.")
	}
	o.DryRun = false
	return history.Promote(ctx, w.dir, o)
}
