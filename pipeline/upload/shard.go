package upload

import (
	"context"
	"errors"
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
)

// Share uploads one machine's part of a library, and then a record of its
// finished entries for a later publish to find. What is live does not change.
func Share(ctx context.Context, live *Live, finished lock.Entries, read func(digest.File) ([]byte, error), o Options) (Receipt, error) {
	files, news := map[string]file{}, lock.Entries{}
	for key, e := range finished {
		for path, f := range e.Outputs(key) {
			files[path] = file{path, f, func() ([]byte, error) { return read(f) }}
		}
		if e.Encoded() && !e.Same(live.Entries[key]) {
			e.Lineage = lock.Lineage{}
			news[key] = e.Revise(lock.Entry{})
		}
	}
	waves := [][]file{slices.Collect(maps.Values(files))}
	if len(news) > 0 {
		waves = append(waves, []file{hashedJSON(shardsDir+"share", news.Encode())})
	}
	t, err := live.newTransfer(ctx, waves, o.DryRun)
	if err != nil {
		return Receipt{}, err
	}
	t.Number = live.Number
	return t.run(ctx, nil)
}

// Finished returns the entries whose pictures may be in the target, best first:
// what shards have left since the live release, that release, and older shares.
func (l *Live) Finished(ctx context.Context) ([]lock.Entries, error) {
	paths := append(l.objects.records(shardsDir), l.path)
	slices.Sort(paths[:len(paths)-1])
	slices.SortStableFunc(paths, func(a, b string) int { return l.objects[b].Modified.Compare(l.objects[a].Modified) })
	all := make([]lock.Entries, len(paths))
	return all, each(ctx, paths, func(ctx context.Context, i int, path string) (err error) {
		if path == l.path {
			all[i] = l.Entries
		} else if all[i], err = l.target.entries(ctx, []string{path}); errors.Is(err, errDamaged) {
			return nil // Its pictures are encoded again.
		}
		return err
	})
}
