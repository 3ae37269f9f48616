package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, s *Store, content string) digest.File {
	t.Helper()
	f, err := s.Put([]byte(content))
	must(t, err)
	return f
}

// reopen ends one run and starts the next.
func reopen(t *testing.T, s *Store) *Store {
	t.Helper()
	must(t, s.Flush())
	next := Open(s.dir)
	next.LookIn(s.elsewhere)
	return next
}

func wantContent(t *testing.T, s *Store, content string) {
	t.Helper()
	f := digest.FileOf([]byte(content))
	if got, err := s.Get(f); string(got) != content || err != nil || !s.Has(f) {
		t.Errorf("got %q, %v (Has: %v); want %q", got, err, s.Has(f), content)
	}
}

func wantMiss(t *testing.T, s *Store, f digest.File) {
	t.Helper()
	if got, err := s.Get(f); !errors.Is(err, fs.ErrNotExist) || s.Has(f) {
		t.Errorf("got %q, %v (Has: %v); want a miss", got, err, s.Has(f))
	}
}

var damages = map[string]func([]byte) []byte{
	"emptied":   func([]byte) []byte { return nil },
	"cut short": func(b []byte) []byte { return b[:len(b)-1] },
	"zeroed":    func(b []byte) []byte { return make([]byte, len(b)) },
	"one bit":   func(b []byte) []byte { b[len(b)-2] ^= 1; return b },
	"added to":  func(b []byte) []byte { return append(b, 0) },
}

func damage(t *testing.T, disk string, how func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(disk)
	must(t, err)
	must(t, os.WriteFile(disk, how(data), 0o666))
}

func TestWhatOneRunStoresTheNextFinds(t *testing.T) {
	s, key := Open(filepath.Join(t.TempDir(), "new")), digest.RecipeOf("key")
	var got []string
	wantMiss(t, s, digest.FileOf([]byte("pixels")))
	if s.Load(key, &got) {
		t.Error("an empty cache has a record")
	}
	put(t, s, "pixels")
	put(t, s, "")
	must(t, s.Save(key, []string{"a\nb", "c"}))
	s = reopen(t, s)
	wantContent(t, s, "pixels")
	wantContent(t, s, "")
	if !s.Load(key, &got) || !slices.Equal(got, []string{"a\nb", "c"}) {
		t.Errorf("got the record %q", got)
	}
	if ignore, _ := os.ReadFile(filepath.Join(s.dir, ".gitignore")); string(ignore) != "*\n" {
		t.Errorf(".gitignore is %q", ignore)
	}
}

func TestADamagedFileIsAMissAndIsMadeAgain(t *testing.T) {
	for name, how := range damages {
		t.Run(name, func(t *testing.T) {
			s := Open(t.TempDir())
			f := put(t, s, "pixels")
			disk := s.path(objectsDir, string(f.Hash))
			damage(t, disk, how)
			// A failing disk changes the bytes and leaves the stamp as it was.
			if at, _ := stampOf(disk); at.Size == int64(f.Bytes) {
				s.known[disk].Stamp = at
			}
			s = reopen(t, s)
			wantMiss(t, s, f)
			s = reopen(t, s)
			put(t, s, "pixels")
			wantContent(t, s, "pixels")
		})
	}
}

func TestADamagedRecordIsAMiss(t *testing.T) {
	s, key, other := Open(t.TempDir()), digest.RecipeOf("key"), digest.RecipeOf("other")
	for name, how := range damages {
		must(t, s.Save(key, "the winner"))
		damage(t, s.path(recordsDir, string(key)), how)
		if s.Load(key, new(string)) {
			t.Errorf("a record that was %s loads", name)
		}
	}
	must(t, s.Save(key, "the winner"))
	if s.Load(key, new([]int)) {
		t.Error("a record loads as another type")
	}
	must(t, s.Save(other, "the loser"))
	must(t, os.Rename(s.path(recordsDir, string(other)), s.path(recordsDir, string(key))))
	if s.Load(key, new(string)) {
		t.Error("a record loads under another's name")
	}
}

func TestLosingWhatIsKnownOfFilesLosesNoContent(t *testing.T) {
	s := Open(t.TempDir())
	put(t, s, "pixels")
	must(t, s.Flush())
	damage(t, s.path(recordsDir, string(knownKey)), damages["one bit"])
	wantContent(t, Open(s.dir), "pixels")
}

func TestAHashFromALockIsNeverAPath(t *testing.T) {
	s := Open(t.TempDir())
	s.LookIn(func(hash digest.Content) []string {
		t.Errorf("looked for %q", hash)
		return nil
	})
	for _, hash := range []digest.Content{"", "a", "../../../../../../../../../../ab"} {
		wantMiss(t, s, digest.File{Hash: hash})
	}
}

func TestContentIsFoundWhereverACopyIsLeft(t *testing.T) {
	dir, f := t.TempDir(), digest.FileOf([]byte("pixels"))
	stale, old, renamed := filepath.Join(dir, "stale"), filepath.Join(dir, "old"), filepath.Join(dir, "renamed")
	must(t, os.WriteFile(stale, []byte("others"), 0o666))
	must(t, os.WriteFile(old, []byte("pixels"), 0o666))
	s := Open(t.TempDir())
	s.LookIn(func(digest.Content) []string { return []string{stale, old} })
	wantContent(t, s, "pixels")
	must(t, s.Write(renamed, f, []byte("pixels")))
	must(t, os.Remove(old))
	wantContent(t, s, "pixels")
}

func TestRunsMayShareACache(t *testing.T) {
	dir := t.TempDir()
	var workers sync.WaitGroup
	for range 2 {
		s := Open(dir)
		for range 4 {
			workers.Go(func() {
				for i := range 20 {
					content := strings.Repeat(fmt.Sprint(i), 1000)
					_, err := s.Put([]byte(content))
					err = errors.Join(err, s.Save(digest.RecipeOf(i), content), s.Flush())
					if err != nil {
						t.Error(err)
					}
					wantContent(t, s, content)
					if got := ""; !s.Load(digest.RecipeOf(i), &got) || got != content {
						t.Errorf("record %d is not whole", i)
					}
				}
			})
		}
	}
	workers.Wait()
}

func age(t *testing.T, disk string, by time.Duration) {
	t.Helper()
	must(t, os.Chtimes(disk, time.Time{}, time.Now().Add(-by)))
}

func TestTrimEvictsTheOldestThatIsNotNeeded(t *testing.T) {
	s := Open(t.TempDir())
	var files []digest.File
	for i := range 5 {
		files = append(files, put(t, s, strings.Repeat(fmt.Sprint(i), 1000)))
		age(t, s.path(objectsDir, string(files[i].Hash)), time.Duration(10-i)*time.Hour)
	}
	needed := func() map[digest.Content]string { return map[digest.Content]string{files[0].Hash: "a.png"} }
	left := func() (indexes string) {
		for i, f := range files {
			if s.Has(f) {
				indexes += fmt.Sprint(i)
			}
		}
		return indexes
	}
	for _, step := range []struct {
		limit size.FileBytes
		want  string
	}{{5000, "01234"}, {3000, "034"}, {0, "0"}} {
		must(t, s.Trim(step.limit, needed))
		if left() != step.want {
			t.Errorf("a limit of %v left %s, want %s", step.limit, left(), step.want)
		}
	}
}

func TestTrimKeepsThisRunsRecordsAndTheArtistsFiles(t *testing.T) {
	s, art := Open(t.TempDir()), filepath.Join(t.TempDir(), "art.png")
	read, written, unused := digest.RecipeOf("read"), digest.RecipeOf("written"), digest.RecipeOf("unused")
	must(t, errors.Join(s.Save(read, 1), s.Save(unused, 1), os.WriteFile(art, []byte("art"), 0o666)))
	s = reopen(t, s)
	s.Load(read, new(int))
	identify(t, s, art)
	must(t, s.Save(written, 1))
	must(t, s.Trim(0, func() map[digest.Content]string { return nil }))
	for key, want := range map[digest.Recipe]bool{read: true, written: true, unused: false} {
		if s.Load(key, new(int)) != want {
			t.Errorf("record %s: kept is not %v", key, want)
		}
	}
	wantContent(t, s, "art")
}

func TestTrimSweepsOnlyAbandonedHalfWrittenFiles(t *testing.T) {
	s := Open(t.TempDir())
	old, busy := s.path(objectsDir, atomicfile.TempPrefix+"old"), s.path(objectsDir, atomicfile.TempPrefix+"busy")
	must(t, errors.Join(atomicfile.Write(old, []byte("x")), atomicfile.Write(busy, []byte("x"))))
	age(t, old, 2*abandoned)
	must(t, s.Trim(0, func() map[digest.Content]string { return nil }))
	if left, _ := os.ReadDir(filepath.Dir(old)); len(left) != 1 || left[0].Name() != filepath.Base(busy) {
		t.Errorf("left %v", left)
	}
}

func TestTrimLeavesAFileThatItDidNotName(t *testing.T) {
	s := Open(t.TempDir())
	notes := s.path(objectsDir, "notes.txt")
	must(t, atomicfile.Write(notes, []byte("mine")))
	age(t, notes, 2*abandoned)
	must(t, s.Trim(0, func() map[digest.Content]string { return nil }))
	_, err := os.Stat(notes)
	must(t, err)
}
