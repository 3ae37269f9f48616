package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/problem"
)

// versionsKept is how many earlier contents of a path are remembered.
const versionsKept = 32

var knownKey = digest.RecipeOf("known files", 1)

// stamp changes whenever a file's bytes do. Changed is the time that the
// system keeps and no program can set back, so an edit that restores the size
// and the modification time still shows.
type stamp struct {
	Size, Modified, Changed int64
	ID                      uint64
}

// settled reports whether a later write is sure to get a later stamp. One
// within the same tick of the file system's clock would not.
func (s stamp) settled(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	return s.Changed != 0 && now.Sub(time.Unix(0, s.Changed)) > tick
}

// knownFile is what a path held when it was last hashed.
type knownFile struct {
	Path  string
	Stamp stamp
	File  digest.File
	// Before holds its earlier contents, oldest first.
	Before []digest.Content
	// New means that the path was first seen in this run, or as another with its content vanished.
	New bool

	checked bool
}

func (s *Store) loadKnown() {
	var files []knownFile
	s.Load(knownKey, &files)
	s.known = make(map[string]*knownFile, len(files))
	for i := range files {
		s.known[files[i].Path] = &files[i]
	}
}

// Identify describes the file at disk, hashing it unless it is sure to be
// unchanged. It refuses one over limit without reading it.
func (s *Store) Identify(disk string, limit size.FileBytes) (digest.File, error) {
	at, err := stampOf(disk)
	if err != nil {
		return digest.File{}, err
	}
	if bytes := size.FileBytes(at.Size); bytes > limit {
		return digest.File{}, problem.TooLarge("", bytes, limit)
	}
	if f, ok := s.recall(disk, at); ok {
		return f, nil
	}
	if !at.settled(time.Now()) {
		at = stamp{}
	}
	file, err := atomicfile.Open(disk)
	if err != nil {
		return digest.File{}, err
	}
	defer file.Close()
	f, err := digest.Read(file)
	if err == nil {
		s.remember(disk, at, f)
	}
	return f, err
}

// Holds reports whether the file at disk has the content f.
func (s *Store) Holds(disk string, f digest.File) bool {
	found, err := s.Identify(disk, f.Bytes)
	return err == nil && found.Hash == f.Hash
}

// Earlier returns the contents that the file at disk was seen to have before its
// present one, oldest first.
func (s *Store) Earlier(disk string) []digest.Content {
	s.mu.Lock()
	defer s.mu.Unlock()
	if k := s.known[disk]; k != nil {
		return slices.Clone(k.Before)
	}
	return nil
}

// Write puts data, which f describes, at disk, so that Holds need not read it.
func (s *Store) Write(disk string, f digest.File, data []byte) error {
	if err := atomicfile.WriteUnsynced(disk, data); err != nil {
		return err
	}
	at, err := stampOf(disk)
	if err == nil && at.Changed != 0 {
		s.remember(disk, at, f)
	}
	return err
}

func (s *Store) recall(disk string, at stamp) (digest.File, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.known[disk]
	if k == nil || k.Stamp != at {
		return digest.File{}, false
	}
	s.check(k)
	return k.File, true
}

func (s *Store) remember(disk string, at stamp, f digest.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := &knownFile{Path: disk, Stamp: at, File: f, New: true}
	if old := s.known[disk]; old != nil {
		k.checked = old.checked && old.File == f
		k.Before = old.Before
		k.New = old.New && old.File == f
		if old.File != f {
			k.Before = append(old.Before[max(0, len(old.Before)+1-versionsKept):], old.File.Hash)
		}
	}
	s.known[disk] = k
	s.changed = true
	s.check(k)
}

func (s *Store) check(k *knownFile) {
	if !k.checked {
		k.checked = true
		s.places[k.File.Hash] = append(s.places[k.File.Hash], k.Path)
	}
}

// doubt has a file hashed again. A power cut or a failing disk can change its
// bytes and leave its stamp, and it would then never be made afresh.
func (s *Store) doubt(disk string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if k := s.known[disk]; k != nil {
		k.Stamp = stamp{}
		s.changed = true
	}
}

// Moved returns the content of the files that may have been renamed, by their places on disk:
// those that are gone, and those with the same content that were never seen beside them.
func (s *Store) Moved() (gone, arrived map[string]digest.Content) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.moved()
}

func (s *Store) moved() (gone, arrived map[string]digest.Content) {
	gone, arrived = map[string]digest.Content{}, map[string]digest.Content{}
	fresh := map[digest.Content][]string{}
	for _, k := range s.known {
		if k.New && k.checked {
			fresh[k.File.Hash] = append(fresh[k.File.Hash], k.Path)
		}
	}
	for _, k := range s.known {
		if k.checked || fresh[k.File.Hash] == nil || stillThere(k.Path, fresh[k.File.Hash]) {
			continue
		}
		gone[k.Path] = k.File.Hash
		for _, disk := range fresh[k.File.Hash] {
			arrived[disk] = k.File.Hash
		}
	}
	return gone, arrived
}

// stillThere is false also where the disk answers for the path with a file that has other capitals.
func stillThere(disk string, fresh []string) bool {
	_, err := stampOf(disk)
	return err == nil && !slices.ContainsFunc(fresh, func(other string) bool { return strings.EqualFold(other, disk) })
}

// Flush saves what this run learnt about files, and forgets those that are gone without a trace.
func (s *Store) Flush() error {
	s.mu.Lock()
	if !s.changed {
		s.mu.Unlock()
		return nil
	}
	files := make([]knownFile, 0, len(s.known))
	gone, arrived := s.moved()
	for _, k := range s.known {
		files = append(files, *k)
		files[len(files)-1].New = arrived[k.Path] != ""
	}
	s.changed = false
	s.mu.Unlock()
	files = slices.DeleteFunc(files, func(k knownFile) bool {
		if k.checked || gone[k.Path] != "" {
			return false
		}
		_, err := stampOf(k.Path)
		return err != nil
	})
	if err := s.Save(knownKey, files); err != nil {
		return err
	}
	// The project may have no .gitignore of its own.
	return os.WriteFile(filepath.Join(s.dir, ".gitignore"), []byte("*\n"), 0o666)
}
