package history

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/workdir"
)

// FetchOptions says what to fetch.
type FetchOptions struct {
	Remote target.Remote
	// Names picks art as for [asset.Named], with its sidecars. Without any, it is every file that is behind.
	Names []string
	// Number is the release to take it from, or 0 for the live one.
	Number int
}

// Fetched is what a fetch did.
type Fetched struct {
	// Files holds those that were written. One that was the same already is not listed.
	Files []workdir.Fetched
	// Problems names each file that the target cannot give back.
	Problems problem.List
	// Undo puts the replaced files back.
	Undo func() error
}

// Fetch brings published art into the project in dir. Each file that it replaces goes
// to the trash. An earlier version is then a change, which the next publish makes live.
// On an error the result, if there is one, tells what was done before it.
func Fetch(ctx context.Context, dir string, o FetchOptions) (*Fetched, error) {
	t, err := target.Connect(dir, o.Remote, nil)
	if err != nil {
		return nil, err
	}
	unlock, err := workdir.LockProject(ctx, t.Project.Dir, nil)
	if err != nil {
		return nil, err
	}
	defer unlock()
	live, here, err := syncWith(ctx, t)
	if err != nil {
		return nil, err
	}
	release := live.Release
	if o.Number != 0 || live.Path == "" {
		_, release, err = readRelease(ctx, t, o.Number)
	}
	if err != nil {
		return nil, err
	}
	paths, err := here.ToFetch(release, o.Names)
	if err != nil {
		return nil, err
	}
	files, problems, err := download(ctx, t, release, paths)
	if err != nil {
		return nil, err
	}
	// A sidecar may not suit a picture of another version.
	for _, refused := range problems {
		if sidecar := asset.SidecarPath(refused.Path); o.Number != 0 && !slices.Contains(o.Names, sidecar) {
			delete(files, sidecar)
		}
	}
	versions := release.Versions()
	done, err := here.Replace(files, func(path string) bool { return versions[path] == here.Input.Live[path].Version })
	return &Fetched{done, problems, func() error { return workdir.Unfetch(t.Project, t.Address, done) }}, err
}

func syncWith(ctx context.Context, t *target.Target) (*target.Live, *workdir.Sync, error) {
	folder, _, err := workdir.Open(t.Project, t.Store, nil)
	if err == nil {
		err = folder.Scan(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	live, err := t.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	here, err := folder.Sync(ctx, live)
	return live, here, err
}

func download(ctx context.Context, t *target.Target, r target.Release, paths []string) (files map[string][]byte, problems problem.List, err error) {
	files = map[string][]byte{}
	var mu sync.Mutex
	err = target.Each(ctx, paths, func(ctx context.Context, _ int, path string) error {
		data, err := source.Restore(ctx, r.Catalog, path, t.Download)
		mu.Lock()
		defer mu.Unlock()
		refusal, refused := errors.AsType[problem.Problem](err)
		switch {
		case err == nil:
			files[path] = data
		case refused && refusal.Path == path:
			problems = append(problems, problem.From(err)...)
		case errors.Is(err, fs.ErrNotExist):
			problems = append(problems, problem.Refusal(path, "Not fetched: the target no longer holds it.", source.AskForIt))
		default:
			return err
		}
		return nil
	})
	return files, problems.Sorted(), err
}
