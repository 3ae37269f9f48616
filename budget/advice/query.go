package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/format"
)

// Names spells typed names as a library does, each once. Nil stays nil.
func Names(typed []string) []string {
	names := typed[:0:0]
	for _, name := range typed {
		name = format.Lower(strings.Trim(strings.ReplaceAll(name, `\`, "/"), " /"))
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Judge judges a match that a person has typed, or every pairing if it names neither factions
// nor units. It refuses a name that the project lacks, which would cost nothing and so pass.
func Judge(library *budget.Library, m budget.Match, devices []budget.Device) (budget.Grid, error) {
	everyone := budget.Match{Factions: library.Factions()}
	err := cmp.Or(checkGroups(library, m), checkAngles(library.Angles(everyone), m.Angles), checkUnits(library, everyone, m.Units))
	if err != nil {
		return nil, err
	}
	if len(m.Factions)+len(m.Units) == 0 {
		return library.Pairings(m, devices), nil
	}
	named := len(m.Factions) > 0
	for _, unit := range m.Units {
		faction, _, _ := strings.Cut(unit, "/")
		if slices.Contains(m.Factions, faction) || !slices.Contains(everyone.Factions, faction) {
			continue
		}
		if named {
			return nil, fmt.Errorf("the units include %s, but %s is not in the match", unit, faction)
		}
		m.Factions = append(m.Factions, faction)
	}
	return library.Grid(m, devices), nil
}

func checkGroups(library *budget.Library, m budget.Match) error {
	factions, shared := library.Factions(), library.Shared()
	for _, name := range m.Factions {
		if !slices.Contains(factions, name) {
			return notAmong("faction", name, factions)
		}
	}
	for _, name := range m.Shared {
		if !slices.ContainsFunc(shared, func(group string) bool { return strings.HasPrefix(group+"/", name+"/") }) {
			return notAmong("shared group", name, shared)
		}
	}
	return nil
}

func checkAngles(known, asked []string) error {
	for _, angle := range asked {
		if !slices.ContainsFunc(known, func(own string) bool { return budget.SameAngle(own, angle) }) {
			return notAmong("camera angle", angle, known)
		}
	}
	return nil
}

// checkUnits takes any unit that the budget lists, packed ones too, and any faction.
func checkUnits(library *budget.Library, everyone budget.Match, asked []string) error {
	if len(asked) == 0 {
		return nil
	}
	var known []string
	for _, u := range library.Report(everyone, budget.Device{}).Units {
		known = append(known, u.Name)
	}
	slices.Sort(known)
	for _, name := range asked {
		if slices.ContainsFunc(known, budget.Match{Units: []string{name}}.Plays) {
			continue
		}
		// A project may have thousands, so only those of the faction are listed.
		faction, _, _ := strings.Cut(name, "/")
		own := slices.DeleteFunc(known, func(unit string) bool { return !strings.HasPrefix(unit, faction+"/") })
		if len(own) == 0 {
			return fmt.Errorf("the project has no unit %q; write it as faction/unit, where the faction is one of %s", name, strings.Join(everyone.Factions, ", "))
		}
		return notAmong("unit", name, own)
	}
	return nil
}

// DevicesNamed returns the known devices of some names, and refuses any other name.
func DevicesNamed(known []budget.Device, asked []string) (devices []budget.Device, err error) {
	var names []string
	for _, d := range known {
		names = append(names, d.Name)
	}
	for _, name := range asked {
		i := slices.IndexFunc(names, func(n string) bool { return format.Lower(n) == format.Lower(strings.TrimSpace(name)) })
		if i < 0 {
			return nil, notAmong("device", name, names)
		}
		devices = append(devices, known[i])
	}
	return devices, nil
}

func notAmong(what, name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("the project has no %s %q, nor any other", what, name)
	}
	return fmt.Errorf("the project has no %s %q; it has %s", what, name, strings.Join(names, ", "))
}
