package asset

import (
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// Named returns the paths that a name stands for, in order. It may be a file, a
// sprite's name, a folder, an animation of numbered sprites, or a unit as
// "faction/unit". Capitals count only where they tell two things apart.
func Named(kinds map[string]Kind, name string) []string {
	exact := func(s string) string { return s }
	for _, fold := range []func(string) string{exact, format.Fold} {
		for _, matches := range []func(path string, kind Kind, name string) bool{isFile, isWithin, isPartOf} {
			var paths []string
			for path, kind := range kinds {
				if matches(fold(path), kind, fold(name)) {
					paths = append(paths, path)
				}
			}
			if len(paths) > 0 {
				slices.Sort(paths)
				return paths
			}
		}
	}
	return nil
}

func isFile(path string, _ Kind, name string) bool { return path == name || format.Stem(path) == name }

func isWithin(path string, _ Kind, name string) bool { return strings.HasPrefix(path, name+"/") }

func isPartOf(path string, kind Kind, name string) bool {
	if kind == KindSprite {
		sequence, _ := format.SequenceOf(format.Stem(path))
		return sequence != "" && sequence == name
	}
	return (kind == KindUnit || kind == KindBaked || kind == KindStill) && UnitName(path) == name
}

// Kinds returns the kind of each source's first asset, by path.
func (c Catalog) Kinds() map[string]Kind {
	kinds := map[string]Kind{}
	for path, s := range c.Sources() {
		kinds[path] = s.First().Kind
	}
	return kinds
}
