package workspace

import (
	"context"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/problem"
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
	w.update(func(s *State) {
		settled := func(p problem.Problem) bool {
			return err == nil && p.Action == problem.Fetch && (len(paths) == 0 || slices.Contains(paths, p.Path))
		}
		s.setProblems(s.found, slices.DeleteFunc(slices.Clone(s.Reported), settled))
	})
	return fetched, step, err
}
