package workspace

import (
	"context"

	"spritekiln/pipeline"
)

// Export writes the art as it is on disk now into a game's folder. It packs only what the
// background build has not.
func (w *Workspace) Export(ctx context.Context, o pipeline.ExportOptions) (pipeline.Exported, error) {
	if o.Remote.Target == nil {
		o.Remote = w.remote()
	}
	w.mu.Lock()
	o.Previous = w.previous
	w.mu.Unlock()
	return pipeline.Export(ctx, w.dir, o)
}
