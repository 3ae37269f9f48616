// Package move plans the renaming, moving and deleting of art: which files go with it, what
// the rules and each unit.json must then say, and which names leave the release. It checks
// all that it can first, and changes nothing itself.
package move

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// Art is a project's folder as it is now. It makes one plan. Its paths are in NFC.
type Art struct {
	project *project.Project
	// entries holds every file and folder, published or not, apart from hidden ones.
	entries map[string]entry
	// paths holds the keys of entries, in order.
	paths []string
	// locked holds the sources in the lock that are not marked as removed.
	locked map[string]workdir.Locked
	// sidecars holds what each file's own says, by the file's path.
	sidecars map[string]project.Sidecar
	// merged holds the folders whose files join those of another.
	merged []string
}

type entry struct {
	// disk is its path in the project as the disk spells it.
	disk                 string
	folder, source, link bool
	// output means that it is a folder that is published to.
	output bool
	// made means that it was moved by hand already, to disk.
	made bool
}

// Survey lists the project in dir.
func Survey(ctx context.Context, dir string) (*Art, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	sources, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	a := &Art{project: p, entries: map[string]entry{}, sidecars: map[string]project.Sidecar{}}
	for file, found := range sources.Sidecars {
		a.sidecars[file] = found.Sidecar
	}
	a.locked, err = workdir.Kept(p)
	if err != nil {
		return nil, err
	}
	// A folder comes before those in it.
	for _, folder := range append([]string{"."}, sources.Folders...) {
		if err := a.list(folder, sources); err != nil {
			return nil, err
		}
	}
	a.paths = slices.Sorted(maps.Keys(a.entries))
	return a, nil
}

// list takes each folder that it finds for output, until the scan's own list has it.
func (a *Art) list(folder string, sources project.Sources) error {
	listing, err := os.ReadDir(a.project.Path(folder))
	if folder != "." {
		key := norm.NFC.String(folder)
		a.entries[key] = entry{disk: folder, folder: true, link: a.entries[key].link}
	}
	for _, listed := range listing {
		if project.Junk(listed.Name()) {
			continue
		}
		disk := path.Join(folder, listed.Name())
		key := norm.NFC.String(disk)
		_, isSource := sources.Find(key)
		a.entries[key] = entry{
			disk: disk, source: isSource, folder: listed.IsDir(), link: listed.Type()&os.ModeSymlink != 0,
			output: listed.IsDir() && !project.ConflictCopy(listed.Name()),
		}
	}
	return err
}

func (a *Art) has(p string) bool { return a.entries[p].disk != "" }

// isSource reports whether a path is that of published art, here or only in the lock.
func (a *Art) isSource(p string) bool { return a.entries[p].source || a.locked[p].Version != "" }

// below returns all that is in a folder, at any depth.
func (a *Art) below(folder string) []string {
	start := folder + "/"
	first, _ := slices.BinarySearch(a.paths, start)
	end := first
	for end < len(a.paths) && strings.HasPrefix(a.paths[end], start) {
		end++
	}
	return a.paths[first:end:end]
}

func within(p, folder string) bool { return p == folder || strings.HasPrefix(p, folder+"/") }

// absent returns the lock's sources that are not in the folder, in order.
func (a *Art) absent() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.locked)), a.has)
}

// mapping gives new paths by old ones. What is in a folder goes with it, unless it is listed too.
type mapping map[string]string

// of returns where a path goes, which is "" if it is deleted.
func (m mapping) of(p string) (to string, moves bool) {
	for start := p; start != "."; start = path.Dir(start) {
		to, moves := m[start]
		switch {
		case moves && to == "":
			return "", true
		case moves:
			return to + strings.TrimPrefix(p, start), true
		}
	}
	return p, false
}

// speller writes the folders of a path as the project has them, so that Units/Orcs is units/orcs.
type speller map[string]string

func (a *Art) speller() speller {
	s := speller{}
	for _, p := range a.paths {
		if a.entries[p].folder {
			s[p] = p
			s["/"+format.Fold(p)] = p
		}
	}
	return s
}

func (s speller) folder(p string) string {
	switch {
	case p == "." || s[p] != "":
		return p
	case s["/"+format.Fold(p)] != "":
		return s["/"+format.Fold(p)]
	}
	return s.parents(p)
}

// parents leaves the last name as it is, since its capitals may be what is to change.
func (s speller) parents(p string) string { return path.Join(s.folder(path.Dir(p)), path.Base(p)) }
