package problem

import (
	"errors"
	"io/fs"
	"runtime"
	"syscall"
)

// windowsDiskFull is ERROR_DISK_FULL, which package syscall does not name.
const windowsDiskFull = syscall.Errno(112)

// machineFix knows the cure for the faults that any file operation can meet.
func machineFix(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull):
		return "The disk is full. Free some space and try again; finished work is kept."
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "Give your account permission to use that file or folder, and try again."
	}
	return ""
}
