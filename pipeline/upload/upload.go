package upload

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
)

// ErrOvertaken is returned when the target changed after it was read. Read it
// again, merge again, and run again: what was uploaded stays.
var ErrOvertaken = errors.New("the target changed during the publish")

// Options says how a release is uploaded.
type Options struct {
	// DryRun makes every check and writes nothing.
	DryRun bool
	// Overwrite replaces a live release that has no record to merge with.
	Overwrite bool
	// Ready is called once every file is there, before the manifest is swapped.
	Ready func() error
}

// Receipt says what an upload did, or in a dry run would do.
type Receipt struct {
	// Number is the release's place in the history.
	Number int
	// Uploaded holds the paths written, and Bytes their size.
	Uploaded []string
	Bytes    size.FileBytes
	// Unchanged counts the files that were there already.
	Unchanged int
	Problems  problem.List
}

// Run makes a release live in place of the one that was read. Whatever fails,
// the manifest names only files that are there: each is written before what
// names it, and the manifest last, on condition that nobody else has changed it.
func Run(ctx context.Context, live *Live, release *fingerprint.Release, o Options) (Receipt, error) {
	if live.unrecorded() && !bytes.Equal(live.manifest, release.Manifest) && !o.Overwrite {
		return Receipt{}, failure(format.ManifestPath,
			"The target has no sound record of what its live release was made from, so publishing could drop someone's work.",
			"Publish from the machine that made that release, or `kiln rollback` to an earlier one, or replace it with --overwrite.")
	}
	waves, next := live.plan(release)
	history := next.file()
	waves = append(waves, []file{history})
	swap := !bytes.Equal(live.manifest, release.Manifest) || history.path != live.path
	t, err := live.newTransfer(ctx, waves, o.DryRun)
	if err != nil {
		return Receipt{}, err
	}
	t.Number = next.Number
	manifest := fileOf(format.ManifestPath, release.Manifest)
	if !swap {
		t.Unchanged++
		return t.run(ctx, nil)
	}
	return t.run(ctx, &finish{manifest, func() error {
		if o.Ready != nil {
			if err := o.Ready(); err != nil {
				return err
			}
		}
		return live.commit(ctx, waves, history, release.Manifest)
	}})
}

// plan returns a release's files in the order that they may be written, and its
// record, which is the live one if nothing has changed.
func (l *Live) plan(release *fingerprint.Release) ([][]file, record) {
	changes := release.Entries.Since(l.Entries)
	next := record{
		Version: recordVersion, Parent: l.path, Manifest: string(release.Manifest),
		Groups: map[string]string{}, Files: map[string]digest.File{}, Undone: stillUndone(l.Undone, release.Entries),
		Added: len(changes.Added), Changed: len(changes.Changed), Removed: len(changes.Removed),
	}
	waves := [][]file{nil}
	for _, f := range release.Files {
		for len(waves) <= f.Wave {
			waves = append(waves, nil)
		}
		waves[f.Wave] = append(waves[f.Wave], file{f.Path, f.File, func() ([]byte, error) { return release.Open(f) }})
		if f.Wave > 0 {
			next.Files[f.Path] = f.File
		}
	}
	groups := groupFiles(release.Entries)
	for group, f := range groups {
		next.Groups[group], next.Files[f.path] = f.path, f.File
	}
	waves = append(waves, slices.Collect(maps.Values(groups)))
	if l.path != "" && next.Manifest == l.record.Manifest && maps.Equal(next.Files, l.record.Files) {
		return waves, l.record
	}
	next.Number = 1
	if len(l.history) > 0 {
		// An interrupted publish left this very record, and keeps its number.
		if next.Number = l.history[0].number; next.file().path != l.history[0].path {
			next.Number++
		}
	}
	return waves, next
}

// commit swaps the manifest, once the release's record is in the bucket.
func (l *Live) commit(ctx context.Context, waves [][]file, history file, manifest []byte) error {
	// A prune runs only where a release is live.
	if l.version != "" {
		needed := map[string]digest.File{}
		for _, f := range slices.Concat(waves...) {
			needed[f.path] = f.File
		}
		if lost, err := l.target.lostToPrune(ctx, needed); err != nil {
			return err
		} else if len(lost) > 0 {
			return ErrOvertaken
		}
	}
	err := l.target.Bucket.Swap(ctx, format.ManifestPath, manifest, l.version)
	if !errors.Is(err, bucket.ErrChanged) {
		return err
	}
	if _, old := l.objects[history.path]; !old {
		l.target.retract(ctx, history.path, manifest)
	}
	return ErrOvertaken
}

// retract takes a release that lost the race out of the history, unless the
// write that beat it was an earlier try of its own. A failure here leaves a
// whole release that was never live, as an interruption would.
func (t Target) retract(ctx context.Context, path string, manifest []byte) {
	s, err := t.snapshot(ctx, historyDir)
	if err != nil || bytes.Equal(s.manifest, manifest) {
		return
	}
	for _, later := range s.history {
		if later.path == path {
			_ = t.Bucket.Delete(ctx, []string{path})
			return
		}
		if r, err := t.record(ctx, later.path); err != nil || r.Parent == path {
			return
		}
	}
}
