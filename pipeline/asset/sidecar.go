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
