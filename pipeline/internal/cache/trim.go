package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/atomicfile"
)

// abandoned is the age at which a half-written file has no writer left.
const abandoned = time.Hour

type stored struct {
	path string
	fs.FileInfo
}

// Trim deletes the oldest of the cache until it is within limit. The content
// that needed gives a path stays even above the limit, as do this run's records.
func (s *Store) Trim(limit size.FileBytes, needed func() map[digest.Content]string) error {
	files, total := s.list()
	if total <= limit {
		return nil
	}
	keep := needed()
	slices.SortFunc(files, func(a, b stored) int { return a.ModTime().Compare(b.ModTime()) })
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range files {
		if total <= limit {
			break
		}
		if s.used[f.Name()] || keep[digest.Content(f.Name())] != "" {
			continue
		}
		if err := os.Remove(f.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		total -= size.FileBytes(f.Size())
	}
	return nil
}

// list returns the finished files, and sweeps up after interrupted runs. What
// it cannot read, or did not name, it leaves alone.
func (s *Store) list() (files []stored, total size.FileBytes) {
	for _, kind := range []string{objectsDir, recordsDir} {
		_ = filepath.WalkDir(filepath.Join(s.dir, kind), func(path string, entry fs.DirEntry, _ error) error {
			if entry == nil || !entry.Type().IsRegular() {
				return nil
			}
			info, err := entry.Info()
			switch {
			case err != nil:
			case digest.Content(entry.Name()).Valid() && path == s.path(kind, entry.Name()):
				files = append(files, stored{path, info})
				total += size.FileBytes(info.Size())
			case strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) && time.Since(info.ModTime()) > abandoned:
				_ = os.Remove(path)
			}
			return nil
		})
	}
	return files, total
}
