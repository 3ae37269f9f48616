package workspace

import (
	"context"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/workdir"
)

// Remove moves files to the trash, and marks those in the lock to leave the
// release at the next publish.
func (w *Workspace) Remove(ctx context.Context, items []Item) (*Step, error) {
	return w.change(func(t *tree) (string, error) {
		return "removing " + size.Plural(len(items), "file"), w.remove(ctx, t, items)
	})
}

func (w *Workspace) remove(ctx context.Context, t *tree, items []Item) error {
	var paths, absent []string
	for _, item := range items {
		paths = append(paths, item.Path)
		if item.Disk == "" {
			absent = append(absent, item.Path)
		} else if err := t.discard(t.relative(item.Disk)); err != nil {
			return err
		}
	}
	return w.markRemoved(ctx, t, paths, absent)
}

// markRemoved marks those of the paths that are in the lock. absent are the ones that
// this folder never held.
func (w *Workspace) markRemoved(ctx context.Context, t *tree, paths, absent []string) error {
	locked, err := lock.Read(w.dir)
	if err != nil {
		return err
	}
	marked := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, ok := locked.Catalog.Source(path)
		return !ok
	})
	if len(marked) == 0 {
		return nil
	}
	marked, err = workdir.Remove(ctx, w.dir, marked)
	if err != nil {
		return err
	}
	t.onUndo(
		func() error { return w.cancelRemovals(marked, absent) },
		func(t *tree) error { return w.markRemoved(w.ctx, t, marked, absent) })
	return nil
}

// cancelRemovals takes the marks back. After a publish, a file that returns from the
// trash is a new change, and one that was never in this folder cannot return.
func (w *Workspace) cancelRemovals(marked, absent []string) error {
	gone, err := workdir.CancelRemovals(w.ctx, w.dir, marked)
	lost := slices.DeleteFunc(gone, func(path string) bool { return !slices.Contains(absent, path) })
	if err != nil || len(lost) == 0 {
		return err
	}
	return problem.Problem{
		Severity: problem.Warning, Action: problem.ShowHistory,
		Text: "It is too late for what has left the release and was not on this computer: " + problem.FirstFew(lost) + ".",
		Fix:  "Roll back to a release that has it.",
	}
}
