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
	Retry bucket.RetryPolicy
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

	retry bucket.RetryPolicy
}

// Connect opens the project in dir and its target. It makes no request.
func Connect(dir string, remote Remote, report progress.Func) (*Target, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	p.Settings.Target, _ = p.Settings.TargetNamed("")
	if remote.Target != nil {
		p.Settings.Target = *remote.Target
	}
	t := &Target{Project: p, Progress: report, retry: remote.Retry}
	t.Address, err = AddressOf(p.Dir, p.Settings.Target)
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
	if p.Settings.Target.SingleWriter {
		t.Bucket = bucket.SingleWriter(t.Bucket)
	}
	return t, err
}

// Proof is what a record keeps to show that this store honours conditional writes.
// It is empty for a target that needs none.
func (t *Target) Proof() digest.Recipe {
	if t.Address.IsFolder() || t.Project.Settings.Target.SingleWriter {
		return ""
	}
	return digest.RecipeOf(t.Address.Endpoint, t.Address.Bucket)
}

// Guard makes sure that the store honours conditional writes, without which a racing
// artist's work would be lost. It asks the store only if proven is not its proof.
func (t *Target) Guard(ctx context.Context, proven digest.Recipe) error {
	if proof := t.Proof(); proof == "" || proof == proven {
		return nil
	}
	return bucket.ProveConditionalWrites(ctx, t.Bucket)
}

// AddressOf returns where a target of the project in dir is. A folder's path is
// absolute if dir is.
func AddressOf(dir string, t project.Target) (Address, error) {
	a, err := ParseAddress(t.To, t.Endpoint, t.Region)
	if err == nil && a.IsFolder() && !filepath.IsAbs(a.Folder) {
		a.Folder = filepath.Join(dir, a.Folder)
	}
	return a, err
}

// NameIn returns a name for an address that does not change when the project in dir
// is moved. inside says that it is a folder of that project's own.
func NameIn(dir string, a Address) (name string, inside bool) {
	if !a.IsFolder() {
		return a.Endpoint + " " + a.String(), false
	}
	folder := project.Resolve(a.Folder)
	if rest, ok := project.Within(folder, project.Resolve(dir)); ok {
		return rest, true
	}
	return folder, false
}

// TestConnection says why the target cannot be used, if it cannot. It writes one
// small file to a bucket, and deletes it.
func TestConnection(ctx context.Context, dir string, remote Remote) error {
	t, err := Connect(dir, remote, nil)
	if err != nil {
		return err
	}
	err = t.Bucket.Check(ctx)
	if err != nil {
		return err
	}
	return bucket.ProveConditionalWrites(ctx, t.Bucket)
}

// checkFolder refuses a target that would hide art from a scan, or that a build
// would empty.
func checkFolder(p *project.Project, folder string) error {
	fix := fmt.Sprintf("Publish to a folder of its own, such as %s.", project.DefaultTarget)
	root, target := project.Resolve(p.Dir), project.Resolve(folder)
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

func within(path, folder string) bool {
	_, ok := project.Within(path, folder)
	return ok
}
