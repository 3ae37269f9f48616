package workspace

import (
	"context"
	"path"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/problem"
)

// Remove moves files to the trash with all that belongs to them, and marks those in the
// lock to leave the release at the next publish.
func (w *Workspace) Remove(ctx context.Context, items []Item) (*Step, error) {
	var paths []string
	for _, item := range items {
		paths = append(paths, item.Path)
	}
	removed, err := w.Delete(ctx, "", paths...)
	return removed.Step, err
}

// Delete is Remove for files and folders. what, if given, names them all in the step.
func (w *Workspace) Delete(ctx context.Context, what string, paths ...string) (Moved, error) {
	return w.keepHouse(ctx, func(art *move.Art) (*move.Plan, error) { return art.Delete(paths...) }, func(plan *move.Plan) deed {
		switch {
		case what != "":
		case len(paths) == 1 && len(plan.Sources) <= 1:
			what = path.Base(paths[0])
		case len(paths) == 1:
			what = path.Base(paths[0]) + " (" + size.Plural(len(plan.Sources), "file") + ")"
		default:
			what = size.Plural(len(plan.Sources), "file")
		}
		return deed{"removing", "Removed", what}
	})
}

// noteAbsent has an undo say which removed files cannot return: those that were never in
// this folder, once a publish has taken them out.
func (t *tree) noteAbsent(paths []string) {
	t.note(func(t *tree) error {
		t.note(func(t *tree) error {
			t.noteAbsent(paths)
			return nil
		})
		locked, err := lock.Read(t.dir)
		lost := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			_, kept := locked.Catalog.Source(path)
			return kept
		})
		if err != nil || len(lost) == 0 {
			return err
		}
		return problem.Problem{
			Severity: problem.Warning, Action: problem.ShowHistory,
			Text: "It is too late for what has left the release and was not on this computer: " + problem.FirstFew(lost) + ".",
			Fix:  "Roll back to a release that has it.",
		}
	})
}
