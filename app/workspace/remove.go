package workspace

import (
	"context"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
)

// Remove moves files to the trash, and marks those in the lock to leave the
// release at the next publish.
func (w *Workspace) Remove(ctx context.Context, items []Item) (*Step, error) {
	return w.change(func(t *tree) (string, error) {
		name := "removing " + size.Plural(len(items), "file")
		locked, err := lock.Read(w.dir)
		if err != nil {
			return name, err
		}
		var marked []string
		for _, item := range items {
			if _, ok := locked.Current(item.Path); ok {
				marked = append(marked, item.Path)
			}
			if item.Disk == "" {
				continue
			} else if err := t.discard(t.relative(item.Disk)); err != nil {
				return name, err
			}
		}
		if len(marked) == 0 {
			return name, nil
		}
		// A file that comes back from the trash is published again, whatever the lock says.
		needed := slices.ContainsFunc(items, func(item Item) bool { return item.Disk == "" })
		return name, t.rewrite(lock.File, needed, func() error {
			_, err := pipeline.Remove(ctx, w.dir, marked)
			return err
		})
	})
}
