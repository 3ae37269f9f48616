// Package atomicfile writes a file so that no reader, and no run after an
// interruption, ever sees half of it.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a file that is still being written. The dot
// hides it from scans.
const TempPrefix = ".kiln-"

// Write replaces the file at path, making its folder if need be. The data is
// on disk when it returns.
func Write(path string, data []byte) error { return write(path, data, true) }

// WriteUnsynced is Write for files that are checked when read and can be made
// again, where waiting for the disk would only cost time.
func WriteUnsynced(path string, data []byte) error { return write(path, data, false) }

func write(path string, data []byte, sync bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), TempPrefix+rand.Text()[:12])
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && sync {
		err = f.Sync()
	}
	err = errors.Join(err, f.Close())
	if err == nil {
		err = Rename(temp, path)
	}
	if err != nil {
		_ = Remove(temp) // The first failure is the one to report.
	}
	return err
}
