package pipeline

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
	"spritekiln/pipeline/upload"
)

// Remote says how to reach a project's target. The zero value suits a folder
// that the settings name.
type Remote struct {
	// Target stands in for the settings' own.
	Target *project.Target
	// Keys returns the credentials of a bucket. It is not called for a folder.
	Keys        func(bucket.Address) (bucket.Keys, error)
	RetryPolicy bucket.RetryPolicy
}

// connection is a project, its cache and its target.
type connection struct {
	project *project.Project
	address bucket.Address
	store   *cache.Store
	target  upload.Target
	// copies is where else the store looks, once there are entries to go by.
	copies func(digest.Content) []string
}

// connect makes no request.
func (remote Remote) connect(dir string, report progress.Func) (*connection, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	if remote.Target != nil {
		p.Settings.Target = *remote.Target
	}
	c := &connection{project: p, copies: func(digest.Content) []string { return nil }}
	if c.address, err = AddressOf(p); err != nil {
		return nil, err
	}
	c.store = cache.Open(p.Path(project.CacheDir), func(hash digest.Content) []string { return c.copies(hash) })
	c.target = upload.Target{Cache: c.store, Progress: report}
	if c.address.IsFolder() {
		c.target.Bucket = bucket.NewFolder(c.address.Folder, func(disk string) (digest.File, error) { return c.store.Identify(disk, math.MaxInt64) })
		return c, checkFolder(p, c.address.Folder)
	} else if remote.Keys == nil {
		return nil, refusal("", fmt.Sprintf("There are no keys for %s.", c.address), "")
	}
	keys, err := remote.Keys(c.address)
	c.target.Bucket = bucket.NewS3(c.address, keys, remote.RetryPolicy)
	return c, err
}

// AddressOf returns where a project publishes to. A folder's path is absolute.
func AddressOf(p *project.Project) (bucket.Address, error) {
	t := p.Settings.Target
	a, err := bucket.ParseAddress(t.To, t.Endpoint, t.Region)
	if err == nil && a.IsFolder() && !filepath.IsAbs(a.Folder) {
		a.Folder = p.Path(a.Folder)
	}
	return a, err
}

// checkFolder refuses a target that would hide art from a scan, or that a build
// would empty.
func checkFolder(p *project.Project, folder string) error {
	fix := fmt.Sprintf("Publish to a folder of its own, such as %s.", project.DefaultTarget)
	root, target := resolved(p.Dir), resolved(folder)
	switch {
	case within(root, target):
		return refusal("", fmt.Sprintf("The target %s holds the project itself.", folder), fix)
	case within(target, filepath.Join(root, project.DistDir)), within(target, filepath.Join(root, project.CacheDir)):
		return refusal("", fmt.Sprintf("The target %s is in a folder that builds write and clear.", folder), fix)
	case !within(target, root):
		return nil
	}
	if _, err := os.Stat(filepath.Join(target, format.ManifestPath)); err == nil {
		return nil
	}
	return fs.WalkDir(os.DirFS(target), ".", func(path string, entry fs.DirEntry, _ error) error {
		if _, hashed := format.HashIn(path); entry != nil && !entry.IsDir() && !hashed && project.Publishable(entry.Name()) {
			return refusal("", fmt.Sprintf("The target %s holds art, such as %s.", folder, path), fix)
		}
		return nil
	})
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func within(path, folder string) bool {
	const slash = string(filepath.Separator)
	return strings.HasPrefix(path+slash, strings.TrimSuffix(folder, slash)+slash)
}

func refusal(path, text, fix string) problem.Problem {
	return problem.Problem{Severity: problem.Error, Path: path, Text: text, Fix: fix}
}

// TestConnection says why the target cannot be used, if it cannot. It writes
// nothing, so it cannot tell whether the keys may write.
func TestConnection(ctx context.Context, dir string, remote Remote) error {
	c, err := remote.connect(dir, nil)
	if err != nil {
		return err
	}
	return c.target.Bucket.Check(ctx)
}

// History returns the releases that the target keeps, newest first.
func History(ctx context.Context, dir string, remote Remote) ([]upload.Past, error) {
	c, err := remote.connect(dir, nil)
	if err != nil {
		return nil, err
	}
	return c.target.History(ctx)
}

// ReadLive returns the release that the target is serving.
func ReadLive(ctx context.Context, dir string, remote Remote) (*upload.Live, error) {
	c, err := remote.connect(dir, nil)
	if err != nil {
		return nil, err
	}
	return c.target.Read(ctx)
}

// Rollback makes a kept release live with a single write. Number 0 stands for
// the one before the live one. The project itself does not change.
func Rollback(ctx context.Context, dir string, remote Remote, number int) (upload.Past, error) {
	c, err := remote.connect(dir, nil)
	if err != nil {
		return upload.Past{}, err
	}
	return c.target.Rollback(ctx, number)
}

// PlanPrune lists the target's files that no kept release names. Nothing is
// deleted until the plan is run.
func PlanPrune(ctx context.Context, dir string, remote Remote, keep upload.Retention) (*upload.Prune, error) {
	c, err := remote.connect(dir, nil)
	if err != nil {
		return nil, err
	}
	return c.target.PlanPrune(ctx, keep)
}
