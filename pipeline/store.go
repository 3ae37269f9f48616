package pipeline

import (
	"maps"
	"path/filepath"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

// copies lists where the lock's files may be found outside the cache: in dist,
// and in the target if that is a folder.
func copies(p *project.Project, locked lock.Entries) func(digest.Content) []string {
	target := p.Settings.Target.To
	if !filepath.IsAbs(target) {
		target = p.Path(target)
	}
	paths := sync.OnceValue(func() map[digest.Content]string { return pathsByHash(locked) })
	return func(hash digest.Content) []string {
		path, ok := paths()[hash]
		if !ok {
			return nil
		}
		return []string{filepath.Join(p.Path(project.DistDir), path), filepath.Join(target, path)}
	}
}

func pathsByHash(entries lock.Entries) map[digest.Content]string {
	paths := make(map[digest.Content]string, len(entries))
	for key, e := range entries {
		for path, f := range e.Outputs(key) {
			paths[f.Hash] = path
		}
	}
	return paths
}

// trimCache holds the cache to its limit, keeping all that this build and the
// lock name. A preview leaves it alone while another run has the project.
func (r *Result) trimCache(o Options) error {
	if o.Preview {
		release, free := tryHold(r.Project.Dir)
		if !free {
			return nil
		}
		defer release()
	}
	return r.store.Trim(size.FileBytes(r.Project.Settings.Cache.LimitMB*size.MB), func() map[digest.Content]string {
		needed := pathsByHash(r.Locked)
		maps.Copy(needed, pathsByHash(r.sheets.Entries))
		maps.Copy(needed, pathsByHash(r.Entries))
		return needed
	})
}
