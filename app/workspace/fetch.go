package workspace

import (
	"context"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
)

// Fetch brings files into the project from a release, or given 0 from the live one.
// Without paths it brings every file that is behind. What they replace goes to the
// trash. On an error the step still undoes what was done before it.
func (w *Workspace) Fetch(ctx context.Context, release int, paths ...string) (fetched history.Fetched, step *Step, err error) {
	step, err = w.change(func(t *tree) (string, error) {
		fetched, err = w.fetch(ctx, t, history.FetchOptions{Remote: w.remote(), Names: paths, Number: release})
		return "fetching " + size.Plural(len(fetched.Files), "file"), err
	})
	return fetched, step, err
}

func (w *Workspace) fetch(ctx context.Context, t *tree, o history.FetchOptions) (history.Fetched, error) {
	done, err := history.Fetch(ctx, w.dir, o)
	if done == nil {
		return history.Fetched{}, err
	}
	// A redo fetches these files, and none that has fallen behind since.
	o.Names = nil
	for _, f := range done.Files {
		o.Names = append(o.Names, f.Path)
	}
	if len(done.Files) > 0 {
		t.onUndo(done.Undo, func(t *tree) error {
			_, err := w.fetch(w.ctx, t, o)
			return err
		})
	}
	return *done, err
}
