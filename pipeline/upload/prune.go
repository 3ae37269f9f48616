package upload

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
)

// Retention says what a prune spares. The live release is always spared, and so
// are later ones that it was rolled back from.
type Retention struct {
	// Releases is how many of the newest to keep.
	Releases int
	// Grace spares younger files, and any release that was live so recently that
	// a match may still be using it.
	Grace time.Duration
}

// DefaultRetention keeps ten releases and a week.
func DefaultRetention() Retention { return Retention{Releases: 10, Grace: 7 * 24 * time.Hour} }

// Prune is a plan to delete files, to be shown before it is run.
type Prune struct {
	// Files is in order of key, and Bytes is their size.
	Files []bucket.Object
	Bytes size.FileBytes
	// Releases holds the numbers of those that could no longer be restored.
	Releases []int

	target Target
	keep   Retention
}

// survey is a target's files, sorted by whether they are of any more use.
type survey struct {
	// unused holds the old files that no kept release names, by key in NFC.
	unused  listing
	dropped []release
}

// PlanPrune finds the files of ours that no kept release names. It deletes nothing.
func (t Target) PlanPrune(ctx context.Context, keep Retention) (*Prune, error) {
	found, err := t.survey(ctx, keep)
	if err != nil {
		return nil, err
	}
	ours, err := t.ours(ctx, found)
	if err != nil {
		return nil, err
	}
	p := &Prune{target: t, keep: keep}
	for _, key := range ours {
		p.Files, p.Bytes = append(p.Files, found.unused[key]), p.Bytes+found.unused[key].Bytes
	}
	for _, r := range slices.Backward(found.dropped) {
		p.Releases = append(p.Releases, r.Number)
	}
	p.Releases = slices.Compact(p.Releases)
	return p, nil
}

func (t Target) survey(ctx context.Context, keep Retention) (survey, error) {
	s, err := t.snapshot(ctx, "")
	if err != nil || s.version == "" && len(s.history) == 0 {
		return survey{}, err
	}
	all, err := s.releases(ctx)
	if err != nil {
		return survey{}, err
	} else if !slices.ContainsFunc(all, func(r release) bool { return r.Live }) {
		return survey{}, failure(format.ManifestPath, "The target has no record of a live release, so nothing in it is known to be unused.",
			"Publish or roll back first.")
	}
	cutoff := time.Now().Add(-keep.Grace)
	kept, dropped := keep.split(all, cutoff)
	shares := slices.DeleteFunc(s.objects.records(shardsDir), func(p string) bool { return s.objects[p].Modified.Before(cutoff) })
	named, err := t.namedBy(ctx, kept, shares)
	if errors.Is(err, errDamaged) {
		return survey{}, failure("", "What a kept release needs cannot be told: "+err.Error()+".", "Publish again, and keep fewer releases.")
	}
	found := survey{unused: listing{}, dropped: dropped}
	for key, o := range s.objects {
		if _, needed := named[key]; !needed && o.Modified.Before(cutoff) && s.objects.couldBeOurs(key) {
			found.unused[key] = o
		}
	}
	return found, err
}

// split takes releases newest first.
func (keep Retention) split(all []release, cutoff time.Time) (kept, dropped []release) {
	recent := map[string]bool{}
	pastLive, replacedAt, count := false, time.Time{}, 0
	for _, r := range all {
		if !r.Aside {
			count++
		}
		young := r.Time.After(cutoff)
		if !pastLive || young || recent[r.path] || replacedAt.After(cutoff) || count <= keep.Releases {
			kept = append(kept, r)
		} else {
			dropped = append(dropped, r)
		}
		// Nothing dates a rollback, so the release that it left counts as replaced
		// by the next publish, as does the one that it restored.
		recent[r.record.Parent] = recent[r.record.Parent] || young
		pastLive, replacedAt = pastLive || r.Live, r.Time
	}
	return kept, dropped
}

// namedBy returns the files of some releases and shards, with their records.
func (t Target) namedBy(ctx context.Context, releases []release, shares []string) (map[string]digest.File, error) {
	named, lists := map[string]digest.File{}, map[string]bool{}
	for _, r := range releases {
		named[r.path] = digest.File{}
		maps.Copy(named, r.record.Files)
		for _, group := range r.record.Groups {
			lists[group] = true
		}
	}
	for _, share := range shares {
		named[share], lists[share] = digest.File{}, true
	}
	parts := make([]map[string]digest.File, len(lists))
	err := each(ctx, slices.Collect(maps.Keys(lists)), func(ctx context.Context, i int, list string) error {
		entries, err := t.entries(ctx, []string{list})
		parts[i] = record{}.named(entries)
		return err
	})
	for _, part := range parts {
		maps.Copy(named, part)
	}
	return named, err
}

// couldBeOurs rules out other names, and another release below this one's root.
func (l listing) couldBeOurs(key string) bool {
	for dir := path.Dir(key); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, nested := l[dir+"/"+format.ManifestPath]; nested {
			return false
		}
	}
	_, hashed := format.HashIn(key)
	return format.SafePath(key) && (bucket.IsPartial(key) || hashed && format.ContentType(key) != format.ContentType(""))
}

// ours returns the unused files that we wrote, in order: those that a dropped
// release names, and those of interrupted publishes, which are known by having
// their own hash in their names. A bundler's files can look just the same.
func (t Target) ours(ctx context.Context, found survey) ([]string, error) {
	named, err := t.namedBy(ctx, found.dropped, nil)
	if err != nil && !errors.Is(err, errDamaged) {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(found.unused))
	err = each(ctx, slices.Clone(keys), func(ctx context.Context, i int, key string) error {
		if _, known := named[key]; known || bucket.IsPartial(key) {
			return nil
		}
		data, _, err := t.Bucket.Get(ctx, found.unused[key].Key)
		if !matchesName(key, data) {
			keys[i] = ""
		}
		if errors.Is(err, bucket.ErrNotFound) {
			return nil
		}
		return err
	})
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" }), err
}

// Run deletes the planned files, apart from any that have come into use since,
// and returns how many.
func (p *Prune) Run(ctx context.Context) (deleted int, err error) {
	if len(p.Files) == 0 {
		return 0, nil
	}
	var planned []string
	for _, o := range p.Files {
		planned = append(planned, norm.NFC.String(o.Key))
	}
	ctx, cancel := context.WithTimeout(ctx, pruneTime)
	defer cancel()
	posted, err := p.target.post(ctx, planned)
	if err != nil {
		return 0, err
	}
	found, err := p.target.survey(ctx, p.keep)
	if err == nil {
		if deleted, err = p.delete(ctx, planned, found.unused); err != nil {
			return deleted, err // The notice stays, because a delete that timed out may yet land.
		}
	}
	return deleted, errors.Join(err, p.target.Bucket.Delete(context.WithoutCancel(ctx), []string{posted}))
}

// delete takes the history first, so that no release is on offer without its files.
func (p *Prune) delete(ctx context.Context, planned []string, unused listing) (int, error) {
	var history, rest []string
	for _, key := range planned {
		if o, still := unused[key]; still && historyName.MatchString(key) {
			history = append(history, o.Key)
		} else if still {
			rest = append(rest, o.Key)
		}
	}
	if err := p.target.Bucket.Delete(ctx, history); err != nil {
		return 0, err
	}
	if err := p.target.Bucket.Delete(ctx, rest); err != nil {
		return len(history), err
	}
	return len(history) + len(rest), nil
}
