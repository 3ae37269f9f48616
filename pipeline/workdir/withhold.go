package workdir

import (
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/source"
)

// ChangesBehind returns the changes to withhold so that the pictures at some keys stay as they
// are live. An atlas or a unit waits whole, with its sidecars, so that none goes out half new.
// Nothing can wait in a publish that removes a file, since what waits may be its replacement.
func (s *Sync) ChangesBehind(keys []string, built asset.Catalog, files []source.File) (paths []string) {
	if len(s.Plan.Removed) > 0 {
		return nil
	}
	waits := map[string]bool{}
	for _, key := range keys {
		p, _ := built.Picture(key)
		waits[wholeOf(p.Kind, p.Group, key)] = true
	}
	for _, f := range files {
		if waits[wholeOf(f.Kind, f.Group, f.Path)] {
			paths = append(paths, f.Path, asset.SidecarPath(f.Path))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return !s.Plan.Current[path] || s.Input.Here[path].Version == s.Input.Live[path].Version
	})
}

// wholeOf names the atlas or the unit that a file or a picture is part of, or else itself.
func wholeOf(kind asset.Kind, group, path string) string {
	switch kind {
	case asset.KindSprite, asset.KindSheet:
		return "atlas " + group
	case asset.KindUnit, asset.KindBaked, asset.KindStill:
		return "unit " + asset.UnitName(path)
	}
	return "file " + path
}

// offered is the input without what is withheld, which the plan then takes from the target.
func (s *Sync) offered() merge.Input {
	in := s.Input
	in.Here = maps.Clone(in.Here)
	for _, path := range s.Withheld {
		delete(in.Here, path)
	}
	return in
}
