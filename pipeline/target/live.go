package target

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
)

// Snapshot is a target's manifest, and a listing taken after it, which therefore
// shows all that the manifest names.
type Snapshot struct {
	Target   *Target
	Manifest []byte
	// ManifestVersion is empty when there is no manifest.
	ManifestVersion bucket.Version
	Listing         Listing
	// History is newest first.
	History []Listed
}

// Snapshot reads the manifest, and lists the keys that start with prefix.
func (t *Target) Snapshot(ctx context.Context, prefix string) (s Snapshot, err error) {
	s.Target = t
	s.Manifest, s.ManifestVersion, err = t.Bucket.Get(ctx, format.ManifestPath)
	if err != nil && !errors.Is(err, bucket.ErrNotFound) {
		return s, err
	}
	s.Listing, err = t.list(ctx, prefix)
	s.History = s.Listing.history()
	return s, err
}

// candidates returns the records that may be the live release's, likeliest first.
func (s Snapshot) candidates() ([]Listed, error) {
	if s.ManifestVersion == "" {
		return s.History, nil // If the manifest was deleted, the team's work must outlive that.
	}
	_, err := format.ParseManifest(s.Manifest)
	if err != nil && len(s.History) > 0 && !json.Valid(s.Manifest) {
		err = problem.Refusal(format.ManifestPath, "The target's copy is damaged.", "Restore an earlier release.").Offering(problem.RollBack)
	}
	hash := digest.Of(s.Manifest).Short()
	return slices.DeleteFunc(slices.Clone(s.History), func(l Listed) bool { return l.manifest != hash }), err
}

// Live is a target as it was at one moment. Its Release is empty if nothing is
// live, and its Past takes in every rollback.
type Live struct {
	Snapshot
	Release
	// Path is that of the live release's record, or empty if it has none that is sound.
	Path string
	// Origin is empty until a record has given the target one.
	Origin string
}

// Read finds out what is live. It makes no request for any file of the release.
func (t *Target) Read(ctx context.Context) (*Live, error) {
	s, err := t.Snapshot(ctx, "")
	if err != nil {
		return nil, err
	}
	candidates, err := s.candidates()
	if err != nil {
		return nil, err
	}
	l := &Live{Snapshot: s, Release: Release{Catalog: asset.Catalog{}, Past: map[string]asset.Past{}}}
	for _, listed := range candidates {
		err := l.load(ctx, listed)
		if !errors.Is(err, ErrDamaged) {
			return l, err
		}
	}
	return l, nil
}

func (l *Live) load(ctx context.Context, from Listed) error {
	r, err := l.Target.ReadRecord(ctx, from.Path)
	if err != nil {
		return err
	}
	l.Origin = r.Origin
	if l.ManifestVersion == "" && r.Parent == "" {
		return nil // The first publish stopped short of its manifest.
	}
	release, err := l.Target.ReadRelease(ctx, r)
	if err != nil {
		return err
	}
	l.Release = release
	l.Path = from.Path
	return l.findUndone(ctx)
}

// findUndone works out what rollbacks did, since they write no record: they undid
// whatever the later releases that were once live have, and this one lacks.
func (l *Live) findUndone(ctx context.Context) error {
	versions := l.Versions()
	l.addUndone(versions, Release{Record: Record{Undone1: l.Record.Undone1}})
	parents := map[string]bool{}
	for _, later := range l.History {
		if later.Number <= l.Record.Number {
			break
		}
		r, err := l.Target.ReadRecord(ctx, later.Path)
		parents[r.Parent] = true
		l.Origin = cmp.Or(l.Origin, r.Origin)
		_, marked := l.Listing.Objects[later.RollbackMark().Path]
		// Version 1 left no mark.
		if err == nil && (marked || parents[later.Path] || r.Version == 1) {
			var changed lock.Contents
			shared := func(path string) bool { return l.Record.Documents[path].Hash != "" }
			changed, err = l.Target.ReadGroups(ctx, slices.DeleteFunc(r.GroupPaths(), shared))
			l.addUndone(versions, Release{r, changed.Catalog, changed.Past})
		}
		if err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
	}
	return nil
}

func (l *Live) addUndone(live map[string]digest.Content, later Release) {
	add := func(path string, revisions []asset.Revision, removals []string) {
		past := l.Past[path]
		revisions = slices.DeleteFunc(slices.Clone(revisions), func(r asset.Revision) bool {
			return r == "" || r.Is("") || r.Is(live[path])
		})
		past.Undone = asset.Union(past.Undone, revisions)
		past.Removals = asset.Union(past.Removals, removals)
		if !past.IsZero() {
			l.Past[path] = past
		}
	}
	for path, source := range later.Sources() {
		add(path, append(slices.Clip(source.Undone), source.Revision()), source.Removals)
	}
	for path, revs := range later.Record.Undone1 {
		for _, rev := range revs {
			add(path, []asset.Revision{lock.Revision1(rev)}, nil)
		}
	}
}

// Unrecorded reports whether a release is live that nothing can be merged with.
func (l *Live) Unrecorded() bool { return l.ManifestVersion != "" && l.Path == "" }

// Finished returns the catalogs whose pictures may be in the target, best first:
// what shards have left since the live release, that release, and older shares.
func (l *Live) Finished(ctx context.Context) ([]asset.Catalog, error) {
	paths := append(slices.Sorted(slices.Values(l.Listing.Shares())), l.Path)
	slices.SortStableFunc(paths, func(a, b string) int {
		return l.Listing.Objects[b].Modified.Compare(l.Listing.Objects[a].Modified)
	})
	all := make([]asset.Catalog, len(paths))
	return all, Each(ctx, paths, func(ctx context.Context, i int, path string) error {
		if path == l.Path {
			all[i] = l.Catalog
			return nil
		}
		share, err := l.Target.ReadGroups(ctx, []string{path})
		all[i] = share.Catalog
		if errors.Is(err, ErrDamaged) {
			return nil // Its pictures are encoded again.
		}
		return err
	})
}
