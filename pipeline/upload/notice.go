package upload

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"spritekiln/pipeline/digest"
)

// A prune and a publish each write before they read. The prune posts a notice of
// what it means to delete, and then looks for new records. The publish writes
// its record, and then looks for notices. So at least one sees the other.
const (
	// pruneTime is how long a prune may delete after posting its notice.
	pruneTime = 10 * time.Minute
	// noticeLife is when a killed prune's notice lapses. It allows for the 15
	// minutes by which S3 lets a clock be wrong.
	noticeLife = 30 * time.Minute
)

var errPruning = failure("", "A prune is deleting files that this release needs.",
	"Try again when it has finished, or in half an hour if it was interrupted.")

type notice struct {
	// ID keeps two prunes of the same files from sharing a notice.
	ID    string   `json:"id"`
	Paths []string `json:"paths"`
}

func (t Target) post(ctx context.Context, paths []string) (path string, err error) {
	data, _ := json.Marshal(notice{rand.Text(), paths}) // Strings always have a JSON form.
	path = hashedJSON(noticesDir+"notice", data).path
	return path, t.Bucket.Put(ctx, path, data)
}

// lostToPrune returns the needed files that the target no longer holds, in
// order, or errPruning if a prune is about to take some.
func (t Target) lostToPrune(ctx context.Context, needed map[string]digest.File) ([]string, error) {
	if err := t.checkNotices(ctx, needed); err != nil {
		return nil, err
	}
	objects, err := t.list(ctx, "")
	if err != nil {
		return nil, err
	}
	var lost []string
	for path, f := range needed {
		if sound, err := t.sound(ctx, objects, path, f); err != nil {
			return nil, err
		} else if !sound {
			lost = append(lost, path)
		}
	}
	slices.Sort(lost)
	return lost, nil
}

func (t Target) checkNotices(ctx context.Context, needed map[string]digest.File) error {
	notices, err := t.list(ctx, noticesDir)
	if err != nil {
		return err
	}
	for _, path := range notices.records(noticesDir) {
		if time.Since(notices[path].Modified) > noticeLife {
			continue
		}
		data, err := t.fetch(ctx, path)
		if err != nil && !errors.Is(err, errDamaged) {
			return err
		}
		var n notice
		if json.Unmarshal(data, &n) == nil && slices.ContainsFunc(n.Paths, func(p string) bool { return needed[p].Hash != "" }) {
			return errPruning
		}
	}
	return nil
}
