package budget

import (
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
func factionOf(name string, groups map[string]*group) string {
	_, faction, _ := strings.Cut(name, "/")
	hasTroops := slices.ContainsFunc(factionCategories, func(category string) bool { return groups[category+"/"+faction] != nil })
	if faction == "common" || !hasTroops {
		return ""
	}
	return faction
}
