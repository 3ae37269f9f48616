// Package cache keeps finished work between runs: files by their content, and
// records by their recipe. All of it is checked when it is read, and whatever
// is damaged is a miss. Several processes may use one cache at a time.
package cache

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/atomicfile"
)

const (
	objectsDir = "objects"
	recordsDir = "records"
)

// Store is one run's view of a cache. It may be used from many goroutines.
type Store struct {
	dir       string
	elsewhere func(digest.Content) []string

	mu      sync.Mutex
	known   map[string]*knownFile
	changed bool
	// places holds the paths of each content that this run has come across, so
	// that an artist's file is published without being copied in here first.
	places map[digest.Content][]string
	// used holds the names of the records that this run read or wrote.
	used map[string]bool
}

// Open returns the cache in dir.
func Open(dir string) *Store {
	s := &Store{dir: dir, places: map[digest.Content][]string{}, used: map[string]bool{}}
	s.loadKnown()
	return s
}

// LookIn tells the store of other paths at which some content may be found. It
// must be called before the store is shared between goroutines.
func (s *Store) LookIn(elsewhere func(digest.Content) []string) { s.elsewhere = elsewhere }

// Fetch returns the bytes of a published file from where they are kept, or
// fs.ErrNotExist. It may be nil.
type Fetch func(ctx context.Context, path string, f digest.File) ([]byte, error)

// Obtain reports whether Get would find a published file, after fetching it if
// this machine lacks it.
func (s *Store) Obtain(ctx context.Context, fetch Fetch, path string, f digest.File) (bool, error) {
	if has := s.Has(f); has || fetch == nil {
		return has, nil
	}
	data, err := fetch(ctx, path, f)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		_, err = s.Put(data)
	}
	return err == nil, err
}

func (s *Store) path(kind, name string) string { return filepath.Join(s.dir, kind, name[:2], name) }

// Put stores data by its content.
func (s *Store) Put(data []byte) (digest.File, error) {
	f := digest.FileOf(data)
	disk := s.path(objectsDir, string(f.Hash))
	if s.Holds(disk, f) {
		return f, nil
	}
	return f, s.Write(disk, f, data)
}

// Has reports whether Get would find f. It reads a file only if that has
// changed since it was last hashed.
func (s *Store) Has(f digest.File) bool {
	for disk := range s.candidates(f.Hash) {
		if s.Holds(disk, f) {
			return true
		}
	}
	return false
}

// Get returns the bytes of f, or fs.ErrNotExist if this machine lacks them.
func (s *Store) Get(f digest.File) ([]byte, error) {
	for disk := range s.candidates(f.Hash) {
		if info, err := os.Stat(disk); err != nil || info.Size() != int64(f.Bytes) {
			continue
		}
		if data, err := atomicfile.Read(disk); err == nil && digest.Of(data) == f.Hash {
			return data, nil
		}
		s.doubt(disk)
	}
	return nil, fmt.Errorf("the file with hash %s is not on this machine: %w", f.Hash.Short(), fs.ErrNotExist)
}

// candidates yields the paths that may hold some content, likeliest first.
func (s *Store) candidates(hash digest.Content) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !hash.Valid() {
			return
		}
		s.mu.Lock()
		near := append(slices.Clip(s.places[hash]), s.path(objectsDir, string(hash)))
		s.mu.Unlock()
		for _, disk := range near {
			if !yield(disk) {
				return
			}
		}
		if s.elsewhere != nil {
			slices.Values(s.elsewhere(hash))(yield)
		}
	}
}

// Load reads the record that Save wrote under key, and reports whether there
// was a sound one.
func (s *Store) Load(key digest.Recipe, record any) bool {
	s.use(key)
	data, err := atomicfile.Read(s.path(recordsDir, string(key)))
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	return err == nil && string(sum) == checksum(key, body) && gob.NewDecoder(bytes.NewReader(body)).Decode(record) == nil
}

// Save stores a record under key. The key must change with the record's type.
func (s *Store) Save(key digest.Recipe, record any) error {
	s.use(key)
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(record); err != nil {
		return err
	}
	return atomicfile.WriteUnsynced(s.path(recordsDir, string(key)), append([]byte(checksum(key, body.Bytes())+"\n"), body.Bytes()...))
}

// checksum covers the key, so that a sound record under the wrong name is a miss.
func checksum(key digest.Recipe, body []byte) string { return string(key) + string(digest.Of(body)) }

func (s *Store) use(key digest.Recipe) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used[string(key)] = true
}
