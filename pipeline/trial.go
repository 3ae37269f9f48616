package pipeline

import (
	"context"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Try builds some files, and all that share their sheets or their units, as they would be
// after some changes. It writes only the cache, so making those changes encodes nothing
// again. Unless encode is set, a picture has its winner only if that is known already.
func (r *Result) Try(ctx context.Context, paths []string, encode bool, changes ...project.Change) (*compress.Winners, error) {
	settings, err := r.Project.Settings.With(changes...)
	if err != nil {
		return nil, err
	}
	together := r.builtWith(paths)
	chosen := r.ForBuild(ctx, false)
	files := slices.DeleteFunc(chosen.Files, func(f source.File) bool { return !together[f.Path] })
	for i, f := range files {
		files[i].Treatment = settings.Treatment(f.Path)
	}
	var others []string
	for path := range chosen.Carried.Sources() {
		if !together[path] {
			others = append(others, path)
		}
	}
	sheets, err := pack.Run(ctx, r.Store, files, pack.Options{
		Settings: settings, Carried: chosen.Carried.Without(others), MayDrop: chosen.MayDrop, Trial: true,
	})
	if err != nil {
		return nil, err
	}
	return compress.Run(ctx, r.Store, sheets, compress.Options{Settings: settings, Known: chosen.Known, RecallOnly: !encode, Background: true})
}

// builtWith returns some sources, and the others of their sheets and units.
func (r *Result) builtWith(paths []string) map[string]bool {
	type family struct{ group, name string }
	familyOf := func(group, path string) family {
		switch r.Catalog[group].Sources[path].First().Kind {
		case asset.KindSprite:
			return family{group, ""}
		case asset.KindBaked, asset.KindUnit, asset.KindStill:
			return family{group, asset.UnitFolder(path)}
		}
		return family{group, path}
	}
	wanted := map[family]bool{}
	for _, path := range paths {
		wanted[familyOf(r.Catalog.GroupOf(path), path)] = true
	}
	together := map[string]bool{}
	for group, g := range r.Catalog {
		for path := range g.Sources {
			if wanted[familyOf(group, path)] {
				together[path] = true
			}
		}
	}
	return together
}
