package history

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/upload"
)

var errIncomplete = errors.New("the release is not whole")

// Rollback makes a kept release live by replacing the manifest, once all its files are
// seen to be there. Number 0 stands for the one before the live one. The project
// itself does not change.
func Rollback(ctx context.Context, dir string, remote target.Remote, number int) (ReleaseInfo, error) {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return ReleaseInfo{}, err
	}
	s, all, err := readAll(ctx, t, format.HistoryDir)
	if err != nil {
		return ReleaseInfo{}, err
	}
	to, err := choose(s, all, number)
	if err != nil {
		return ReleaseInfo{}, err
	}
	if to.record.Manifest == string(s.Manifest) {
		err = ensureManifest(ctx, t, to)
	} else {
		err = restore(ctx, s, all, to)
	}
	to.Link = t.LinkTo(to.listed.ManifestPath())
	to.Live = true
	to.Aside = false
	return to.ReleaseInfo, err
}

func choose(s target.Snapshot, all []release, number int) (release, error) {
	if number != 0 {
		return numbered(all, number)
	}
	anyLive := slices.ContainsFunc(all, isLive)
	for _, r := range restorable(all) {
		if !anyLive || !r.Aside && !r.cutOff && r.record.Manifest != string(s.Manifest) {
			return r, nil
		}
	}
	return release{}, problem.Refusal("", "The target keeps no release from before the live one.", "Choose another.").Offering(problem.ShowHistory)
}

func restore(ctx context.Context, s target.Snapshot, all []release, to release) error {
	t := s.Target
	err := checkWhole(ctx, t, to, "restored")
	if err == nil {
		err = ensureManifest(ctx, t, to)
	}
	// If the manifest is damaged, the newest release is the one that it stood for.
	left := all[max(0, slices.IndexFunc(all, isLive))]
	if err == nil {
		err = t.Put(ctx, left.listed.RollbackMark())
	}
	if err == nil {
		err = upload.Swap(ctx, t, []byte(to.record.Manifest), s.ManifestVersion)
	}
	if errors.Is(err, bucket.ErrChanged) {
		return problem.Refusal("", "Someone published during the rollback, so it was not made.", "Look again first.").Offering(problem.ShowHistory)
	}
	if err != nil {
		return err
	}
	// A prune that began before the write did not know to spare this release.
	err = checkWhole(ctx, t, to, "restored")
	if errors.Is(err, target.ErrPruning) || errors.Is(err, errIncomplete) {
		return errors.Join(err, putBack(ctx, t, to.record.Manifest, s.Manifest))
	}
	return nil
}

// checkWhole refuses a release that has lost a file. action is what then cannot be done, such as "restored".
func checkWhole(ctx context.Context, t *target.Target, r release, action string) error {
	lost, err := lostOf(ctx, t, r)
	if err != nil || len(lost) == 0 {
		return err
	}
	fault := fmt.Sprintf("Release %d cannot be %s: the target has lost %s of it, such as %s.", r.Number, action, size.Plural(len(lost), "file"), lost[0])
	return errors.Join(problem.Refusal("", fault, "Choose another.").Offering(problem.ShowHistory), errIncomplete)
}

// lostOf returns what the target no longer holds of a release.
func lostOf(ctx context.Context, t *target.Target, r release) ([]string, error) {
	whole, err := t.ReadRelease(ctx, r.record)
	if errors.Is(err, target.ErrDamaged) {
		return []string{"its record"}, nil
	}
	if err != nil {
		return nil, err
	}
	// A release can be given its immutable manifest again, but not while a prune means to take it.
	files := whole.Files()
	immutable := target.ImmutableManifest([]byte(r.record.Manifest))
	files[immutable.Path] = immutable.File
	lost, err := t.LostToPrune(ctx, files)
	return slices.DeleteFunc(lost, func(path string) bool { return path == immutable.Path }), err
}

// putBack restores an earlier manifest, unless a third has been published since.
func putBack(ctx context.Context, t *target.Target, ours string, earlier []byte) error {
	now, version, err := t.Bucket.Get(ctx, format.ManifestPath)
	if err != nil || string(now) != ours || earlier == nil {
		return err
	}
	return t.Bucket.Swap(ctx, format.ManifestPath, earlier, version)
}
