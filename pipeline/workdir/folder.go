// Package workdir is a working folder's side of a build or a publish: its files,
// its lock, its removals, and what it last had in common with each target. It
// gathers the evidence that a merge decides by, and records the outcome.
package workdir

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Folder is a project as one run found it.
type Folder struct {
	// Project has the sidecars that are here, over those of the lock, once the folder is scanned.
	Project *project.Project
	Store   *cache.Store
	// Sources is the last scan.
	Sources project.Sources

	files []source.File
	lock  lock.Contents
	// own holds the removals that were made in this folder.
	own             map[string]asset.Removal
	held, unfetched held
	// lockFile and heldFile are those files as they were found, or nil.
	lockFile, heldFile fs.FileInfo
}

// Selection is what a release is to be made from.
type Selection struct {
	Settings project.Settings
	// Files are laid over Carried.
	Files   []source.File
	Carried asset.Catalog
	// Built is what the lock has, where that is not Carried itself.
	Built asset.Catalog
	// Known lists the finished pictures at a key that need no encoding, best first.
	Known func(group, key string) []asset.Picture
	// Fetch gets a carried file that is not on this machine. It may be nil.
	Fetch cache.Fetch
	// MayDrop says whether a carried source may go when it cannot be kept.
	MayDrop func(path string) bool
	// Undecided means that a person must be asked before anything is published.
	Undecided bool
	Problems  problem.List
}

// Open reads a project's lock and removals. It takes the lock from an earlier Folder,
// which may be nil, if nothing that it was read with has changed, and says if it did.
func Open(p *project.Project, store *cache.Store, earlier *Folder) (f *Folder, same bool, err error) {
	f = &Folder{Project: p, Store: store}
	f.lockFile, _ = os.Stat(p.Path(lock.File)) // Reading it reports any fault.
	f.heldFile, _ = os.Stat(p.Path(heldFile))
	f.own, err = readRemovals(p)
	if err == nil {
		f.held, err = f.heldSince(earlier)
	}
	if err == nil {
		f.unfetched, err = readUnfetched(p)
	}
	if err != nil {
		return nil, false, err
	}
	same = f.follows(earlier)
	if same {
		f.lock = earlier.lock
	} else {
		f.lock, err = lock.Read(p.Dir)
	}
	f.lookIn(f.lock.Catalog)
	return f, same, err
}

func (f *Folder) follows(earlier *Folder) bool {
	if earlier == nil || f.Project.Dir != earlier.Project.Dir || !maps.Equal(f.own, earlier.own) {
		return false
	}
	// Packing compares the sidecars, group by group.
	if !reflect.DeepEqual(f.Project.Settings, earlier.Project.Settings.WithoutSidecars()) {
		return false
	}
	return unchanged(f.lockFile, earlier.lockFile)
}

// heldSince reads the list of versions, which has a line for every file, unless an earlier Folder has it.
func (f *Folder) heldSince(earlier *Folder) (held, error) {
	if earlier != nil && unchanged(f.heldFile, earlier.heldFile) {
		return earlier.held, nil
	}
	return readHeld(f.Project)
}

// unchanged compares two looks at a file. Either is nil if there was none.
func unchanged(now, was fs.FileInfo) bool {
	if now == nil || was == nil {
		return now == nil && was == nil
	}
	return os.SameFile(now, was) && now.Size() == was.Size() && now.ModTime().Equal(was.ModTime())
}

// SameLock reports whether two folders were opened on the same state of the lock.
func (f *Folder) SameLock(other *Folder) bool { return reflect.DeepEqual(f.lock, other.lock) }

// lookIn tells the store where some catalogs' files may be outside the cache: in
// dist, and in the target if that is a folder.
func (f *Folder) lookIn(catalogs ...asset.Catalog) {
	usual, _ := f.Project.Settings.TargetNamed("")
	target := usual.To
	if !filepath.IsAbs(target) {
		target = f.Project.Path(target)
	}
	paths := sync.OnceValue(func() map[digest.Content]string { return pathsByHash(catalogs...) })
	f.Store.LookIn(func(hash digest.Content) []string {
		path, ok := paths()[hash]
		if !ok {
			return nil
		}
		return []string{filepath.Join(f.Project.Path(project.DistDir), path), filepath.Join(target, path)}
	})
}

func pathsByHash(catalogs ...asset.Catalog) map[digest.Content]string {
	paths := map[digest.Content]string{}
	for _, c := range catalogs {
		for path, f := range c.Files() {
			paths[f.Hash] = path
		}
	}
	return paths
}

// Read returns a published file, or fs.ErrNotExist if it is not on this machine.
func (f *Folder) Read(file digest.File) ([]byte, error) { return f.Store.Get(file) }

// Scan lists the folder's art, and finds the version of each file.
func (f *Folder) Scan(ctx context.Context) (err error) {
	f.Sources, err = f.Project.Scan(ctx)
	if err == nil {
		f.files, err = source.Identify(ctx, f.Store, f.Sources.Files)
	}
	if err != nil {
		return err
	}
	sidecars, err := f.sidecarsOver(f.lock.Catalog, func(string) bool { return true })
	f.Project = &project.Project{Dir: f.Project.Dir, Settings: f.Project.Settings.WithoutSidecars().WithSidecars(sidecars)}
	treatAs(f.files, f.Project.Settings, func(file string) project.Sidecar { return f.Sources.Sidecars[file].Sidecar })
	return err
}

func (f *Folder) file(path string) (source.File, bool) {
	i, ok := slices.BinarySearchFunc(f.files, path, func(file source.File, path string) int { return strings.Compare(file.Path, path) })
	if !ok {
		return source.File{}, false
	}
	return f.files[i], true
}

// IdleRules warns of a rule that fits nothing here, in the lock or in a catalog,
// which is most often a slip.
func (f *Folder) IdleRules(c asset.Catalog) (problems problem.List) {
	fitsIn := func(c asset.Catalog, rule project.Rule) bool {
		for path := range c.Sources() {
			if rule.Matches(path) {
				return true
			}
		}
		return false
	}
	for _, rule := range f.Project.Settings.Rules {
		fitsHere := slices.ContainsFunc(f.Sources.Files, func(file project.File) bool { return rule.Matches(file.Path) })
		if rule.Ignore == nil && !fitsHere && !fitsIn(c, rule) && !fitsIn(f.lock.Catalog, rule) {
			problems = append(problems, problem.Problem{
				Severity: problem.Warning, Path: project.SettingsFile,
				Text: fmt.Sprintf("The rule for %q fits no file.", rule.Path), Fix: "Check its path, or delete it.",
				Kind: problem.UnusedRule, Entry: rule.Path, Action: problem.DeleteRule,
			})
		}
	}
	return problems
}

// absentNotes tells of the carried sources that are not in the folder, and of any art that
// seems only to have been renamed.
func (f *Folder) absentNotes(carried asset.Catalog) problem.List {
	const most = 3
	problems, renamed := f.renamedByHand()
	note := problem.Problem{Severity: problem.Note, Fix: "If that is not meant, take it out of the release.", Action: problem.Remove}
	for name, g := range carried {
		var absent []string
		for path := range g.Sources {
			if _, here := f.Sources.Find(path); !here && !renamed[path] {
				absent = append(absent, path)
			}
		}
		note.Text = "It is not in this folder, and stays published."
		if len(absent) > most {
			note.Text = size.Plural(len(absent), "file") + " of this group are not in this folder, and stay published."
			absent = []string{name}
		}
		for _, path := range absent {
			note.Path = path
			problems = append(problems, note)
		}
	}
	return problems
}

// Tidy saves what the cache has learnt, and holds it to its limit. It keeps all that
// the lock and a catalog name. Unless the project is locked already, it leaves the
// files alone while another run has the project.
func (f *Folder) Tidy(c asset.Catalog, locked bool) error {
	if err := f.Store.Flush(); err != nil {
		return err
	}
	if !locked {
		release, free := tryLock(f.Project.Dir)
		if !free {
			return nil
		}
		defer release()
	}
	limit := size.FileBytes(f.Project.Settings.Cache.LimitMB * size.MB)
	return f.Store.Trim(limit, func() map[digest.Content]string { return pathsByHash(f.lock.Catalog, c) })
}

// writeDist puts a release in dist, and notes what it lacks.
func (f *Folder) writeDist(ctx context.Context, release *fingerprint.Release) (problem.List, error) {
	absent, err := release.Write(ctx, f.Project.Path(project.DistDir))
	if err == nil {
		err = f.Store.Flush()
	}
	if absent == 0 {
		return nil, err
	}
	return problem.List{{
		Severity: problem.Note, Path: project.DistDir,
		Text: fmt.Sprintf("It lacks %s of the release that other machines made.", size.Plural(absent, "file")),
		Fix:  "Publishing does not need them. Those whose art is here can be encoded again.", Action: problem.Reencode,
	}}, err
}

// writeLock also forgets the folder's own removals of art that is back.
func (f *Folder) writeLock(next lock.Contents, own map[string]asset.Removal) error {
	maps.DeleteFunc(next.Shared, func(path string, _ asset.Shared) bool {
		if file, ok := asset.SidecarOf(path); ok {
			path = file
		}
		_, isSource := next.Catalog.Source(path)
		return !isSource && next.Removals[path].ID == "" && path != project.SettingsFile
	})
	if !maps.Equal(own, f.own) {
		if err := writeRemovals(f.Project, own); err != nil {
			return err
		}
	}
	if reflect.DeepEqual(next, f.lock) {
		return nil
	}
	return lock.Write(f.Project.Dir, next)
}
