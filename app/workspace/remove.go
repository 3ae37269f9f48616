package workspace

import (
	"context"
	"maps"
	"path"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/workdir"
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

// withdrawOnUndo has the undo of a step take the files that it added out of the release, if
// they have been published since. Without a mark, a file that leaves the folder stays live.
func (w *Workspace) withdrawOnUndo(t *tree, added []string) {
	if len(added) == 0 {
		return
	}
	locked, err := lock.Read(t.dir)
	if err != nil {
		return // The build reports it, and it cannot be told what was there before.
	}
	removed := map[string]string{}
	for _, path := range added {
		// A name that was in the release already is not this step's to take out.
		if _, known := locked.Catalog.Source(path); !known || locked.Removals[path].ID != "" {
			removed[path] = ""
		}
	}
	publishedSince := t.publishedSince()
	var withdraw edit
	withdraw = func(t *tree) error {
		published := publishedSince()
		t.note(func(t *tree) error {
			t.note(withdraw)
			if !published {
				return nil
			}
			return workdir.MarkMoved(w.ctx, t.dir, nil, slices.Collect(maps.Keys(removed)))
		})
		if !published {
			return nil
		}
		return workdir.MarkMoved(w.ctx, t.dir, removed, nil)
	}
	// It is taken back last, when the files have gone.
	t.edits = slices.Insert(t.edits, 0, withdraw)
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
