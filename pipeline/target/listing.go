package target

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
)

// Listing is what a bucket held at one moment.
type Listing struct {
	// Objects is by key in NFC. R2 stores a key in NFC but lists it as it was last spelt.
	Objects map[string]bucket.Object
	folded  func() map[string]bucket.Object
}

func (t *Target) list(ctx context.Context, prefix string) (Listing, error) {
	objects, err := t.Bucket.List(ctx, prefix)
	l := Listing{Objects: make(map[string]bucket.Object, len(objects))}
	for _, o := range objects {
		if key := norm.NFC.String(o.Key); l.Objects[key].Key != key {
			l.Objects[key] = o
		}
	}
	l.folded = sync.OnceValue(func() map[string]bucket.Object {
		folded := make(map[string]bucket.Object, len(objects))
		for _, o := range objects {
			folded[format.Fold(o.Key)] = o
		}
		return folded
	})
	return l, err
}

// Find returns the object that may be at a path. A disk that ignores capitals lists
// a folder under its first spelling, so another spelling counts.
func (l Listing) Find(path string) (bucket.Object, bool) {
	o, ok := l.Objects[path]
	if !ok {
		o, ok = l.folded()[format.Fold(path)]
	}
	return o, ok
}

// Holds compares by checksum, or by size where the store has none to give.
func (l Listing) Holds(path string, f digest.File) bool {
	o, ok := l.Find(path)
	_, exact := l.Objects[path]
	return ok && (exact || o.AnyCase) && o.Bytes == f.Bytes && (o.MD5 == "" || o.MD5 == f.MD5)
}

// Records returns the paths in one of our folders that are named like our JSON files.
func (l Listing) Records(dir string) (paths []string) {
	for path := range l.Objects {
		if name, ok := strings.CutPrefix(path, dir); ok && recordName.MatchString(name) {
			paths = append(paths, path)
		}
	}
	return paths
}

// ShareStem is the path of a shard's record before its hash.
const ShareStem = format.ShardsDir + "share"

// Shares returns the paths of the records that shards have left.
func (l Listing) Shares() []string {
	return slices.DeleteFunc(l.Records(format.ShardsDir), func(path string) bool { return !strings.HasPrefix(path, ShareStem+".") })
}

// Sound reports whether the target holds a file. It reads one that the listing
// calls different, since not every store's checksum is an MD5, and refuses one
// that fits its name: a player may be relying on those bytes.
func (t *Target) Sound(ctx context.Context, l Listing, path string, f digest.File) (bool, error) {
	if _, there := l.Find(path); !there || l.Holds(path, f) {
		return there, nil
	}
	data, _, err := t.Bucket.Get(ctx, path)
	switch {
	case errors.Is(err, bucket.ErrNotFound):
		return false, nil
	case err != nil || digest.Of(data) == f.Hash:
		return err == nil, err
	case format.MatchesName(path, data):
		return false, problem.Refusal(path, "The target has another file whose hash starts with the same ten digits.",
			"Change one pixel, or rename the file.")
	}
	return false, nil
}

// FoldedSet holds some paths in the one spelling that every disk agrees on.
func FoldedSet(paths iter.Seq[string]) map[string]bool {
	set := map[string]bool{}
	for path := range paths {
		set[format.Fold(path)] = true
	}
	return set
}

// Each calls do for every item, with as many in flight as a bucket is good for.
func Each[T any](ctx context.Context, items []T, do func(ctx context.Context, i int, item T) error) error {
	workers, inner := errgroup.WithContext(ctx)
	workers.SetLimit(bucket.Parallel)
	for i, item := range items {
		if inner.Err() != nil {
			break
		}
		workers.Go(func() error { return do(inner, i, item) })
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
