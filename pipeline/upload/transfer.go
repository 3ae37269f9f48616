package upload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/target"
)

const (
	// inFlight bounds the memory that uploads hold.
	inFlight = 128 * size.MB
	// requestCost is about as many bytes as could be sent in a request's round trip.
	requestCost = 50_000
)

// transfer is the part of some waves of files that a target lacks.
type transfer struct {
	Receipt
	target *target.Target
	waves  [][]target.File
	dryRun bool
	meter  *progress.Meter
	// notice is the path of the list of what is being sent, once that is written.
	notice string
	mu     sync.Mutex // guards Receipt
}

// newTransfer refuses, before anything is written, files that cannot be had.
func newTransfer(ctx context.Context, live *target.Live, waves [][]target.File, canOpen func(target.File) bool, dryRun bool) (*transfer, error) {
	t := &transfer{target: live.Target, dryRun: dryRun}
	var missing []string
	for _, wave := range waves {
		var lacking []target.File
		unsure := slices.DeleteFunc(slices.Clone(wave), func(f target.File) bool { return live.Listing.Holds(f.Path, f.File) })
		err := target.Each(ctx, unsure, func(ctx context.Context, _ int, f target.File) error {
			sound, err := live.Target.Sound(ctx, live.Listing, f.Path, f.File)
			if sound || err != nil {
				return err
			}
			atHand := canOpen(f)
			_, damaged := live.Listing.Objects[f.Path]
			t.mu.Lock()
			defer t.mu.Unlock()
			lacking = append(lacking, f)
			if !atHand {
				missing = append(missing, f.Path)
			} else if damaged {
				t.Problems = append(t.Problems, problem.Problem{
					Severity: problem.Warning, Path: f.Path, Text: "The target's copy was damaged, and is replaced.",
					Fix: "If a CDN is in front of the target, purge this file from it.",
				})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		// Large files go first, so that none is left to finish alone.
		slices.SortFunc(lacking, func(a, b target.File) int { return int(b.Bytes - a.Bytes) })
		t.waves = append(t.waves, lacking)
		t.Unchanged += len(wave) - len(lacking)
	}
	if len(missing) > 0 {
		fault := fmt.Sprintf("The release names %s that the target lacks and that cannot be found here: %s.",
			size.Plural(len(missing), "file"), problem.FirstFew(missing))
		return nil, problem.List{problem.Refusal("", fault, "Publish from a machine that has that art, or take it out.").Offering(problem.Remove)}
	}
	return t, nil
}

func costOf(f target.File) int64 { return int64(f.Bytes) + requestCost }

// send writes each wave once the one before is all there. It first lists them in
// the target, so that a prune can tell the files of an interrupted run from other
// programs'. later are files that the caller will write.
func (t *transfer) send(ctx context.Context, later ...target.File) (err error) {
	var paths []string
	var cost int64
	for _, f := range slices.Concat(t.waves...) {
		paths = append(paths, f.Path)
		cost += costOf(f)
	}
	for _, f := range later {
		cost += costOf(f)
	}
	t.meter = t.target.Progress.Start(progress.Upload, len(paths)+len(later), cost)
	if len(paths) > 0 && !t.dryRun {
		t.notice, err = t.target.PostNotice(ctx, format.UploadsDir, paths)
	}
	memory := semaphore.NewWeighted(inFlight)
	for _, wave := range t.waves {
		if err != nil {
			break
		}
		err = target.Each(ctx, wave, func(ctx context.Context, _ int, f target.File) error {
			weight := min(int64(f.Bytes), inFlight)
			if err := memory.Acquire(ctx, weight); err != nil {
				return err
			}
			defer memory.Release(weight)
			return t.write(f, func() error { return t.put(ctx, f) })
		})
	}
	return err
}

func (t *transfer) put(ctx context.Context, f target.File) error {
	err := t.target.Put(ctx, f)
	if errors.Is(err, fs.ErrNotExist) {
		return problem.Refusal(f.Path, "Its source changed during the publish.", "Publish again.")
	}
	return err
}

func (t *transfer) write(f target.File, write func() error) error {
	if !t.dryRun {
		if err := write(); err != nil {
			return err
		}
	}
	t.meter.Step(f.Path, costOf(f))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Uploaded = append(t.Uploaded, f.Path)
	t.Bytes += f.Bytes
	return nil
}

// finish takes down the notice, once a record names all that it lists.
func (t *transfer) finish(ctx context.Context) {
	if t.notice != "" {
		_ = t.target.Bucket.Delete(ctx, []string{t.notice}) // One that stays is left to a prune.
	}
}
