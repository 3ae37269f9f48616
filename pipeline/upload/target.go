// Package upload is the last stage: it puts a release in a bucket so that a
// player always gets a whole one, and looks after the releases that are there.
package upload

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// Cache keeps the target's records between runs. They are named by their
// content, so a copy is never stale.
type Cache interface {
	Load(key digest.Recipe, record any) bool
	Save(key digest.Recipe, record any) error
}

// Target is a bucket that releases are published to.
type Target struct {
	Bucket   bucket.Bucket
	Cache    Cache
	Progress progress.Func
}

// errDamaged marks a record that is missing, or is not what its name says.
var errDamaged = errors.New("missing or damaged")

func failure(path, text, fix string) problem.Problem {
	return problem.Problem{Severity: problem.Error, Path: path, Text: text, Fix: fix}
}

// matchesName reports whether data has the hash that is in its path.
func matchesName(path string, data []byte) bool {
	hash, ok := format.HashIn(path)
	return ok && hash == digest.Of(data).Short()
}

func cacheKey(path string) digest.Recipe { return digest.RecipeOf("target record", path) }

// fetch returns a record, from the cache if it has been read before.
func (t Target) fetch(ctx context.Context, path string) ([]byte, error) {
	var data []byte
	if t.Cache.Load(cacheKey(path), &data) && matchesName(path, data) {
		return data, nil
	}
	data, _, err := t.Bucket.Get(ctx, path)
	if errors.Is(err, bucket.ErrNotFound) || err == nil && !matchesName(path, data) {
		return nil, fmt.Errorf("%s is %w", path, errDamaged)
	} else if err != nil {
		return nil, err
	}
	return data, t.Cache.Save(cacheKey(path), data)
}

// listing holds a bucket's objects by their keys in NFC. R2 stores a key in NFC
// but lists it as it was last spelt.
type listing map[string]bucket.Object

func (t Target) list(ctx context.Context, prefix string) (listing, error) {
	objects, err := t.Bucket.List(ctx, prefix)
	l := make(listing, len(objects))
	for _, o := range objects {
		if key := norm.NFC.String(o.Key); l[key].Key != key {
			l[key] = o
		}
	}
	return l, err
}

// holds compares by checksum, or by size where the store has none to give.
func (l listing) holds(path string, f digest.File) bool {
	o, ok := l[path]
	return ok && o.Bytes == f.Bytes && (o.MD5 == "" || o.MD5 == f.MD5)
}

// records returns the paths of our own JSON files in one of the folders.
func (l listing) records(folder string) (paths []string) {
	for path := range l {
		if name, ok := strings.CutPrefix(path, folder); ok && recordName.MatchString(name) {
			paths = append(paths, path)
		}
	}
	return paths
}

// each calls do for every item, with as many in flight as a bucket is good for.
func each[T any](ctx context.Context, items []T, do func(ctx context.Context, i int, item T) error) error {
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
