package workspace

import (
	"context"

	"spritekiln/budget/size"
)

// Remove moves files to the trash, and marks those in the lock to leave the
// release at the next publish.
func (w *Workspace) Remove(ctx context.Context, items []Item) (*Step, error) {
	return w.change(func(t *tree) (string, error) {
		name := "removing " + size.Plural(len(items), "file")
		for _, item := range items {
			if item.Disk == "" {
				continue
			}
			if err := t.discard(t.relative(item.Disk)); err != nil {
				return name, err
			}
		}
		return name, ctx.Err()
	})
}
