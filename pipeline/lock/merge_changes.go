package lock

import "slices"

// Changes lists files by what a publish does to them, in order. An artist thinks
// of their own files, so a sheet or a cut still is listed only where nothing
// else in its group is, as after a change of settings.
type Changes struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
}

// Len returns how many files are listed.
func (c Changes) Len() int { return len(c.Added) + len(c.Changed) + len(c.Removed) }

// changes sorts each entry by whether it was live, and if so was different.
func (es Entries) changes(before func(key string, e Entry) (live, different bool)) Changes {
	c := Changes{Added: []string{}, Changed: []string{}, Removed: []string{}}
	var derived []string
	listed := map[string]bool{}
	for key, e := range es {
		switch live, different := before(key, e); {
		case e.Removed && (!live || e.Kind == Sheet), !e.Removed && live && !different:
			continue
		case e.Removed:
			c.Removed = append(c.Removed, key)
		case e.Kind == Sheet, e.Kind == Still && e.Source == "":
			derived = append(derived, key)
			continue
		case !live:
			c.Added = append(c.Added, key)
		default:
			c.Changed = append(c.Changed, key)
		}
		listed[e.Group(key)] = true
	}
	for _, key := range derived {
		if !listed[es[key].Group(key)] {
			c.Changed = append(c.Changed, key)
		}
	}
	slices.Sort(c.Added)
	slices.Sort(c.Changed)
	slices.Sort(c.Removed)
	return c
}

// Since returns what the entries change in an earlier release.
func (es Entries) Since(earlier Entries) Changes {
	return es.changes(func(key string, e Entry) (bool, bool) {
		old, live := earlier.Current(key)
		return live, old.From != e.From
	})
}

// Pending returns what has changed since each entry was last published, as far
// as the entries themselves know.
func (es Entries) Pending() Changes {
	gone := recipeIn(Entry{}.Tombstone().Rev)
	return es.changes(func(_ string, e Entry) (bool, bool) {
		last := recipeIn(e.Live)
		return last != "" && last != gone, last != recipeIn(e.Rev)
	})
}

// Lacks reports whether a revision of key is neither in the entries nor among
// the ancestors of what is.
func (es Entries) Lacks(key, rev string) bool {
	return es[key].Rev != rev && !slices.Contains(es[key].After, rev)
}
