package serve

import (
	"errors"
	"maps"

	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/target"
)

var errUnknown = errors.New("not in the release")

// servedFiles is every file that a served manifest has named. A request is only ever
// looked up here, never joined to a folder. It does not change.
type servedFiles struct {
	release *fingerprint.Release
	files   map[string]servedFile
	// immutable is the path of the release's immutable manifest.
	immutable string
}

type servedFile struct {
	fingerprint.File
	// document is the content of a JSON file, which unlike an image is not in
	// the cache, where a later release could find it.
	document []byte
}

func (s servedFiles) with(release *fingerprint.Release) servedFiles {
	immutable := target.ImmutableManifest(release.Manifest).Path
	next := servedFiles{release, make(map[string]servedFile, len(release.Files)), immutable}
	maps.Copy(next.files, s.files)
	next.files[immutable] = servedFile{document: release.Manifest}
	for _, f := range release.Files {
		file := servedFile{File: f}
		if f.Wave > 0 {
			file.document, _ = release.Open(f) // It is in memory.
		}
		next.files[f.Path] = file
	}
	return next
}

// read returns errUnknown, or fs.ErrNotExist for a file that only the CDN has.
func (s servedFiles) read(path string) ([]byte, error) {
	file, ok := s.files[path]
	switch {
	case path == format.ManifestPath:
		return s.release.Manifest, nil
	case !ok:
		return nil, errUnknown
	case file.document != nil:
		return file.document, nil
	}
	return s.release.Open(file.File)
}
