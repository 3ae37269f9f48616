package budget

import (
	"iter"
	"slices"
	"strings"
)

// factionCategories are the top folders whose groups are factions.
var factionCategories = []string{"units", "buildings", "animations"}

// FactionCategories returns the top folders whose groups are factions, in the order
// that they are shown.
func FactionCategories() []string { return slices.Clone(factionCategories) }

// HoldsFactions reports whether the groups of a category, or of the category that a
// path or group is in, are factions.
func HoldsFactions(path string) bool {
	category, _, _ := strings.Cut(path, "/")
	return slices.Contains(factionCategories, strings.ToLower(category))
}

// factionOf returns the faction that owns a group, or "" if it is shared. A
// faction has units, buildings or animations, and owns every group of its name.
func factionOf(name string, factions map[string]bool) string {
	if !factions[FactionName(name)] {
		return ""
	}
	return FactionName(name)
}

// factionsAmong returns the factions that some groups make.
func factionsAmong(groups iter.Seq[string]) map[string]bool {
	factions := map[string]bool{}
	for name := range groups {
		if HoldsFactions(name) && FactionName(name) != "common" {
			factions[FactionName(name)] = true
		}
	}
	return factions
}

// FactionName returns the part of a group's name that may be a faction's: the second.
func FactionName(group string) string {
	_, rest, _ := strings.Cut(group, "/")
	name, _, _ := strings.Cut(rest, "/")
	return name
}
