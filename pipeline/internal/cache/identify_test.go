package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
)

func identify(t *testing.T, s *Store, disk string) digest.File {
	t.Helper()
	f, err := s.Identify(disk, size.MB)
	must(t, err)
	return f
}

// settledFile returns a file that is old enough for its stamp to be trusted.
func settledFile(t *testing.T, content string) string {
	t.Helper()
	disk := filepath.Join(t.TempDir(), "art.png")
	must(t, os.WriteFile(disk, []byte(content), 0o666))
	at, err := stampOf(disk)
	must(t, err)
	if at.Changed == 0 {
		t.Skip("this file system keeps no change time")
	}
	for !at.settled(time.Now()) {
		time.Sleep(20 * time.Millisecond)
	}
	return disk
}

func TestAnUnchangedFileIsNotReadAgain(t *testing.T) {
	s, disk := Open(t.TempDir()), settledFile(t, "before")
	identify(t, s, disk)
	planted := digest.FileOf([]byte("only the cache says so"))
	s.known[disk].File = planted
	if got := identify(t, reopen(t, s), disk); got != planted {
		t.Error("it was hashed again")
	}
}

func TestAnEditThatKeepsSizeAndTimeIsNoticed(t *testing.T) {
	s, disk := Open(t.TempDir()), settledFile(t, "edit 0")
	info, err := os.Stat(disk)
	must(t, err)
	identify(t, s, disk)
	s = reopen(t, s)
	// The first edit follows a trusted stamp; the rest come within a tick of each other.
	for i := 1; i < 50; i++ {
		content := fmt.Appendf(nil, "edit %d", i%10)
		must(t, errors.Join(os.WriteFile(disk, content, 0o666), os.Chtimes(disk, info.ModTime(), info.ModTime())))
		if identify(t, s, disk) != digest.FileOf(content) {
			t.Fatalf("edit %d went unnoticed", i)
		}
	}
}

func TestAStampIsTrustedOnlyAfterItsClockHasTicked(t *testing.T) {
	fine, coarse := time.Unix(1000, 123_456_789), time.Unix(1000, 0)
	for _, c := range []struct {
		changed time.Time
		after   time.Duration
		want    bool
	}{
		{fine, 10 * time.Millisecond, false}, {fine, time.Second, true}, {fine, -time.Hour, false},
		{coarse, 2 * time.Second, false}, {coarse, 4 * time.Second, true}, {time.Unix(0, 0), time.Hour, false},
	} {
		if (stamp{Changed: c.changed.UnixNano()}).settled(c.changed.Add(c.after)) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	s, disk := Open(t.TempDir()), filepath.Join(t.TempDir(), "huge.png")
	if _, err := s.Identify(disk, size.MB); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	must(t, errors.Join(os.WriteFile(disk, nil, 0o666), os.Truncate(disk, 50*size.MB)))
	if _, err := s.Identify(disk, size.MB); err == nil || !strings.Contains(err.Error(), "It is 50.0 MB, and the limit") || s.known[disk] != nil {
		t.Errorf("got %v", err)
	}
}

func TestAPathsLatestContentsAreRememberedWhileItExists(t *testing.T) {
	s, disk := Open(t.TempDir()), filepath.Join(t.TempDir(), "art.png")
	version := func(i int) []byte { return fmt.Appendf(nil, "version %d", i) }
	const last = versionsKept + 1
	for i := range last + 1 {
		must(t, os.WriteFile(disk, version(i), 0o666))
		identify(t, s, disk)
		identify(t, s, disk)
	}
	s = reopen(t, s)
	for i, want := range map[int]bool{0: false, 1: true, last - 1: true, last: false} {
		if slices.Contains(s.Earlier(disk), digest.Of(version(i))) != want {
			t.Errorf("version %d: held is not %v", i, want)
		}
	}
	must(t, os.Remove(disk))
	put(t, s, "something new")
	if len(reopen(t, s).Earlier(disk)) > 0 {
		t.Error("a deleted file is remembered")
	}
}
