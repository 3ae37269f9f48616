package merge

import (
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
)

// Changes lists sources by what a publish does to them, in order.
type Changes struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
	// Renamed pairs each removed file with an added one that has the same content.
	Renamed []Rename `json:"renamed"`
}

// Rename is a file under a new path.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Len returns how many files are added, changed or removed.
func (c Changes) Len() int { return len(c.Added) + len(c.Changed) + len(c.Removed) }

// Diff compares the versions of two releases. Its lists are never nil, so that they
// encode as JSON arrays.
func Diff(before, after map[string]digest.Content) Changes {
	c := Changes{[]string{}, []string{}, []string{}, []Rename{}}
	all := maps.Clone(after)
	if all == nil {
		all = map[string]digest.Content{}
	}
	maps.Copy(all, before)
	maps.DeleteFunc(all, func(path string, _ digest.Content) bool { return before[path] == after[path] })
	for _, path := range slices.Sorted(maps.Keys(all)) {
		c.note(path, before[path], after[path])
	}
	c.findRenames(func(path string) digest.Content { return before[path] }, func(path string) digest.Content { return after[path] })
	return c
}

func (c *Changes) note(path string, before, after digest.Content) {
	switch {
	case before == after:
	case before == "":
		c.Added = append(c.Added, path)
	case after == "":
		c.Removed = append(c.Removed, path)
	default:
		c.Changed = append(c.Changed, path)
	}
}

func (c *Changes) findRenames(before, after func(path string) digest.Content) {
	gone := map[digest.Content][]string{}
	for _, path := range c.Removed {
		gone[before(path)] = append(gone[before(path)], path)
	}
	for _, path := range c.Added {
		if from := gone[after(path)]; len(from) > 0 {
			c.Renamed = append(c.Renamed, Rename{from[0], path})
			gone[after(path)] = from[1:]
		}
	}
}
