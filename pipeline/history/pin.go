package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// Pin keeps every prune from a release, so that a game build may rely on its immutable
// manifest. Number 0 stands for the live one.
func Pin(ctx context.Context, dir string, remote target.Remote, number int) (ReleaseInfo, error) {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return ReleaseInfo{}, err
	}
	_, all, err := readAll(ctx, t, format.HistoryDir)
	if err != nil {
		return ReleaseInfo{}, err
	}
	r, err := numbered(all, number)
	if err != nil {
		return ReleaseInfo{}, err
	}
	mark := r.listed.PinMark()
	if !r.Pinned {
		err = t.Put(ctx, mark)
	}
	// The mark is written before the files are looked for, so that either this run
	// sees a prune's notice, or the prune sees the mark.
	if err == nil {
		err = checkWhole(ctx, t, r, "pinned")
	}
	if err == nil {
		err = ensureManifest(ctx, t, r)
	}
	if err != nil && !r.Pinned {
		err = errors.Join(err, t.Bucket.Delete(context.WithoutCancel(ctx), []string{mark.Path}))
	}
	r.Pinned = true
	r.Link = t.LinkTo(r.listed.ManifestPath())
	return r.ReleaseInfo, err
}

// Unpin leaves a release to the next prune. Number 0 stands for the live one.
func Unpin(ctx context.Context, dir string, remote target.Remote, number int) (ReleaseInfo, error) {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return ReleaseInfo{}, err
	}
	_, all, err := readAll(ctx, t, format.HistoryDir)
	if err != nil {
		return ReleaseInfo{}, err
	}
	// A release whose record is damaged can be unpinned too.
	i := slices.IndexFunc(all, func(r release) bool { return r.Pinned && (r.Number == number || number == 0 && r.Live) })
	if i < 0 {
		r, err := numbered(all, number)
		return r.ReleaseInfo, err
	}
	r := all[i]
	r.Pinned = false
	return r.ReleaseInfo, t.Bucket.Delete(ctx, []string{r.listed.PinMark().Path})
}

// ensureManifest writes a release's immutable manifest, if the target has lost it or the
// release is from before there were any.
func ensureManifest(ctx context.Context, t *target.Target, r release) error {
	f := target.ImmutableManifest([]byte(r.record.Manifest))
	_, err := t.Download(ctx, f.Path, f.File)
	if errors.Is(err, fs.ErrNotExist) {
		err = t.Put(ctx, f)
	}
	return err
}

// checkPins refuses a history in which a pinned release's files cannot be told from others.
func checkPins(all []release) error {
	for _, r := range all {
		if r.Pinned && !r.sound() {
			return problem.Refusal(r.listed.Path, fmt.Sprintf("Release %d is pinned and its record is damaged, so its files cannot be told from unused ones.", r.Number),
				"Restore that file, or unpin the release if no game needs it.")
		}
	}
	return nil
}
