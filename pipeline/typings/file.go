package typings

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/problem"
)

// CheckFile refuses a path that holds anything but what Write has put there.
func CheckFile(path string) error {
	foreign := problem.Refusal(path, "It was not written by kiln types, so it is left as it is.", "Name another file, or delete this one.")
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (info.IsDir() || info.Size() < int64(len(mark))) {
		return foreign
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	start, err := io.ReadAll(io.LimitReader(f, int64(len(mark))))
	if err == nil && string(start) != mark {
		return foreign
	}
	return err
}

// Write puts the TypeScript in a file, and reports whether that changed it. A file that
// is current is not touched, so that no watcher builds the game again.
func (n Names) Write(path string) (changed bool, err error) {
	err = CheckFile(path)
	if err != nil {
		return false, err
	}
	data := n.TypeScript()
	old, _ := os.ReadFile(path) // One that cannot be read is written.
	if bytes.Equal(old, data) {
		return false, nil
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	return true, atomicfile.Write(path, data)
}
