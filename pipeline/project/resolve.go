package project

import (
	"os"
	"path/filepath"

	"spritekiln/pipeline/format"
)

// Resolve follows the links, and Windows's junctions, in as much of an absolute
// path as exists.
func Resolve(path string) string {
	if resolved, err := finalPath(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Resolve(parent), filepath.Base(path))
}

// Within reports whether path is folder or lies below it, and returns the rest
// of it with forward slashes. Both must come from Resolve.
func Within(path, folder string) (rest string, ok bool) {
	for !samePlace(path, folder) {
		parent := filepath.Dir(path)
		if parent == path {
			return "", false
		}
		rest = filepath.Join(filepath.Base(path), rest)
		path = parent
	}
	return filepath.ToSlash(rest), true
}

// samePlace asks the disk about paths that differ only by capitals or accents,
// since only some disks take them for one.
func samePlace(a, b string) bool {
	if a == b {
		return true
	}
	if format.Fold(a) != format.Fold(b) {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
