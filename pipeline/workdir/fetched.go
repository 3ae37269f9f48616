package workdir

import (
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// Fetched is a file that came from a target into the project.
type Fetched struct {
	Path string `json:"path"`
	// Trashed is where the file that it replaced went, from the project's folder.
	Trashed string `json:"trashed,omitempty"`

	// spelt is its path as the disk has it.
	spelt string
	// base is what the path had in common with the target before, and after what the fetch left.
	base  *merge.Base
	after merge.Base
	// version is that of the fetched file.
	version digest.Content
	// held is the path's list before the fetch.
	held []digest.Content
}

// Replace writes fetched files, by path, and moves the ones that they replace to the
// trash. An empty sidecar is not written. isLive says whether a file stands for the live version, or for an earlier one
// that is meant to replace it. On an error it returns what was done before it.
func (s *Sync) Replace(files map[string][]byte, isLive func(path string) bool) (done []Fetched, err error) {
	trash, err := OpenTrash(s.folder.Project.Dir)
	if err != nil {
		return nil, err
	}
	defer trash.Close()
	next := s.base.clone()
	for _, key := range slices.Sorted(maps.Keys(files)) {
		live := s.Input.Live[key]
		common := live.Base()
		version := s.folder.versionOf(key, files[key])
		if isLive(key) {
			common.Here = version
		} else {
			common.Chosen = version
		}
		if here := s.Input.Here[key]; here.Version != version {
			var f Fetched
			f, err = s.replace(trash, key, files[key])
			if err != nil {
				break
			}
			f.after = *common
			f.version = version
			done = append(done, f)
		}
		next.set(key, common)
		// The folder has now seen how the live version came about.
		if live.Replaced != "" {
			s.held.add(key, live.Replaced.Version())
		}
		s.held.add(key, live.Version, version)
	}
	return done, errors.Join(err, next.write(s.folder.Project), s.folder.writeHeld(s.held), s.folder.unmark(done))
}

// unmark cancels the removals of fetched files. A lock that was committed with such a
// mark would have a teammate's publish take the file out.
func (f *Folder) unmark(done []Fetched) error {
	next, own := f.lock, copyOf(f.own)
	next.Removals = copyOf(f.lock.Removals)
	next.Shared = copyOf(f.lock.Shared)
	for _, file := range done {
		delete(next.Removals, file.Path)
		delete(own, file.Path)
	}
	if len(next.Removals) == len(f.lock.Removals) && len(own) == len(f.own) {
		return nil
	}
	return f.writeLock(next, own)
}

func (s *Sync) replace(trash *Trash, key string, data []byte) (Fetched, error) {
	f := Fetched{Path: key, spelt: key, base: s.base.of(key), held: s.held[key]}
	if file, here := s.folder.file(key); here {
		rel, err := filepath.Rel(s.folder.Project.Dir, file.Disk)
		if err != nil {
			return f, err
		}
		f.spelt = filepath.ToSlash(rel)
	}
	if _, isSidecar := asset.SidecarOf(key); isSidecar {
		f.spelt = s.folder.sidecarSpelling(key)
		if len(data) == 0 {
			return f, f.discard(trash)
		}
	}
	// The file is written whole under a hidden name first, so that no build sees half of it.
	partial := path.Join(path.Dir(f.spelt), "."+rand.Text()+".tmp")
	err := trash.Root.MkdirAll(path.Dir(f.spelt), 0o777)
	if err == nil {
		err = trash.Root.WriteFile(partial, data, 0o666)
	}
	if err == nil {
		err = f.discard(trash)
	}
	if err == nil {
		err = trash.Rename(partial, f.spelt)
	}
	if err != nil {
		_ = trash.Root.Remove(partial) // The first failure is the one to report.
	}
	return f, err
}

// discard moves the file that is to be replaced to the trash, if there is one.
func (f *Fetched) discard(trash *Trash) (err error) {
	if trash.has(f.spelt) {
		f.Trashed, err = trash.Discard(f.spelt)
	}
	return err
}

// Unfetch takes a fetch back: the fetched files go to the trash, and the replaced
// ones return with the base that they had, unless a publish has moved that since.
func Unfetch(p *project.Project, address target.Address, done []Fetched) error {
	b, err := readBase(p, address, "")
	if err != nil {
		return err
	}
	had, err := readHeld(p)
	if err != nil {
		return err
	}
	unfetched, err := readUnfetched(p)
	if err != nil {
		return err
	}
	trash, err := OpenTrash(p.Dir)
	if err != nil {
		return err
	}
	defer trash.Close()
	var errs []error
	for _, f := range done {
		_, err := trash.Discard(f.spelt)
		if (err == nil || errors.Is(err, os.ErrNotExist)) && f.Trashed != "" {
			err = trash.Rename(f.Trashed, f.spelt)
		}
		if now := b.of(f.Path); err == nil && now != nil && *now == f.after {
			b.set(f.Path, f.base)
			had[f.Path] = f.held
			unfetched.add(f.Path, f.version)
		}
		errs = append(errs, err)
	}
	return errors.Join(append(errs, b.write(p), writeState(p, heldFile, had), writeState(p, unfetchedFile, unfetched))...)
}

// Has reports whether the file at a path is a version of its source, or stands for it.
func (s *Sync) Has(path string, version digest.Content) bool {
	here := s.Input.Here[path]
	return here.Version != "" && here.Matches(version)
}
