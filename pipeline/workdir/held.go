package workdir

import (
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
)

const (
	heldFile = project.BaseDir + "/held.json"
	// unfetchedFile lists, like heldFile, the versions whose fetch was undone. The cache may
	// have seen them, but no later file was made from them.
	unfetchedFile = project.BaseDir + "/unfetched.json"
)

// held lists the versions that a folder has had at each path, oldest first, cut to the
// digits of a revision. It is the history of the files that git does not look after.
type held map[string][]digest.Content

func readHeld(p *project.Project) (held, error) {
	h := held{}
	return h, readState(p, heldFile, &h)
}

func readUnfetched(p *project.Project) (held, error) {
	h := held{}
	return h, readState(p, unfetchedFile, &h)
}

func (h held) add(path string, versions ...digest.Content) {
	list := slices.Clone(h[path])
	for _, version := range versions {
		list = append(list, asset.RevisionOf(version, 0).Version())
	}
	h[path] = slices.Compact(list)
}

// startWith notes a version that the folder had before it first looked at a path.
func (h held) startWith(path string, version digest.Content) {
	if len(h[path]) > 0 && !slices.Contains(h[path], version) {
		h[path] = slices.Concat([]digest.Content{version}, h[path])
	}
}

// hasReturned reports whether a path has had its present version before.
func (h held) hasReturned(path string) bool {
	revisions := revisionsOf(h[path])
	return len(revisions) > 0 && revisions[len(revisions)-1].Again() > 0
}

// heldNow brings the folder's list up to date with its scan and its removals.
func (f *Folder) heldNow(removals map[string]asset.Removal) held {
	now := held(copyOf(f.held))
	for _, file := range f.files {
		if file.Version != "" {
			now.add(file.Path, append(f.previewed(file.Path, file.Disk), file.Version)...)
		}
	}
	for file := range f.Sources.Sidecars {
		if sidecar, known := f.sidecar(file); known {
			now.add(asset.SidecarPath(file), asset.SidecarVersion(sidecar.Text))
		}
	}
	for path := range removals {
		if _, here := f.file(path); !here && len(now[path]) > 0 {
			now.add(path, "")
		}
	}
	return now
}

// previewed returns the versions that only the cache has seen since the list was written.
func (f *Folder) previewed(path, disk string) []digest.Content {
	seen := slices.DeleteFunc(f.Store.Earlier(disk), func(version digest.Content) bool {
		return slices.ContainsFunc(f.unfetched[path], asset.RevisionOf(version, 0).Is)
	})
	listed := f.held[path]
	if len(listed) == 0 {
		return seen
	}
	for i, version := range slices.Backward(seen) {
		if asset.RevisionOf(version, 0).Is(listed[len(listed)-1]) {
			return seen[i+1:]
		}
	}
	return nil
}

func (f *Folder) writeHeld(next held) error {
	if maps.EqualFunc(next, f.held, slices.Equal) {
		return nil
	}
	return writeState(f.Project, heldFile, next)
}
