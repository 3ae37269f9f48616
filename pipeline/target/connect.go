// Package target reads the place that a project publishes to: its listing, the
// records of its releases, and the one that is live.
package target

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// Remote says how to reach a project's target. The zero value suits a folder
// that the settings name.
type Remote struct {
	// Target stands in for the settings' own.
	Target *project.Target
	// Keys returns the credentials of a bucket. It is not called for a folder.
	Keys  func(Address) (Keys, error)
	Retry bucket.Patience
}

// Target is a project's connection to a bucket that releases are published to.
type Target struct {
	// Project has this target in its settings.
	Project *project.Project
	Address Address
	Bucket  bucket.Bucket
	// Store is the project's cache, which keeps the records between runs. They are
	// named by their content, so a copy is never stale.
	Store    *cache.Store
	Progress progress.Func

	retry bucket.Patience
}

// Connect opens the project in dir and its target. It makes no request.
func Connect(dir string, remote Remote, report progress.Func) (*Target, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	if remote.Target != nil {
		p.Settings.Target = *remote.Target
	}
	t := &Target{Project: p, Progress: report, retry: remote.Retry}
	t.Address, err = AddressOf(p)
	if err != nil {
		return nil, err
	}
	t.Store = cache.Open(p.Path(project.CacheDir))
	if t.Address.IsFolder() {
		identify := func(disk string) (digest.File, error) { return t.Store.Identify(disk, math.MaxInt64) }
		t.Bucket = bucket.NewFolder(t.Address.Folder, identify)
		return t, checkFolder(p, t.Address.Folder)
	}
	if remote.Keys == nil {
		return nil, problem.Refusal("", fmt.Sprintf("There are no keys for %s.", t.Address), "").Offering(problem.SetKeys)
	}
	keys, err := remote.Keys(t.Address)
	t.Bucket = bucket.NewS3(t.Address, keys, remote.Retry)
	return t, err
}

// AddressOf returns where a project publishes to. A folder's path is absolute.
func AddressOf(p *project.Project) (Address, error) {
	t := p.Settings.Target
	a, err := ParseAddress(t.To, t.Endpoint, t.Region)
	if err == nil && a.IsFolder() && !filepath.IsAbs(a.Folder) {
		a.Folder = p.Path(a.Folder)
	}
	return a, err
}

// NameIn returns a name for an address that does not change when the project in dir
// is moved. inside says that it is a folder of that project's own.
func NameIn(dir string, a Address) (name string, inside bool) {
	if !a.IsFolder() {
		return a.Endpoint + " " + a.String(), false
	}
	root, folder := resolved(dir), resolved(a.Folder)
	if rel, err := filepath.Rel(root, folder); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	return folder, false
}

// TestConnection says why the target cannot be used, if it cannot.
func TestConnection(ctx context.Context, dir string, remote Remote) error {
	t, err := Connect(dir, remote, nil)
	if err != nil {
		return err
	}
	return t.Bucket.Check(ctx)
}

// checkFolder refuses a target that would hide art from a scan, or that a build
// would empty.
func checkFolder(p *project.Project, folder string) error {
	fix := fmt.Sprintf("Publish to a folder of its own, such as %s.", project.DefaultTarget)
	root, target := resolved(p.Dir), resolved(folder)
	switch {
	case within(root, target):
		return problem.Refusal("", fmt.Sprintf("The target %s holds the project itself.", folder), fix)
	case within(target, filepath.Join(root, project.DistDir)), within(target, filepath.Join(root, project.CacheDir)):
		return problem.Refusal("", fmt.Sprintf("The target %s is in a folder that builds write and clear.", folder), fix)
	case !within(target, root):
		return nil
	}
	if _, err := os.Stat(filepath.Join(target, format.ManifestPath)); err == nil {
		return nil
	}
	return fs.WalkDir(os.DirFS(target), ".", func(path string, entry fs.DirEntry, _ error) error {
		if _, hashed := format.HashIn(path); entry != nil && !entry.IsDir() && !hashed && project.Publishable(entry.Name()) {
			return problem.Refusal("", fmt.Sprintf("The target %s holds art, such as %s.", folder, path), fix)
		}
		return nil
	})
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func within(path, folder string) bool {
	const slash = string(filepath.Separator)
	return strings.HasPrefix(path+slash, strings.TrimSuffix(folder, slash)+slash)
}
