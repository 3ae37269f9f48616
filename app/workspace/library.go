package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Library is a project's art as the artist browses it. It is never changed.
type Library struct {
	Categories []Category
	// Files counts what is on this machine.
	Files int
	// Proposal is what to pack of the art that is laid out in its own way.
	Proposal project.Proposal

	settings project.Settings
	placer   project.Placer
	// sizes holds those of the pictures that a build has seen.
	sizes project.Sizes
}

// Category is a top folder, with what rules have mapped onto it.
type Category struct {
	// Name is in lower case, and is empty for the files in the project's root.
	Name   string
	Packed bool
	Zones  []*Zone
}

// Zone is a folder that art is dropped on: one group.
type Zone struct {
	// Group is the zone's identity.
	Group string
	// Folder is where a drop lands, relative to the project.
	Folder string
	Name   string
	// Packed means that its pictures, or some of them, go on sheets.
	Packed bool
	// Items are in the order that a person would number them.
	Items []Item
	// Memory is that of the zone's sheets and loose images. It is zero until a
	// build has seen them.
	Memory size.DecodedBytes
	// Absent counts the items that are in the release but not on this machine.
	Absent int
}

// Item is one file of a zone.
type Item struct {
	Path string
	// Disk is empty for a file that is in the release but not on this machine.
	Disk string
	// Source is the zero value until a build has seen the file.
	Source asset.Source
}

// HasFactions reports whether the category's groups are factions.
func (c Category) HasFactions() bool { return budget.HoldsFactions(c.Name) }

// Zone returns the zone of a group, or nil.
func (l *Library) Zone(group string) *Zone {
	for _, c := range l.Categories {
		for _, z := range c.Zones {
			if z.Group == group {
				return z
			}
		}
	}
	return nil
}

// Has reports whether a project path is that of a file or a zone.
func (l *Library) Has(p string) bool { return l.Zone(p) != nil || len(l.At(p)) > 0 }

// At returns the file at a project path, or the files of a group.
func (l *Library) At(p string) []Item {
	if z := l.Zone(p); z != nil {
		return slices.Clone(z.Items)
	}
	if z := l.Zone(l.GroupOf(p)); z != nil {
		return slices.DeleteFunc(slices.Clone(z.Items), func(item Item) bool { return item.Path != p })
	}
	return nil
}

// Search returns the items of all zones whose paths hold every word of query.
func (l *Library) Search(query string) []Item {
	var found []Item
	for _, c := range l.Categories {
		for _, z := range c.Zones {
			found = append(found, z.Search(query)...)
		}
	}
	return found
}

// Search returns the items whose paths hold every word of query, in any case.
func (z *Zone) Search(query string) []Item {
	words := strings.Fields(format.Fold(query))
	if len(words) == 0 {
		return z.Items
	}
	var found []Item
	for _, item := range z.Items {
		name := format.Lower(item.Path)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) }) {
			found = append(found, item)
		}
	}
	return found
}

// Groups returns the names that a folder in the category might be given: its
// own groups and, where those are factions, every faction.
func (l *Library) Groups(category string) []string {
	names := map[string]string{}
	for _, c := range l.Categories {
		if c.Name != category && (!c.HasFactions() || !budget.HoldsFactions(category)) {
			continue
		}
		for _, z := range c.Zones {
			if format.Fold(z.Folder) != c.Name && !strings.Contains(z.Name, "/") {
				names[format.Fold(z.Name)] = z.Name
			}
		}
	}
	return slices.SortedFunc(maps.Values(names), func(a, b string) int { return strings.Compare(format.Fold(a), format.Fold(b)) })
}

// Subfolders returns the folders directly inside the zone that hold files.
func (z *Zone) Subfolders() []string {
	var names []string
	for _, item := range z.Items {
		if parts := strings.Split(item.Path, "/"); len(parts) > 3 && !slices.Contains(names, parts[2]) {
			names = append(names, parts[2])
		}
	}
	return names
}

// usualCategories returns the top folders that every project is offered, with
// the factions' first.
func usualCategories(settings project.Settings) []string {
	names := append(slices.Clone(settings.Pack.Categories), project.Animations, project.Artwork, project.Blend)
	rank := func(name string) uint { return uint(slices.Index(budget.FactionCategories(), name)) } //nolint:gosec // -1 sorts last.
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names
}

// numerically puts walk_2 before walk_10.
func numerically(a, b string) int {
	split := func(p string) (name, digits string) {
		stem := format.Stem(p)
		name = strings.TrimRight(stem, "0123456789")
		return name, strings.TrimLeft(stem[len(name):], "0")
	}
	nameA, x := split(a)
	nameB, y := split(b)
	return cmp.Or(strings.Compare(nameA, nameB), len(x)-len(y), strings.Compare(x, y), strings.Compare(a, b))
}
