package workdir

import (
	"context"
	"errors"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/internal/git"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// Build is a folder's files laid over its lock. It knows no target.
type Build struct {
	Selection
	folder   *Folder
	removals map[string]asset.Removal
}

// ForBuild selects every file, less the untouched copies of what was removed.
func (f *Folder) ForBuild(ctx context.Context, allowRemovals bool) *Build {
	b := &Build{folder: f, removals: f.removals(ctx, func() *git.Repo { return git.Open(ctx, f.Project.Dir) })}
	maps.DeleteFunc(b.removals, func(_ string, removal asset.Removal) bool { return f.awaits(removal) })
	var removed []string
	for path, removal := range b.removals {
		// A removal that the lock has lost does not take out what a teammate has put there since.
		if line, _ := f.lock.Catalog.Source(path); f.lock.Removals[path] == removal || removal.Of.Is(line.Version) {
			removed = append(removed, path)
		}
		if _, here := f.Sources.Find(path); here {
			b.Problems = append(b.Problems, problem.Problem{
				Kind:     problem.HeldOut,
				Severity: problem.Note, Path: path, Text: "It was removed from the release, and stays out.",
				Fix: "Delete it, or publish it again.", Action: problem.Overwrite,
			})
		}
	}
	b.Settings = f.Project.Settings
	b.Files = slices.DeleteFunc(slices.Clone(f.files), func(file source.File) bool { return b.removals[file.Path].ID != "" })
	b.Carried = f.lock.Catalog.Without(removed)
	b.Known = func(group, key string) []asset.Picture {
		if p := f.lock.Catalog[group].Pictures[key]; p.Published {
			return []asset.Picture{p}
		}
		return nil
	}
	b.MayDrop = func(string) bool { return allowRemovals }
	b.Problems = slices.Concat(b.Problems, f.Sources.Problems, f.absentNotes(b.Carried))
	return b
}

// Save writes dist and then the lock.
func (b *Build) Save(ctx context.Context, release *fingerprint.Release) (problem.List, error) {
	f := b.folder
	notes, err := f.writeDist(ctx, release)
	if err != nil {
		return nil, err
	}
	next := lock.Empty()
	next.Catalog = release.Catalog
	maps.Copy(next.Shared, f.lock.Shared)
	next.Removals = withoutSourcesOf(b.removals, release.Catalog)
	return notes, errors.Join(f.writeHeld(f.heldNow(b.removals)), f.writeLock(next, f.ownAmong(b.removals)))
}
