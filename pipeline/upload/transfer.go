package upload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

const (
	// inFlight bounds the memory that uploads hold.
	inFlight = 128 * size.MB
	// requestCost is about as many bytes as could be sent in a request's round trip.
	requestCost = 50_000
)

// Missing is the refusal of a release, with the paths that it names and that
// are neither on this machine nor sound in the target.
type Missing []string

func (m Missing) Error() string {
	return fmt.Sprintf("the release names %s that cannot be found, such as %s", size.Plural(len(m), "file"), m[0])
}

// transfer is the part of some waves of files that a target lacks.
type transfer struct {
	Receipt
	target Target
	waves  [][]file
	dryRun bool
	mu     sync.Mutex // guards Receipt
}

// finish is a last write that is not a plain one.
type finish struct {
	file
	write func() error
}

// newTransfer refuses, before anything is written, files that it could not send.
func (l *Live) newTransfer(ctx context.Context, waves [][]file, dryRun bool) (*transfer, error) {
	t := &transfer{target: l.target, dryRun: dryRun}
	var missing Missing
	for _, wave := range waves {
		var lacking []file
		unsure := slices.DeleteFunc(slices.Clone(wave), func(f file) bool { return l.Has(f.path, f.File) })
		err := each(ctx, unsure, func(ctx context.Context, _ int, f file) error {
			sound, err := l.target.sound(ctx, l.objects, f.path, f.File)
			if sound || err != nil {
				return err
			}
			here := f.here()
			t.mu.Lock()
			defer t.mu.Unlock()
			if lacking = append(lacking, f); !here {
				missing = append(missing, f.path)
			} else if _, damaged := l.objects[f.path]; damaged {
				t.Problems = append(t.Problems, problem.Problem{
					Severity: problem.Warning, Path: f.path, Text: "The target's copy was damaged, and is replaced.",
					Fix: "If a CDN is in front of the target, purge this file from it.",
				})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		// Large files go first, so that none is left to finish alone.
		slices.SortFunc(lacking, func(a, b file) int { return int(b.Bytes - a.Bytes) })
		t.waves, t.Unchanged = append(t.waves, lacking), t.Unchanged+len(wave)-len(lacking)
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return nil, missing
	}
	return t, nil
}

func (f file) here() bool {
	_, err := f.open()
	return !errors.Is(err, fs.ErrNotExist)
}

// sound reports whether the target holds a file. It reads one that the listing
// calls different, since not every store's checksum is an MD5, and refuses one
// that fits its name: a player may be relying on those bytes.
func (t Target) sound(ctx context.Context, objects listing, path string, f digest.File) (bool, error) {
	if _, there := objects[path]; !there || objects.holds(path, f) {
		return there, nil
	}
	data, _, err := t.Bucket.Get(ctx, path)
	switch {
	case errors.Is(err, bucket.ErrNotFound):
		return false, nil
	case err != nil || digest.Of(data) == f.Hash:
		return err == nil, err
	case matchesName(path, data):
		return false, failure(path, "The target has another file whose hash starts with the same ten digits.", "Change one pixel, or rename the file.")
	}
	return false, nil
}

// run sends each wave once the one before is all there.
func (t *transfer) run(ctx context.Context, last *finish) (Receipt, error) {
	all := slices.Concat(t.waves...)
	if last != nil {
		all = append(all, last.file)
	}
	var cost int64
	for _, f := range all {
		cost += int64(f.Bytes) + requestCost
	}
	meter := t.target.Progress.Start(progress.Upload, len(all), cost)
	room := semaphore.NewWeighted(inFlight)
	for _, wave := range t.waves {
		err := each(ctx, wave, func(ctx context.Context, _ int, f file) error {
			weight := min(int64(f.Bytes), inFlight)
			if err := room.Acquire(ctx, weight); err != nil {
				return err
			}
			defer room.Release(weight)
			return t.write(f, meter, func() error { return t.target.put(ctx, f) })
		})
		if err != nil {
			return t.Receipt, err
		}
	}
	var err error
	if last != nil {
		err = t.write(last.file, meter, last.write)
	}
	return t.Receipt, err
}

func (t *transfer) write(f file, meter *progress.Meter, write func() error) error {
	if !t.dryRun {
		if err := write(); err != nil {
			return err
		}
	}
	meter.Step(f.path, int64(f.Bytes)+requestCost)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Uploaded, t.Bytes = append(t.Uploaded, f.path), t.Bytes+f.Bytes
	return nil
}

func (t Target) put(ctx context.Context, f file) error {
	data, err := f.open()
	if errors.Is(err, fs.ErrNotExist) {
		return failure(f.path, "Its source changed during the publish.", "Publish again.")
	} else if err != nil {
		return err
	}
	if isRecord(f.path) {
		if err := t.Cache.Save(cacheKey(f.path), data); err != nil {
			return err
		}
	}
	return t.Bucket.Put(ctx, f.path, data)
}

// isRecord reports whether a path is the team's, and never fetched by a player.
func isRecord(path string) bool {
	folder, name, _ := strings.Cut(path, "/")
	return slices.Contains([]string{historyDir, groupsDir, shardsDir, noticesDir}, folder+"/") && recordName.MatchString(name)
}
