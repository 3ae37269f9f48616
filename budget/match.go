package budget

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Match is what is on screen together. Factions and groups are in lower case.
// A name that the library lacks adds nothing.
type Match struct {
	Factions []string `json:"factions"`
	// Shared names the other groups in use, each as "terrain/sand" or as a
	// whole category. Nil means every one that holds more than loose images.
	Shared []string `json:"shared,omitzero"`
	// Angles are the camera's. Each takes the nearest sheet of every animation
	// and direction. Without any, all sheets are in use.
	Angles []string `json:"angles,omitempty"`
	// Units names those that play, each as "faction/unit" or as a whole faction.
	// The others' stills and baked sheets are left out, but never an atlas. Nil
	// means every unit.
	Units []string `json:"units,omitzero"`
}

// String returns a name such as "dwarves v goblins".
func (m Match) String() string { return cmp.Or(strings.Join(m.Factions, " v "), "shared art") }

// Plays reports whether the match's list of units lets in a "faction/unit".
func (m Match) Plays(unit string) bool {
	faction, _, _ := strings.Cut(unit, "/")
	return m.Units == nil || slices.ContainsFunc(m.Units, func(name string) bool {
		return strings.EqualFold(name, unit) || strings.EqualFold(name, faction)
	})
}

func (l *Library) groupsOf(m Match) []*group { return m.narrow(m.choose(l.groups)) }

// Groups returns the names of the groups of a match's factions and shared art, in order.
func (l *Library) Groups(m Match) []string {
	var names []string
	for _, g := range m.choose(l.groups) {
		names = append(names, g.name)
	}
	return names
}

// choose returns the groups of the match's factions and shared art.
func (m Match) choose(groups []*group) []*group {
	var used []*group
	for _, g := range groups {
		if m.uses(g) {
			used = append(used, g)
		}
	}
	return used
}

func (m Match) uses(g *group) bool {
	if g.faction != "" {
		return slices.Contains(m.Factions, g.faction)
	}
	if m.Shared == nil {
		return !g.onlyLoose
	}
	return slices.ContainsFunc(m.Shared, func(name string) bool { return strings.HasPrefix(g.name+"/", name+"/") })
}

// narrow returns the groups with only the sheets of the match's units and angles.
// A group that has none left is dropped.
func (m Match) narrow(groups []*group) []*group {
	if m.Units == nil && len(m.Angles) == 0 {
		return groups
	}
	var narrowed []*group
	for _, g := range groups {
		part := &group{name: g.name, faction: g.faction, onlyLoose: g.onlyLoose, sheets: seenFrom(m.playing(g.sheets), m.Angles)}
		if len(part.sheets) > 0 {
			part.addUp()
			narrowed = append(narrowed, part)
		}
	}
	return narrowed
}

// playing drops the sheets of the units that do not play.
func (m Match) playing(sheets []*Sheet) []*Sheet {
	var kept []*Sheet
	unit, plays := "", true
	for _, s := range sheets {
		// A unit's sheets lie together, so the list is searched once for them all.
		if s.Unit != unit {
			unit = s.Unit
			plays = unit == "" || m.Plays(unit)
		}
		if plays {
			kept = append(kept, s)
		}
	}
	return kept
}

// BakedUnits returns, in order, the units that a match's list can choose from.
func (l *Library) BakedUnits(m Match) []string {
	units := map[string]bool{}
	for _, g := range m.choose(l.groups) {
		for _, s := range g.sheets {
			units[s.Unit] = true
		}
	}
	delete(units, "")
	return slices.Sorted(maps.Keys(units))
}
