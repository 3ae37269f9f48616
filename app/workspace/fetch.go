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
		done, err := history.Fetch(ctx, w.dir, history.FetchOptions{Remote: w.remote(), Names: paths, Number: release})
		if done != nil {
			fetched = *done
		}
		if len(fetched.Files) > 0 {
			t.onUndo(fetched.Undo)
		}
		return "fetching " + size.Plural(len(fetched.Files), "file"), err
	})
	return fetched, step, err
}
