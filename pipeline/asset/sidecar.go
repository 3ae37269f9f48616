package asset

import (
	"strings"

	"spritekiln/pipeline/digest"
)

const sidecarSuffix = ".toml"

// NoSidecar is the version of a sidecar that says nothing, or has been deleted. To the
// merge a deletion is then an edit like any other.
var NoSidecar = SidecarVersion("")

// SidecarPath returns the path of a file's sidecar.
func SidecarPath(file string) string { return file + sidecarSuffix }

// SidecarOf is the inverse of SidecarPath, for a path that a merge knows. No source
// has such a name: one with two extensions, the last .toml, is never published.
func SidecarOf(path string) (file string, ok bool) {
	file, ok = strings.CutSuffix(path, sidecarSuffix)
	dot := strings.LastIndexByte(file, '.')
	if !ok || dot < 0 {
		return "", false
	}
	extension := strings.ToLower(file[dot+1:])
	return file, extension != "" && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// SidecarVersion identifies what a sidecar says.
func SidecarVersion(text string) digest.Content { return digest.Of([]byte(text)) }

// SidecarText returns what the source's sidecar says, which is nothing if it has none.
func (s Source) SidecarText() string {
	if s.Sidecar == nil {
		return ""
	}
	return *s.Sidecar
}

// FileFrame returns the number that a sidecar gives to the asset's frame, which counts
// from 0. It is 0 if the file has no frames of its own.
func (a Asset) FileFrame(frame int) int {
	switch {
	case frame < len(a.FileFrames):
		return a.FileFrames[frame]
	case a.Baked != nil && a.Frame == 0:
		return frame + 1
	}
	return 0
}
