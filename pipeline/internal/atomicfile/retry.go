package atomicfile

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Windows answers with these while another program has a file open.
const (
	accessDenied     syscall.Errno = 5
	sharingViolation syscall.Errno = 32
)

// busyLimit is how long Go's own tools wait for such a file.
const busyLimit = 2 * time.Second

// Rename is os.Rename under Retry.
func Rename(from, to string) error {
	return Retry(func() error { return os.Rename(from, to) })
}

// Remove is os.Remove under Retry.
func Remove(path string) error {
	return Retry(func() error { return os.Remove(path) })
}

// Read is os.ReadFile for a file that another run may be replacing.
func Read(path string) (data []byte, err error) {
	err = Retry(func() (err error) {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// Open is os.Open for such a file.
func Open(path string) (file *os.File, err error) {
	err = Retry(func() (err error) {
		file, err = os.Open(path)
		return err
	})
	return file, err
}

// Retry repeats a file operation for up to two seconds while Windows refuses it
// because a reader, such as a virus scanner or a web server, holds the file.
func Retry(operation func() error) error {
	deadline := time.Now().Add(busyLimit)
	for {
		err := operation()
		if !busy(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(rand.N(20 * time.Millisecond))
	}
}

func busy(err error) bool {
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
