package fingerprint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Write makes dir hold the files of the release and no others. It returns how
// many it left out because they are not on this machine. Whenever it stops, the
// manifest in dir has all the files that it had before.
func (r *Release) Write(ctx context.Context, dir string) (absent int, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return 0, err
	}
	strays, err := r.strays(dir)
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
			return removeIfThere(disk)
		}
		return r.store.Write(disk, f.File, data)
	})
	manifest, disk := digest.FileOf(r.Manifest), filepath.Join(dir, format.ManifestPath)
	if err == nil && !r.store.Holds(disk, manifest) {
		err = r.store.Write(disk, manifest, r.Manifest)
	}
	if err == nil {
		err = r.sweep(dir, strays)
	}
	return int(missing.Load()), err
}

// strays returns the files in dir that the release does not name. It deletes
// links at once, since a write could leave dir through one.
func (r *Release) strays(dir string) ([]string, error) {
	named := map[string]bool{format.ManifestPath: true}
	for _, f := range r.Files {
		named[f.Path] = true
	}
	var strays, links []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case !entry.Type().IsRegular():
			links = append(links, path)
		case !named[path]:
			strays = append(strays, path)
		}
		return err
	})
	if err == nil {
		err = claim(dir, strays)
	}
	for _, link := range links {
		if err == nil {
			err = os.Remove(filepath.Join(dir, link))
		}
	}
	return strays, err
}

// claim refuses a folder that holds someone else's files, such as the dist of
// a web project that the art is kept in.
func claim(dir string, strays []string) error {
	data, err := os.ReadFile(filepath.Join(dir, format.ManifestPath))
	if err == nil {
		if _, err := format.ParseManifest(data); err == nil {
			return nil
		}
		// A manifest of ours that was cut short still has its indexes beside it.
		if _, err := os.Stat(filepath.Join(dir, "indexes")); err != nil {
			strays = []string{format.ManifestPath}
		}
	}
	for _, path := range strays {
		if _, hashed := format.HashIn(path); !hashed && !project.Junk(filepath.Base(path)) {
			return problem.Problem{
				Severity: problem.Error, Path: project.DistDir,
				Text: fmt.Sprintf("It holds %s, which Spritekiln did not write, and a build would delete that.", path),
				Fix:  "Move those files, or keep the art in a folder of its own.",
			}
		}
	}
	return nil
}

// sweep deletes the strays, and the folders that this leaves empty.
func (r *Release) sweep(dir string, strays []string) error {
	if len(strays) == 0 {
		return nil
	}
	// Some file systems keep an old spelling of a name that the release has.
	fold := func(path string) string { return strings.ToLower(norm.NFC.String(path)) }
	spelt := make(map[string]string, len(r.Files))
	for _, f := range r.Files {
		spelt[fold(f.Path)] = f.Path
	}
	for _, stray := range slices.Backward(strays) {
		disk := filepath.Join(dir, stray)
		if twin, ok := spelt[fold(stray)]; ok && sameFile(disk, filepath.Join(dir, twin)) {
			continue
		}
		if err := removeIfThere(disk); err != nil {
			return err
		}
		for folder := filepath.Dir(disk); folder != dir && os.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

func removeIfThere(disk string) error {
	if err := os.Remove(disk); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
