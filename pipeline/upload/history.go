package upload

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
)

// Past is one release that a target keeps.
type Past struct {
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	Live   bool      `json:"live"`
	// Aside marks a release that the live one does not stem from: it was rolled
	// back, or its publish stopped just short of the manifest.
	Aside bool `json:"aside"`
	// Added, Changed and Removed count files against the release that it replaced.
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// release is a listed record with its contents, which are zero if it is damaged.
type release struct {
	listed
	record record
	Past
}

func (r release) sound() bool { return r.record.Version > 0 }

// releases reads the whole history, newest first.
func (s snapshot) releases(ctx context.Context) ([]release, error) {
	all := make([]release, len(s.history))
	err := each(ctx, s.history, func(ctx context.Context, i int, l listed) error {
		r, err := s.target.record(ctx, l.path)
		all[i] = release{l, r, Past{Number: l.number, Time: l.time, Aside: true, Added: r.Added, Changed: r.Changed, Removed: r.Removed}}
		if errors.Is(err, errDamaged) {
			return nil
		}
		return err
	})
	live := slices.IndexFunc(all, func(r release) bool { return r.sound() && r.record.Manifest == string(s.manifest) })
	if live < 0 {
		return all, err
	}
	all[live].Live = true
	for i, next := live, all[live].path; i < len(all); i++ {
		if all[i].path == next {
			all[i].Aside, next = false, all[i].record.Parent
		}
	}
	return all, err
}

// restorable leaves out damaged records, and any that shares its number with
// the publish that beat it.
func restorable(all []release) []release {
	var kept []release
	for _, r := range all {
		switch last := len(kept) - 1; {
		case !r.sound():
		case last < 0 || kept[last].Number != r.Number:
			kept = append(kept, r)
		case !r.Aside:
			kept[last] = r
		}
	}
	return kept
}

// History returns the releases that the target keeps, newest first.
func (t Target) History(ctx context.Context) ([]Past, error) {
	s, err := t.snapshot(ctx, historyDir)
	if err != nil {
		return nil, err
	}
	all, err := s.releases(ctx)
	history := []Past{}
	for _, r := range restorable(all) {
		history = append(history, r.Past)
	}
	return history, err
}

// Rollback makes a kept release live with a single write, once all its files
// are seen to be there. Number 0 stands for the one before the live one.
func (t Target) Rollback(ctx context.Context, number int) (Past, error) {
	s, err := t.snapshot(ctx, historyDir)
	if err != nil {
		return Past{}, err
	}
	all, err := s.releases(ctx)
	if err != nil {
		return Past{}, err
	}
	to, err := s.choose(restorable(all), number)
	if err != nil {
		return Past{}, err
	}
	to.Live, to.Aside = true, false
	if to.record.Manifest == string(s.manifest) {
		return to.Past, nil
	}
	if err := t.checkWhole(ctx, to); err != nil {
		return Past{}, err
	}
	if err := s.restore(ctx, to); err != nil {
		return Past{}, err
	}
	// A prune that began before the write did not know to spare this release.
	if err := t.checkWhole(ctx, to); errors.Is(err, errPruning) || errors.Is(err, errIncomplete) {
		return Past{}, errors.Join(err, t.undo(ctx, to.record.Manifest, s.manifest))
	}
	return to.Past, nil
}

func (s snapshot) choose(all []release, number int) (release, error) {
	anyLive := slices.ContainsFunc(all, func(r release) bool { return r.Live })
	for _, r := range all {
		before := !anyLive || !r.Aside && r.record.Manifest != string(s.manifest)
		if r.Number == number || number == 0 && before {
			return r, nil
		}
	}
	if number == 0 {
		return release{}, failure("", "The target keeps no release from before the live one.", "`kiln history` lists those that it has.")
	}
	return release{}, failure("", fmt.Sprintf("The target keeps no release %d.", number), "`kiln history` lists those that it has.")
}

var errIncomplete = errors.New("the release is not whole")

func (t Target) checkWhole(ctx context.Context, r release) error {
	var lost []string
	entries, err := t.entries(ctx, r.record.groupPaths())
	if errors.Is(err, errDamaged) {
		lost, err = []string{"its record"}, nil
	} else if err == nil {
		lost, err = t.lostToPrune(ctx, r.record.named(entries))
	}
	if err != nil || len(lost) == 0 {
		return err
	}
	return errors.Join(failure("", fmt.Sprintf("Release %d cannot be restored: the target has lost %s of it, such as %s.",
		r.Number, size.Plural(len(lost), "file"), lost[0]), "Choose another from `kiln history`."), errIncomplete)
}

func (s snapshot) restore(ctx context.Context, to release) error {
	err := s.target.Bucket.Swap(ctx, format.ManifestPath, []byte(to.record.Manifest), s.version)
	if !errors.Is(err, bucket.ErrChanged) {
		return err
	}
	now, _, err := s.target.Bucket.Get(ctx, format.ManifestPath)
	if err != nil || string(now) == to.record.Manifest {
		return err
	}
	return failure("", "Someone published during the rollback, so it was not made.", "Look at `kiln history`, and try again.")
}

// undo puts an earlier manifest back, unless a third has been published since.
func (t Target) undo(ctx context.Context, ours string, earlier []byte) error {
	now, version, err := t.Bucket.Get(ctx, format.ManifestPath)
	if err != nil || string(now) != ours || earlier == nil {
		return err
	}
	return t.Bucket.Swap(ctx, format.ManifestPath, earlier, version)
}
