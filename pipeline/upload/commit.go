package upload

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// lastLook bounds the wait to learn whether a write that failed has landed.
const lastLook = 20 * time.Second

// addRecords adds the file of each group, and names every document in the record.
func (d *draft) addRecords(past map[string]asset.Past) {
	d.record.Groups = map[string]string{}
	d.record.Documents = map[string]digest.File{}
	wave := max(len(d.waves), 1)
	for group, f := range target.GroupFiles(d.catalog, past) {
		d.record.Groups[group] = f.Path
		d.add(wave, f)
	}
	for _, wave := range d.waves[min(1, len(d.waves)):] {
		for _, f := range wave {
			d.record.Documents[f.Path] = f.File
		}
	}
}

// follow makes the record the next in a target's history.
func (d *draft) follow(ctx context.Context, live *target.Live, o Options) error {
	r := &d.record
	r.Proven = live.Target.Proof()
	changes := live.ChangesTo(target.VersionsOf(d.catalog, r.SettingsVersion))
	r.Added, r.Changed, r.Removed = len(changes.Added), len(changes.Changed), len(changes.Removed)
	r.Version = target.RecordVersion
	r.Origin = cmp.Or(live.Origin, strings.ToLower(rand.Text()[:6]))
	r.Parent = live.Path
	r.Message = o.Message
	// The manifest is what publishers race for, so it must change even when only the
	// records do. A target that is only being brought to this version has no such race.
	if r.Manifest == string(live.Manifest) && live.Record.Version == target.RecordVersion {
		r.Manifest = distinct(live.Manifest, live.Record.Number)
	}
	r.Number = 1
	if len(live.History) > 0 {
		// An interrupted publish left this very record, and keeps its number.
		r.Number = live.History[0].Number
		if r.File().Path != live.History[0].Path {
			r.Number++
		}
	}
	if o.DryRun {
		return nil
	}
	return live.Target.Guard(ctx, live.Record.Proven)
}

// distinct returns a manifest that says the same in other bytes.
func distinct(manifest []byte, after int) string {
	m, _ := format.ParseManifest(manifest) // It has just been made.
	m.After = after
	data, _ := json.Marshal(m)
	return string(data) + "\n"
}

// commit swaps the manifest, once the release's record is in the bucket.
func (d *draft) commit(ctx context.Context, live *target.Live, history target.File) error {
	t := live.Target
	manifest := []byte(d.record.Manifest)
	// A prune runs only where a release is live.
	if live.ManifestVersion != "" {
		needed := map[string]digest.File{}
		for _, f := range slices.Concat(d.waves...) {
			needed[f.Path] = f.File
		}
		lost, err := t.LostToPrune(ctx, needed)
		if err != nil {
			return err
		}
		if len(lost) > 0 {
			return ErrOvertaken
		}
	}
	err := Swap(ctx, t, manifest, live.ManifestVersion)
	if !errors.Is(err, bucket.ErrChanged) {
		return err
	}
	if _, old := live.Listing.Objects[history.Path]; !old {
		retract(ctx, t, history.Path, manifest)
	}
	return ErrOvertaken
}

// Swap replaces the manifest, unless it has changed. A write that seems to fail may
// have landed, so it looks before it says so.
func Swap(ctx context.Context, t *target.Target, manifest []byte, old bucket.Version) error {
	err := t.Bucket.Swap(ctx, format.ManifestPath, manifest, old)
	if err == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLook)
	defer cancel()
	now, _, unread := t.Bucket.Get(ctx, format.ManifestPath)
	switch {
	case unread == nil && bytes.Equal(now, manifest):
		return nil
	case unread == nil, errors.Is(unread, bucket.ErrNotFound), errors.Is(err, bucket.ErrChanged):
		return err
	}
	unknown := problem.Refusal("", "The target stopped answering during the last write, so the release may or may not be live.",
		"Players have a whole release either way. Try again.")
	return append(problem.From(err), unknown.Offering(problem.ShowHistory))
}

// retract takes a release that lost the race out of the history, unless a later one
// stems from it. A failure here leaves a whole release that was never live, as an
// interruption would.
func retract(ctx context.Context, t *target.Target, path string, manifest []byte) {
	s, err := t.Snapshot(ctx, format.HistoryDir)
	if err != nil || bytes.Equal(s.Manifest, manifest) {
		return
	}
	for _, later := range s.History {
		if later.Path == path {
			_ = t.Bucket.Delete(ctx, []string{path})
			return
		}
		r, err := t.ReadRecord(ctx, later.Path)
		if err != nil || r.Parent == path {
			return
		}
	}
}
