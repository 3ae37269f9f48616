// Package history looks after the releases that a target keeps: it lists, restores,
// promotes, prunes and verifies them, and fetches their art.
package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// ReleaseInfo is one release that a target keeps.
type ReleaseInfo struct {
	Number  int       `json:"number"`
	Time    time.Time `json:"time"`
	Message string    `json:"message,omitempty"`
	Live    bool      `json:"live"`
	// Aside marks a release that the live one does not stem from: it was rolled
	// back, or its publish stopped just short of the manifest.
	Aside bool `json:"aside"`
	// Pinned means that no prune deletes it.
	Pinned bool `json:"pinned"`
	// Link is empty for a release of version 1, until it is pinned.
	target.Link
	// Added, Changed and Removed count files against the release that it replaced.
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// release is a listed record with its contents, which are zero if it is damaged.
type release struct {
	ReleaseInfo
	listed target.Listed
	record target.Record
	// cutOff marks one that a pin has kept while a prune took those that came after it.
	cutOff bool
}

func (r release) sound() bool { return r.record.Version > 0 }

// readAll returns a snapshot of the keys that start with prefix, and the whole
// history, newest first.
func readAll(ctx context.Context, t *target.Target, prefix string) (target.Snapshot, []release, error) {
	s, err := t.Snapshot(ctx, prefix)
	if err != nil {
		return s, nil, err
	}
	all := make([]release, len(s.History))
	err = target.Each(ctx, s.History, func(ctx context.Context, i int, l target.Listed) error {
		r, err := t.ReadRecord(ctx, l.Path)
		info := ReleaseInfo{Number: l.Number, Time: l.Time, Message: r.Message, Aside: true, Added: r.Added, Changed: r.Changed, Removed: r.Removed}
		_, info.Pinned = s.Listing.Objects[l.PinMark().Path]
		if r.Version > 1 || info.Pinned {
			info.Link = t.LinkTo(l.ManifestPath())
		}
		all[i] = release{ReleaseInfo: info, listed: l, record: r}
		if errors.Is(err, target.ErrDamaged) {
			return nil
		}
		return err
	})
	live := slices.IndexFunc(all, func(r release) bool { return r.sound() && r.record.Manifest == string(s.Manifest) })
	if live < 0 {
		return s, all, err
	}
	all[live].Live = true
	next := all[live].listed.Path
	for i, r := range all {
		if r.listed.Path == next {
			all[i].Aside = false
			next = r.record.Parent
		}
	}
	// next is now the first record that has been pruned, if any. Paths sort by number.
	for i, r := range all {
		if r.Aside && r.listed.Path < next {
			all[i].Aside = false
			all[i].cutOff = true
		}
	}
	return s, all, err
}

func isLive(r release) bool { return r.Live }

// restorable leaves out damaged records, and any that shares its number with
// the publish that beat it.
func restorable(all []release) []release {
	var kept []release
	for _, r := range all {
		last := len(kept) - 1
		switch {
		case !r.sound():
		case last < 0 || kept[last].Number != r.Number:
			kept = append(kept, r)
		case !r.Aside:
			kept[last] = r
		}
	}
	return kept
}

// numbered returns the release with a number, or for 0 the live one.
func numbered(all []release, number int) (release, error) {
	for _, r := range restorable(all) {
		if r.Number == number || number == 0 && r.Live {
			return r, nil
		}
	}
	if number == 0 {
		return release{}, problem.Refusal("", "The target has no live release.", "Publish to it first.")
	}
	return release{}, problem.Refusal("", fmt.Sprintf("The target keeps no release %d.", number), "Choose another.").Offering(problem.ShowHistory)
}

// List returns the releases that the target of the project in dir keeps, newest first.
func List(ctx context.Context, dir string, remote target.Remote) ([]ReleaseInfo, error) {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return nil, err
	}
	_, all, err := readAll(ctx, t, format.HistoryDir)
	infos := []ReleaseInfo{}
	for _, r := range restorable(all) {
		infos = append(infos, r.ReleaseInfo)
	}
	return infos, err
}
