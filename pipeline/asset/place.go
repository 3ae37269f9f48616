package asset

import (
	"maps"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// GroupOf returns the group that holds a source. For any other path it is the group
// that the path alone gives.
func (c Catalog) GroupOf(path string) string {
	usual := format.GroupOf(path)
	if _, ok := c[usual].Sources[path]; ok {
		return usual
	}
	holder := ""
	for name, g := range c {
		if _, ok := g.Sources[path]; ok && (holder == "" || name < holder) {
			holder = name
		}
	}
	if holder == "" {
		return usual
	}
	return holder
}

// HasMoved reports whether some source is in another group than its path gives.
func (c Catalog) HasMoved() bool {
	for name, g := range c {
		// Every build asks, and most paths start with their group's very name.
		folder, twoDeep := name+"/", strings.Count(name, "/") == 1
		for path := range g.Sources {
			if twoDeep && strings.HasPrefix(path, folder) {
				continue
			}
			if format.GroupOf(path) != name {
				return true
			}
		}
	}
	return false
}

// Moving returns the catalog with some sources in other groups, which are given by path.
// A source takes its own picture along. A sprite is on no sheet until its new group is packed.
func (c Catalog) Moving(groups map[string]string) Catalog {
	next := c.Without(slices.Collect(maps.Keys(groups)))
	cloned := map[string]bool{}
	for path, name := range groups {
		if !cloned[name] {
			next[name] = next[name].Clone()
			cloned[name] = true
		}
		old := c[c.GroupOf(path)]
		next[name].Sources[path] = old.Sources[path]
		if p, ok := old.Pictures[path]; ok {
			p.Group = name
			next[name].Pictures[path] = p
		}
	}
	return next
}

// SheetOf returns the key of the group's sheet that holds a sprite, and its place there.
func (g Group) SheetOf(name string) (string, Placement, bool) {
	for key, p := range g.Pictures {
		if at, ok := p.Sprites[name]; ok {
			return key, at, true
		}
	}
	return "", Placement{}, false
}
