package merge

import (
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
)

// Changes lists sources by what a publish does to them, in order.
type Changes struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
	// SettingsOnly holds those of Changed that differ by nothing but their sidecars.
	SettingsOnly []string `json:"settingsOnly"`
	// Renamed pairs each removed file with the added one that it has become.
	Renamed []Rename `json:"renamed"`
	// Moved is Renamed with one entry for each whole folder.
	Moved []Rename `json:"moved"`
}

// NewNames is what must be said beside any rename.
const NewNames = "The game's code must use the new names: the old ones leave the release."

// Len returns how many files are added, changed or removed.
func (c Changes) Len() int { return len(c.Added) + len(c.Changed) + len(c.Removed) }

// Apart returns the changes with what is renamed left out of Added and Removed.
func (c Changes) Apart() Changes {
	renamed := map[string]bool{}
	for _, r := range c.Renamed {
		renamed[r.From], renamed[r.To] = true, true
	}
	without := func(paths []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return renamed[path] })
	}
	c.Added, c.Removed = without(c.Added), without(c.Removed)
	return c
}

// Diff compares the versions of two releases, given the renames that are known. Its
// lists are never nil, so that they encode as JSON arrays.
func Diff(before, after map[string]digest.Content, known ...Rename) Changes {
	c := Changes{Added: []string{}, Changed: []string{}, Removed: []string{}}
	all := maps.Clone(after)
	if all == nil {
		all = map[string]digest.Content{}
	}
	maps.Copy(all, before)
	maps.DeleteFunc(all, func(path string, _ digest.Content) bool { return before[path] == after[path] })
	for _, path := range slices.Sorted(maps.Keys(all)) {
		c.note(path, before[path], after[path])
	}
	c.foldSidecars()
	c.findRenames(known, func(path string) (was, is digest.Content) { return before[path], after[path] })
	c.Moved = ByFolder(c.Renamed, maps.Keys(after))
	return c
}

func (c *Changes) note(path string, before, after digest.Content) {
	switch {
	case before == after, before+after == asset.NoSidecar && isSidecar(path):
	case before == "":
		c.Added = append(c.Added, path)
	case after == "":
		c.Removed = append(c.Removed, path)
	default:
		c.Changed = append(c.Changed, path)
	}
}

// findRenames takes the known renames that the changes bear out, and pairs the rest by content.
func (c *Changes) findRenames(known []Rename, versions func(path string) (was, is digest.Content)) {
	gone, arrived := map[string]digest.Content{}, map[string]digest.Content{}
	for _, path := range c.Removed {
		gone[path], _ = versions(path)
	}
	for _, path := range c.Added {
		_, arrived[path] = versions(path)
	}
	c.Renamed = []Rename{}
	for _, r := range known {
		if gone[r.From] != "" && arrived[r.To] != "" {
			c.Renamed = append(c.Renamed, r)
			delete(gone, r.From)
			delete(arrived, r.To)
		}
	}
	c.Renamed = append(c.Renamed, Pair(gone, arrived)...)
	slices.SortFunc(c.Renamed, byFrom)
}
