//go:build unix

package cache

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

func stampOf(disk string) (stamp, error) {
	var info unix.Stat_t
	err := unix.Stat(disk, &info)
	for errors.Is(err, unix.EINTR) { // As on a network drive.
		err = unix.Stat(disk, &info)
	}
	if err != nil {
		return stamp{}, &fs.PathError{Op: "stat", Path: disk, Err: err}
	}
	return stamp{Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), ID: info.Ino}, nil
}
