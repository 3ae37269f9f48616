package workdir

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/git"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// A removal is kept twice. The lock takes it to teammates and to CI, and the
// folder's own copy outlives a lock that git replaces.

// removals returns those that stand. A file that is back cancels its removal, unless
// it may be only an untouched copy of what someone else removed.
func (f *Folder) removals(ctx context.Context, openRepo func() *git.Repo) map[string]asset.Removal {
	all := copyOf(f.lock.Removals)
	maps.Copy(all, f.own)
	repo := sync.OnceValue(openRepo)
	maps.DeleteFunc(all, func(path string, removal asset.Removal) bool {
		file, here := f.file(path)
		if !here {
			return false
		}
		_, own := f.own[path]
		return own || !removal.Of.Is(file.Version) || repo() != nil && repo().LooksAfter(ctx, path)
	})
	return all
}

func (f *Folder) ownAmong(removals map[string]asset.Removal) map[string]asset.Removal {
	own := copyOf(f.own)
	maps.DeleteFunc(own, func(path string, _ asset.Removal) bool { return removals[path].ID == "" })
	return own
}

func withoutSourcesOf(removals map[string]asset.Removal, c asset.Catalog) map[string]asset.Removal {
	left := copyOf(removals)
	maps.DeleteFunc(left, func(path string, _ asset.Removal) bool {
		_, ok := c.Source(path)
		return ok
	})
	return left
}

// Remove marks art as removed, so that the next publish to each target takes it out
// of the release, and returns its paths. A name is as for [asset.Named]. It refuses
// art that is still in the project, which the next build would put back.
func Remove(ctx context.Context, dir string, names []string) (paths []string, err error) {
	err = editRemovals(ctx, dir, func(f *Folder, marks ...map[string]asset.Removal) error {
		paths, err = Named(f.Project, f.lock.Catalog.Kinds(), names)
		if err != nil {
			return err
		}
		sources, err := f.Project.Scan(ctx)
		here := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			_, found := sources.Find(path)
			return !found
		})
		if len(here) > 0 {
			return problem.Refusal("", "Nothing was removed, because the next build would put back what is still in this folder: "+problem.FirstFew(here)+".",
				"Delete that art, move it out or ignore it with a rule, and then remove it.")
		}
		if err != nil {
			return err
		}
		to := map[string]string{}
		for _, path := range paths {
			to[path] = ""
		}
		return f.mark(ctx, to, marks)
	})
	return paths, err
}

// MarkMoved records that some files have new paths, which are given by their old ones. The
// next publish to each target takes an old name out as it puts the new one in. An empty
// new path means that the file was deleted. The marks of the paths in back are cancelled.
func MarkMoved(ctx context.Context, dir string, to map[string]string, back []string) error {
	return editRemovals(ctx, dir, func(f *Folder, marks ...map[string]asset.Removal) error {
		for _, path := range back {
			for _, removals := range marks {
				delete(removals, path)
			}
		}
		return f.mark(ctx, to, marks)
	})
}

// mark makes a removal for each old path that the lock has, and cancels any of a new one.
func (f *Folder) mark(ctx context.Context, to map[string]string, marks []map[string]asset.Removal) error {
	locked := f.lock.Catalog.Versions()
	paths := slices.DeleteFunc(slices.Collect(maps.Keys(to)), func(path string) bool { return locked[path] == "" })
	versions := f.lastHad(ctx, paths)
	id := strings.ToLower(rand.Text()[:8])
	for _, removals := range marks {
		for path, earlier := range removals {
			if next, movedAgain := to[earlier.To]; movedAgain {
				earlier.To = next
				removals[path] = earlier
			}
		}
		for path, version := range versions {
			removals[path] = asset.Removal{ID: id, Of: asset.RevisionOf(version, 0), To: to[path]}
		}
		for _, path := range to {
			delete(removals, path)
		}
	}
	return f.writeHeld(f.heldNow(marks[0]))
}

// awaits reports whether a removal is half of a rename whose new name the folder knows nothing of.
func (f *Folder) awaits(r asset.Removal) bool {
	if _, here := f.file(r.To); here || r.To == "" {
		return false
	}
	_, locked := f.lock.Catalog.Source(r.To)
	return !locked && f.lock.Removals[r.To].ID == ""
}

// lastHad returns the version that the folder last had at each of some paths. The lock's
// line stands in only for art that it never had, since that may name a teammate's repaint.
func (f *Folder) lastHad(ctx context.Context, paths []string) map[string]digest.Content {
	versions := map[string]digest.Content{}
	for _, path := range paths {
		versions[path] = ""
	}
	var evidence map[string]tracked
	if len(paths) == 0 {
		return versions
	}
	if repo := git.Open(ctx, f.Project.Dir); repo != nil {
		evidence, _ = f.gitEvidence(ctx, repo, versions, func(string) bool { return true }) // The folder's own list remains.
	}
	for _, path := range paths {
		line, _ := f.lock.Catalog.Source(path)
		noted, committed := lastFile(revisionsOf(f.held[path])), lastFile(evidence[path].history)
		versions[path] = cmp.Or(committed, noted, line.Version)
		if asset.RevisionOf(line.Version, 0).Is(noted) {
			versions[path] = noted
		}
	}
	return versions
}

// lastFile returns the last version in a history that is not the file's absence.
func lastFile(history []asset.Revision) digest.Content {
	for _, r := range slices.Backward(history) {
		if !r.Is("") {
			return r.Version()
		}
	}
	return ""
}

// editRemovals lets edit change the lock's removals and the folder's own, and writes both.
func editRemovals(ctx context.Context, dir string, edit func(f *Folder, marks ...map[string]asset.Removal) error) error {
	p, err := project.Open(dir)
	if err != nil {
		return err
	}
	unlock, err := LockProject(ctx, p.Dir, nil)
	if err != nil {
		return err
	}
	defer unlock()
	f, _, err := Open(p, cache.Open(p.Path(project.CacheDir)), nil)
	if err != nil {
		return err
	}
	next, own := f.lock, copyOf(f.own)
	next.Removals = copyOf(f.lock.Removals)
	next.Shared = copyOf(f.lock.Shared)
	if err := edit(f, next.Removals, own); err != nil {
		return err
	}
	return f.writeLock(next, own)
}

// Named returns the paths that some names stand for, as people type them.
func Named(p *project.Project, kinds map[string]asset.Kind, names []string) (paths []string, err error) {
	var unknown problem.List
	for _, typed := range names {
		name := typed
		if rel, err := filepath.Rel(p.Dir, name); err == nil {
			name = rel
		}
		found := asset.Named(kinds, path.Clean(norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))))
		paths = append(paths, found...)
		if len(found) == 0 {
			unknown = append(unknown, problem.Refusal(typed, "The project has no art of that name.",
				"Give its path from the project's folder. If someone else published it, pull their lock or publish first."))
		}
	}
	if len(unknown) > 0 {
		return nil, unknown
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
