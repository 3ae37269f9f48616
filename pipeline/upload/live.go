package upload

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/lock"
)

// snapshot is a target's manifest, and a listing taken after it, which
// therefore shows all that the manifest names.
type snapshot struct {
	target   Target
	manifest []byte
	// version is empty when there is no manifest.
	version bucket.Version
	objects listing
	history []listed
}

func (t Target) snapshot(ctx context.Context, prefix string) (snapshot, error) {
	s := snapshot{target: t}
	var err error
	if s.manifest, s.version, err = t.Bucket.Get(ctx, format.ManifestPath); err != nil && !errors.Is(err, bucket.ErrNotFound) {
		return s, err
	}
	s.objects, err = t.list(ctx, prefix)
	s.history = s.objects.history()
	return s, err
}

// current returns the records that fit the live manifest, newest first. They
// differ only in what a player never sees.
func (s snapshot) current() []listed {
	hash := digest.Of(s.manifest).Short()
	return slices.DeleteFunc(slices.Clone(s.history), func(l listed) bool { return s.version == "" || l.manifest != hash })
}

// Live is a target as it was at one moment.
type Live struct {
	// Entries is what the live release was made from.
	Entries lock.Entries
	// Undone holds the revisions of entries that a rollback took out.
	Undone map[string][]string
	// Number is the live release's, or 0 if there is none.
	Number int

	snapshot
	record record
	// path is the record's, or empty if the live release has none that is sound.
	path string
}

// Read finds out what is live. It makes no request for any file of the release.
func (t Target) Read(ctx context.Context) (*Live, error) {
	s, err := t.snapshot(ctx, "")
	if err != nil {
		return nil, err
	}
	candidates := s.current()
	if s.version != "" {
		if err := s.check(); err != nil {
			return nil, err
		}
	} else if len(s.history) > 0 && s.history[0].number > 1 {
		candidates = s.history // The manifest was deleted, and the team's work must outlive that.
	}
	live := &Live{Entries: lock.Entries{}, snapshot: s}
	for _, l := range candidates {
		if err := live.load(ctx, l); err == nil {
			return live, live.findUndone(ctx)
		} else if !errors.Is(err, errDamaged) {
			return nil, err
		}
	}
	return live, nil
}

// check refuses a manifest that is not ours to read.
func (s snapshot) check() error {
	_, err := format.ParseManifest(s.manifest)
	if err != nil && len(s.history) > 0 && !json.Valid(s.manifest) {
		return failure(format.ManifestPath, "The target's copy is damaged.", "Restore it with `kiln rollback`.")
	}
	return err
}

func (l *Live) load(ctx context.Context, from listed) error {
	r, err := l.target.record(ctx, from.path)
	if err != nil {
		return err
	}
	entries, err := l.target.entries(ctx, r.groupPaths())
	if err == nil && (l.version != "" || r.Parent != "") {
		l.Entries, l.Number, l.record, l.path = entries, r.Number, r, from.path
	}
	return err
}

// findUndone works out what a rollback did, since it writes only the manifest:
// it undid whatever later releases have and the live one lacks.
func (l *Live) findUndone(ctx context.Context) error {
	l.Undone = stillUndone(l.record.Undone, l.Entries)
	for _, later := range l.history {
		if later.number <= l.Number {
			break
		}
		r, err := l.target.record(ctx, later.path)
		var entries lock.Entries
		if err == nil {
			shared := func(path string) bool { return l.record.Files[path].Hash != "" }
			entries, err = l.target.entries(ctx, slices.DeleteFunc(r.groupPaths(), shared))
		}
		if err != nil && !errors.Is(err, errDamaged) {
			return err
		}
		for key, e := range entries {
			if l.Entries.Lacks(key, e.Rev) && !slices.Contains(l.Undone[key], e.Rev) {
				l.Undone[key] = append(l.Undone[key], e.Rev)
			}
		}
	}
	return nil
}

func stillUndone(undone map[string][]string, es lock.Entries) map[string][]string {
	still := map[string][]string{}
	for key, revs := range undone {
		for _, rev := range slices.Sorted(slices.Values(revs)) {
			if es.Lacks(key, rev) {
				still[key] = append(still[key], rev)
			}
		}
	}
	return still
}

// unrecorded reports whether a release is live that nothing can be merged with.
func (l *Live) unrecorded() bool { return l.version != "" && l.path == "" }

// Has reports whether the target holds a sound copy of a file.
func (l *Live) Has(path string, f digest.File) bool { return l.objects.holds(path, f) }

// Download hands each of some files to keep. It passes over any that the target
// lacks, or holds with other bytes.
func (l *Live) Download(ctx context.Context, files map[string]digest.File, keep func([]byte) error) error {
	return each(ctx, slices.Collect(maps.Keys(files)), func(ctx context.Context, _ int, path string) error {
		data, _, err := l.target.Bucket.Get(ctx, path)
		if err == nil && digest.Of(data) == files[path].Hash {
			return keep(data)
		} else if errors.Is(err, bucket.ErrNotFound) {
			return nil
		}
		return err
	})
}
