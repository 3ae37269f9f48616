package workdir

import (
	"context"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/git"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
)

// Over selects the scanned folder's files as a publish would if another lock's catalog were
// live, and returns the renames that were made here. What it selects is only to be looked at:
// it takes any winner that either lock names, though the file may be nowhere to be had.
func (f *Folder) Over(ctx context.Context, other asset.Catalog) (Selection, []merge.Rename, error) {
	over := *f
	over.lock.Catalog = f.carriedOver(other)
	sidecars, err := f.sidecarsOver(over.lock.Catalog, func(string) bool { return true })
	if err != nil {
		return Selection{}, nil, err
	}
	over.Project = &project.Project{Dir: f.Project.Dir, Settings: f.Project.Settings.WithoutSidecars().WithSidecars(sidecars)}
	b := over.ForBuild(ctx, false)
	treatAs(b.Files, b.Settings, f.Project.Settings.Sidecar)
	b.Built = f.lock.Catalog
	b.Known = func(group, key string) []asset.Picture {
		both := []asset.Picture{other[group].Pictures[key], f.lock.Catalog[group].Pictures[key]}
		return slices.DeleteFunc(both, func(p asset.Picture) bool { return len(p.Tiers) == 0 })
	}
	f.lookIn(f.lock.Catalog, other)
	var renames []merge.Rename
	for _, from := range slices.Sorted(maps.Keys(b.removals)) {
		if to := b.removals[from].To; to != "" {
			renames = append(renames, merge.Rename{From: from, To: to})
		}
	}
	return b.Selection, renames, nil
}

// carriedOver returns the other catalog, but for each group in which the folder's own lock has
// news of art that is not here. Where art is kept out of git, such lines are the whole change.
func (f *Folder) carriedOver(other asset.Catalog) asset.Catalog {
	carried := other
	for name, own := range f.lock.Catalog {
		paths := slices.Collect(maps.Keys(own.Sources))
		isNews := func(path string) bool {
			mine, theirs := own.Sources[path], other[name].Sources[path]
			return !f.has(path) && !f.marked(path) && (mine.Version != theirs.Version || mine.SidecarText() != theirs.SidecarText())
		}
		if slices.ContainsFunc(paths, isNews) {
			carried = carried.Without(paths)
			carried[name] = own
		}
	}
	return carried
}

// Past finds the versions that a folder's files have had.
type Past struct {
	folder *Folder
	repo   *git.Repo
	// blobs holds what git has at each path, newest first.
	blobs map[string][]string
}

// Past reads git's history of the folder, if there is one. What git cannot tell is not found.
func (f *Folder) Past(ctx context.Context) *Past {
	p := &Past{folder: f, repo: git.Open(ctx, f.Project.Dir), blobs: map[string][]string{}}
	if p.repo == nil {
		return p
	}
	history, _ := p.repo.History(ctx)
	elsewhere, _ := p.repo.Elsewhere(ctx)
	for _, c := range slices.Backward(slices.Concat(elsewhere, history)) {
		if c.Blob != "" && !slices.Contains(p.blobs[c.Path], c.Blob) {
			p.blobs[c.Path] = append(p.blobs[c.Path], c.Blob)
		}
	}
	return p
}

// Read returns a version of a picture's file from the folder or from git, or nil.
func (p *Past) Read(ctx context.Context, path string, version digest.Content) (found []byte) {
	if file, here := p.folder.file(path); here && file.Version == version {
		found, _ = file.Bytes() // It may have been saved again since the scan.
	}
	if found != nil || len(p.blobs[path]) == 0 {
		return found
	}
	_ = p.repo.Read(ctx, p.blobs[path], func(_ int, data []byte) {
		if digest.Of(data) == version {
			found = slices.Clone(data)
		}
	})
	return found
}
