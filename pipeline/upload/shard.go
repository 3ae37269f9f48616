package upload

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/target"
)

// Share uploads one machine's part of a library, and then a record of its new
// pictures for a later publish to find. What is live does not change.
func Share(ctx context.Context, live *target.Live, winners *compress.Winners, shard compress.Shard, dryRun bool) (Receipt, error) {
	store := live.Target.Store
	files := map[string]target.File{}
	add := func(path string, f digest.File) {
		if live.Listing.Holds(path, f) || store.Has(f) {
			files[path] = target.File{Path: path, File: f, Open: func(context.Context) ([]byte, error) { return store.Get(f) }}
		}
	}
	for source, a := range winners.Catalog.Assets() {
		if path, v := a.File(); v != nil && shard.Has(source) {
			add(path, v.File)
		}
	}
	share := lock.Empty()
	for key, p := range winners.Catalog.MarkPublished(true).Pictures() {
		if !shard.Has(key) || !p.Encoded() {
			continue
		}
		for path, f := range p.Files(key) {
			add(path, f)
		}
		if !reflect.DeepEqual(p, live.Catalog[p.Group].Pictures[key]) {
			share.Catalog.Edit(p.Group).Pictures[key] = p
		}
	}
	waves := [][]target.File{slices.Collect(maps.Values(files))}
	if len(share.Catalog) > 0 {
		waves = append(waves, []target.File{target.HashedJSON(target.ShareStem, share.Encode())})
	}
	t, err := newTransfer(ctx, live, waves, opens(ctx), dryRun)
	if err != nil {
		return Receipt{}, err
	}
	t.Number = live.Record.Number
	// The notice stays, since the share does not name single sprites and media.
	err = t.send(ctx)
	return t.Receipt, err
}
