package atomicfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"spritekiln/pipeline/internal/atomicfile"
)

func heldFile(t *testing.T) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := atomicfile.Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reader.Close() })
	return reader
}

func TestABriefReaderIsWaitedFor(t *testing.T) {
	for name, change := range map[string]func(string) error{
		"write":  func(path string) error { return atomicfile.Write(path, []byte("new")) },
		"rename": func(path string) error { return atomicfile.Rename(path, path+".moved") },
		"remove": atomicfile.Remove,
	} {
		reader := heldFile(t)
		time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
		err := change(reader.Name())
		left, _ := os.ReadFile(reader.Name())
		if err != nil || string(left) == "old" {
			t.Errorf("%s left %q: %v", name, left, err)
		}
	}
}

func TestAReaderThatStaysIsGivenUpOn(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows keeps an open file from being deleted")
	}
	if atomicfile.Remove(heldFile(t).Name()) == nil {
		t.Error("an open file was deleted")
	}
}

func TestAMissingFileIsNotWaitedFor(t *testing.T) {
	tries := 0
	err := atomicfile.Retry(func() error {
		tries++
		return os.Remove(filepath.Join(t.TempDir(), "missing"))
	})
	if tries != 1 || !errors.Is(err, fs.ErrNotExist) {
		t.Error(tries, err)
	}
}
