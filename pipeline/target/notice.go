package target

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// A prune and a publish each write before they read. The prune posts a notice of
// what it means to delete, and then looks for new records. The publish writes
// its record, and then looks for notices. So at least one sees the other.
const (
	// PruneTime is how long a prune may delete after posting its notice.
	PruneTime = 10 * time.Minute
	// noticeLife is when a killed prune's notice lapses. It allows for the 15
	// minutes by which S3 lets a clock be wrong.
	noticeLife = 30 * time.Minute
)

// ErrPruning is the refusal of a release whose files a prune is about to take.
var ErrPruning = problem.Refusal("", "A prune is deleting files that this release needs.",
	"Try again when it has finished, or in half an hour if it was interrupted.")

// notice lists the files that a run is about to delete or to write. It outlives a
// run that is killed, and then shows that those files are ours.
type notice struct {
	// ID keeps two runs on the same files from sharing a notice.
	ID    string   `json:"id"`
	Paths []string `json:"paths"`
}

// PostNotice writes a notice in PrunesDir or UploadsDir, and returns its path.
func (t *Target) PostNotice(ctx context.Context, dir string, paths []string) (string, error) {
	data, _ := json.Marshal(notice{rand.Text(), paths}) // Strings always have a JSON form.
	path := HashedJSON(dir+"notice", data).Path
	return path, t.Bucket.Put(ctx, path, data)
}

// ReadNotice returns the paths in a notice.
func (t *Target) ReadNotice(ctx context.Context, path string) ([]string, error) {
	var n notice
	err := t.readJSON(ctx, path, &n)
	if err == nil && n.ID == "" {
		err = damaged(path)
	}
	return n.Paths, err
}

// LostToPrune returns the needed files that the target no longer holds, in
// order, or ErrPruning if a prune is about to take some.
func (t *Target) LostToPrune(ctx context.Context, needed map[string]digest.File) (lost []string, err error) {
	err = t.checkPrunes(ctx, needed)
	if err != nil {
		return nil, err
	}
	listing, err := t.list(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(needed)) {
		sound, err := t.Sound(ctx, listing, path, needed[path])
		if err != nil {
			return nil, err
		}
		if !sound {
			lost = append(lost, path)
		}
	}
	return lost, nil
}

func (t *Target) checkPrunes(ctx context.Context, needed map[string]digest.File) error {
	notices, err := t.list(ctx, format.PrunesDir)
	if err != nil {
		return err
	}
	for _, path := range notices.Records(format.PrunesDir) {
		if time.Since(notices.Objects[path].Modified) > noticeLife {
			continue
		}
		paths, err := t.ReadNotice(ctx, path)
		if err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
		doomed := FoldedSet(slices.Values(paths))
		for path := range needed {
			if doomed[format.Fold(path)] {
				return ErrPruning
			}
		}
	}
	return nil
}
