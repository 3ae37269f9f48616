package atomicfile_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"spritekiln/pipeline/internal/atomicfile"
)

func TestWriteMakesFoldersAndLeavesOnlyTheFile(t *testing.T) {
	for name, write := range map[string]func(string, []byte) error{"synced": atomicfile.Write, "unsynced": atomicfile.WriteUnsynced} {
		file := filepath.Join(t.TempDir(), "a", "b", "file")
		for _, content := range []string{"the first and longer", "second"} {
			err := write(file, []byte(content))
			got, _ := os.ReadFile(file)
			if left, _ := os.ReadDir(filepath.Dir(file)); err != nil || string(got) != content || len(left) != 1 {
				t.Errorf("%s: got %q, %v, and the folder holds %v", name, got, err, left)
			}
		}
	}
}

func TestAReaderKeepsTheVersionThatItOpened(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not replace an open file")
	}
	file, old := filepath.Join(t.TempDir(), "file"), []byte("old")
	if err := atomicfile.Write(file, old); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := atomicfile.Write(file, []byte("newer")); err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(reader); !bytes.Equal(got, old) {
		t.Errorf("the reader saw %q", got)
	}
}

func TestAFailedWriteLeavesNoLitter(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "taken", "inner"), 0o777); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Write(filepath.Join(dir, "taken"), []byte("data"))
	if left, _ := os.ReadDir(dir); err == nil || len(left) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
}
