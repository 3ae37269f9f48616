package fingerprint

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Write puts the release in dir, and deletes what only the release before it named.
// Anything else in dir is someone's own, and stays. It returns how many files it left
// out because they are not on this machine. Whenever it stops, the manifest in dir
// has all the files that it had before.
func (r *Release) Write(ctx context.Context, dir string) (absent int, err error) {
	manifestFile := filepath.Join(dir, format.ManifestPath)
	manifest := digest.FileOf(r.Manifest)
	unchanged := r.store.Holds(manifestFile, manifest)
	var stale []string
	if !unchanged {
		stale, err = r.staleIn(dir)
	}
	if err != nil {
		return 0, err
	}
	var missing atomic.Int64
	err = parallel.Each(ctx, len(r.Files), func(i int) error {
		f := r.Files[i]
		disk := filepath.Join(dir, filepath.FromSlash(f.Path))
		if r.store.Holds(disk, f.File) {
			return nil
		}
		data, err := r.Open(f)
		if err != nil {
			missing.Add(1)
			return nil
		}
		return r.store.Write(disk, f.File, data)
	})
	if err == nil && !unchanged {
		err = r.store.Write(manifestFile, manifest, r.Manifest)
	}
	if err == nil {
		err = sweep(dir, stale)
	}
	return int(missing.Load()), err
}

// staleIn returns the files that the manifest in dir leads to, and that this release
// does not name. It refuses to replace a manifest of another program's.
func (r *Release) staleIn(dir string) (stale []string, err error) {
	data, err := os.ReadFile(filepath.Join(dir, format.ManifestPath))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	earlier, err := format.ParseManifest(data)
	// One of ours that was cut short still has its indexes beside it.
	_, noIndexes := os.Stat(filepath.Join(dir, "indexes"))
	if err != nil && (json.Valid(data) || noIndexes != nil) {
		return nil, problem.Refusal(project.DistDir, "It holds a manifest.json that Spritekiln did not write, and a build would replace that.",
			"Move that file, or keep the art in a folder of its own.")
	}
	// Some disks take two spellings of a name for one file.
	named := make(map[string]bool, len(r.Files))
	for _, f := range r.Files {
		named[format.Fold(f.Path)] = true
	}
	for _, index := range earlier.Groups {
		if named[format.Fold(index)] {
			continue
		}
		for _, path := range filesOfIndex(dir, index) {
			if !named[format.Fold(path)] {
				stale = append(stale, path)
			}
		}
	}
	return stale, nil
}

// filesOfIndex returns an index in dir, and all that it names. What cannot be read
// names nothing.
func filesOfIndex(dir, path string) []string {
	read := func(path string, into any) {
		data, _ := fs.ReadFile(os.DirFS(dir), path)
		_ = json.Unmarshal(data, into)
	}
	var index format.Index
	read(path, &index)
	files := append(index.Files(), path)
	for _, atlas := range index.Atlases {
		var c format.Coordinates
		read(atlas.Coordinates, &c)
		files = append(files, c.Files()...)
	}
	return files
}

// sweep deletes the stale files that still have the hash in their names, and the
// folders that this leaves empty. No link leads it out of dir.
func sweep(dir string, stale []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range stale {
		data, err := root.ReadFile(path)
		if err != nil || !format.MatchesName(path, data) {
			continue
		}
		if err := atomicfile.Retry(func() error { return root.Remove(path) }); err != nil {
			return err
		}
		for folder := filepath.Dir(path); isFolder(root, folder) && root.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return nil
}

// isFolder is false for the root itself, and for a link to a folder.
func isFolder(root *os.Root, path string) bool {
	info, err := root.Lstat(path)
	return path != "." && err == nil && info.IsDir()
}
