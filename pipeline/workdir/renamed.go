package workdir

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Locked is a source in the lock.
type Locked struct {
	Version digest.Content
	// Had means that this folder has held a file at its path.
	Had bool
}

// Kept returns the sources in a project's lock that are not marked as removed, by path.
func Kept(p *project.Project) (map[string]Locked, error) {
	f, _, err := Open(p, cache.Open(p.Path(project.CacheDir)), nil)
	if err != nil {
		return nil, err
	}
	kept := map[string]Locked{}
	for path, s := range f.lock.Catalog.Sources() {
		if !f.marked(path) {
			kept[path] = Locked{s.Version, len(f.held[path]) > 0}
		}
	}
	return kept, nil
}

func (f *Folder) marked(path string) bool {
	return f.own[path].ID != "" || f.lock.Removals[path].ID != ""
}

// renamedByHand offers to complete each rename that was made outside Spritekiln: a file that
// this folder had is gone, and a new one that has never been published has its content. It
// also returns the old paths.
func (f *Folder) renamedByHand() (offers problem.List, old map[string]bool) {
	left, came := f.Store.Moved()
	if len(left) == 0 {
		return nil, nil
	}
	gone, arrived := map[string]digest.Content{}, map[string]digest.Content{}
	for disk, content := range left {
		// The cache also knows the files of dist and of a target, which have hashed names.
		_, hashed := format.HashIn(disk)
		if path, inside := project.Within(disk, f.Project.Dir); inside && !hashed && !strings.HasPrefix(path, ".") {
			gone[norm.NFC.String(path)] = content
		}
	}
	var stay []string
	for _, file := range f.files {
		stay = append(stay, file.Path)
		if came[file.Disk] != "" && len(f.lock.Shared[file.Path]) == 0 {
			arrived[file.Path] = came[file.Disk]
		}
	}
	// A file that has been moved with Spritekiln is accounted for.
	for _, removals := range []map[string]asset.Removal{f.own, f.lock.Removals} {
		for path, removal := range removals {
			delete(gone, path)
			delete(arrived, removal.To)
		}
	}
	renames, matters := f.pair(gone, arrived)
	old = map[string]bool{}
	for _, row := range merge.ByFolder(renames, slices.Values(stay)) {
		inRow := func(path string) bool { return path == row.From || strings.HasPrefix(path, row.From+"/") }
		if slices.ContainsFunc(matters, inRow) {
			offers = append(offers, renameOffer(row))
		}
	}
	for _, path := range matters {
		old[path] = true
	}
	return offers, old
}

// pair returns the renames, and those of their old paths that still hold something: a line in the
// lock, a sidecar or a rule. A file may have had several names, so such paths are paired first.
func (f *Folder) pair(gone, arrived map[string]digest.Content) (renames []merge.Rename, matters []string) {
	loses := f.Project.Settings.Loses()
	holds := func(file string) bool {
		_, locked := f.lock.Catalog.Source(file)
		_, hasSidecar := f.Sources.Sidecars[file]
		return locked || hasSidecar
	}
	hasOwnRule := func(file string) bool { return loses(file, path.Join(path.Dir(file), project.AnyPicture)) }
	for _, first := range []func(string) bool{holds, hasOwnRule, func(string) bool { return true }} {
		some := maps.Clone(gone)
		maps.DeleteFunc(some, func(file string, _ digest.Content) bool { return !first(file) })
		for _, r := range merge.Pair(some, arrived) {
			delete(gone, r.From)
			delete(arrived, r.To)
			renames = append(renames, r)
			if holds(r.From) || loses(r.From, r.To) {
				matters = append(matters, r.From)
			}
		}
	}
	return renames, matters
}

func renameOffer(r merge.Rename) problem.Problem {
	text := "It seems to have been renamed to " + r.To + "."
	if r.Files > 0 {
		text = fmt.Sprintf("Its %s seem to have been moved to %s.", size.Plural(r.Files, "file"), r.To)
	}
	return problem.Problem{
		Severity: problem.Warning, Kind: problem.Renamed, Path: r.From, To: r.To, Action: problem.Move, Text: text,
		Fix: "Until it is made a rename, its settings stay behind and a publish leaves the old name live.",
	}
}
