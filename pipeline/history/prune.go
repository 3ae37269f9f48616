package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// Retention says what a prune spares. The live release is always spared, and so
// are pinned ones, and later ones that it was rolled back from.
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
	// Links holds the immutable manifests among Files. A game build that opens one would
	// get no art.
	Links []target.Link

	target *target.Target
	keep   Retention
}

// survey is a target's files, sorted by whether they are of any more use.
type survey struct {
	// unused holds the old files that no kept release names, by key in NFC. They
	// need not be ours.
	unused  target.Listing
	dropped []release
}

// PlanPrune finds the files that no kept release names, and that a record shows we
// wrote. Nothing is deleted until the plan is run.
func PlanPrune(ctx context.Context, dir string, remote target.Remote, keep Retention) (*Prune, error) {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return nil, err
	}
	p := &Prune{target: t, keep: keep}
	found, err := p.survey(ctx)
	if err != nil {
		return nil, err
	}
	ours, err := writtenByUs(ctx, t, found)
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(found.unused.Objects)) {
		if o := found.unused.Objects[key]; ours[format.Fold(key)] || bucket.IsPartial(key) {
			p.Files = append(p.Files, o)
			p.Bytes += o.Bytes
		}
	}
	for _, r := range slices.Backward(found.dropped) {
		p.Releases = append(p.Releases, r.Number)
		link := t.LinkTo(r.listed.ManifestPath())
		_, deleted := found.unused.Objects[link.Manifest]
		if deleted && !slices.Contains(p.Links, link) {
			p.Links = append(p.Links, link)
		}
	}
	p.Releases = slices.Compact(p.Releases)
	return p, nil
}

func (p *Prune) survey(ctx context.Context) (survey, error) {
	s, all, err := readAll(ctx, p.target, "")
	if err != nil || s.ManifestVersion == "" && len(all) == 0 {
		return survey{}, err
	}
	if !slices.ContainsFunc(all, isLive) {
		return survey{}, problem.Refusal(format.ManifestPath, "The target has no record of a live release, so nothing in it is known to be unused.",
			"Publish or roll back first.")
	}
	err = checkPins(all)
	if err != nil {
		return survey{}, err
	}
	cutoff := time.Now().Add(-p.keep.Grace)
	isOld := func(key string) bool { return s.Listing.Objects[key].Modified.Before(cutoff) }
	kept, dropped := p.keep.split(all, cutoff)
	needed, err := namedBy(ctx, p.target, kept, slices.DeleteFunc(s.Listing.Shares(), isOld))
	if errors.Is(err, target.ErrDamaged) {
		return survey{}, problem.Refusal("", "What a kept release needs cannot be told: "+err.Error()+".", "Publish again, and keep fewer releases.")
	}
	found := survey{target.Listing{Objects: map[string]bucket.Object{}}, dropped}
	for key, o := range s.Listing.Objects {
		if !needed[format.Fold(key)] && isOld(key) && couldBeOurs(s.Listing, key) {
			found.unused.Objects[key] = o
		}
	}
	return found, err
}

// split takes releases newest first.
func (keep Retention) split(all []release, cutoff time.Time) (kept, dropped []release) {
	recent := map[string]bool{}
	var pastLive bool
	var replacedAt time.Time
	count := 0
	for _, r := range all {
		if !r.Aside {
			count++
		}
		young := r.Time.After(cutoff)
		if !pastLive || r.Pinned || young || recent[r.listed.Path] || replacedAt.After(cutoff) || count <= keep.Releases {
			kept = append(kept, r)
		} else {
			dropped = append(dropped, r)
		}
		// The release that a rollback left counts as replaced by the next publish, as
		// does the one that it restored.
		recent[r.record.Parent] = recent[r.record.Parent] || young
		pastLive = pastLive || r.Live
		replacedAt = r.Time
	}
	return kept, dropped
}

// namedBy returns the files of some releases and shares, with their records. They are
// folded, since a disk that ignores capitals lists a folder under its first spelling.
// A record that is damaged names nothing, and is the error if there is no other.
func namedBy(ctx context.Context, t *target.Target, releases []release, shares []string) (map[string]bool, error) {
	var paths []string
	lists := slices.Clone(shares)
	for _, r := range releases {
		paths = append(paths, r.listed.Path, r.listed.ManifestPath(), r.listed.RollbackMark().Path, r.listed.PinMark().Path)
		paths = slices.AppendSeq(paths, maps.Keys(r.record.Documents))
		lists = append(lists, r.record.GroupPaths()...)
	}
	lists = slices.Compact(slices.Sorted(slices.Values(lists)))
	parts := make([][]string, len(lists))
	damaged := make([]error, len(lists))
	err := target.Each(ctx, lists, func(ctx context.Context, i int, list string) error {
		contents, err := t.ReadGroups(ctx, []string{list})
		if errors.Is(err, target.ErrDamaged) {
			damaged[i] = err
			return nil
		}
		parts[i] = slices.AppendSeq([]string{list}, maps.Keys(maps.Collect(contents.Catalog.Files())))
		return err
	})
	return target.FoldedSet(slices.Values(append(paths, slices.Concat(parts...)...))), cmp.Or(err, cmp.Or(damaged...))
}

// couldBeOurs rules out other names, and another release below this one's root.
func couldBeOurs(l target.Listing, key string) bool {
	for dir := path.Dir(key); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, nested := l.Objects[dir+"/"+format.ManifestPath]; nested {
			return false
		}
	}
	_, hashed := format.HashIn(key)
	return format.SafePath(key) && (hashed || bucket.IsPartial(key))
}

// writtenByUs returns, folded, what the dropped releases and old shares name, and
// what the notices of interrupted runs list. A name alone shows nothing, since a
// bundler's files can look just the same.
func writtenByUs(ctx context.Context, t *target.Target, found survey) (map[string]bool, error) {
	ours, err := namedBy(ctx, t, found.dropped, found.unused.Shares())
	if err != nil && !errors.Is(err, target.ErrDamaged) {
		return nil, err
	}
	for _, notice := range slices.Concat(found.unused.Records(format.UploadsDir), found.unused.Records(format.PrunesDir)) {
		paths, err := t.ReadNotice(ctx, notice)
		if errors.Is(err, target.ErrDamaged) {
			continue
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(ours, target.FoldedSet(slices.Values(append(paths, notice))))
	}
	return ours, nil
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
	ctx, cancel := context.WithTimeout(ctx, target.PruneTime)
	defer cancel()
	notice, err := p.target.PostNotice(ctx, format.PrunesDir, planned)
	if err != nil {
		return 0, err
	}
	found, err := p.survey(ctx)
	if err == nil {
		deleted, err = p.delete(ctx, planned, found.unused)
		if err != nil {
			return deleted, err // The notice stays, because a delete that timed out may yet land.
		}
	}
	return deleted, errors.Join(err, p.target.Bucket.Delete(context.WithoutCancel(ctx), []string{notice}))
}

// delete takes the history first, so that no release is on offer without its files.
func (p *Prune) delete(ctx context.Context, planned []string, unused target.Listing) (int, error) {
	var history, rest []string
	for _, key := range planned {
		o, still := unused.Objects[key]
		switch {
		case still && strings.HasPrefix(key, format.HistoryDir):
			history = append(history, o.Key)
		case still:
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
