package cli

import (
	"cmp"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/format"
)

// budgetQuery is what the flags ask.
type budgetQuery struct {
	// match has no factions if every pairing is to be judged.
	match       budget.Match
	deviceNames []string
	// devices are those given by a figure.
	devices           []budget.Device
	gpu               gpuChoice
	check, all, exact bool
	// apply is the number of a piece of advice, or 0.
	apply int
}

// groupNames spells names as a library does, each once. Nil stays nil.
func groupNames(typed []string) []string {
	names := typed[:0:0]
	for _, name := range typed {
		name = format.Lower(strings.Trim(strings.ReplaceAll(name, `\`, "/"), " /"))
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (q budgetQuery) namesAMatch() bool { return len(q.match.Factions)+len(q.match.Units) > 0 }

// judge refuses a name that the project lacks, which would cost nothing and so pass.
func (q budgetQuery) judge(library *budget.Library, known []budget.Device) (budget.Grid, error) {
	devices, err := q.chooseDevices(known)
	if err != nil {
		return nil, err
	}
	devices = q.gpu.on(devices)
	m := q.match
	everyone := budget.Match{Factions: library.Factions()}
	err = cmp.Or(checkGroups(library, m), checkAngles(library.Angles(everyone), m.Angles), checkUnits(library, everyone, m.Units))
	if err != nil {
		return nil, err
	}
	if !q.namesAMatch() {
		return library.Pairings(m, devices), nil
	}
	for _, unit := range m.Units {
		faction, _, _ := strings.Cut(unit, "/")
		if slices.Contains(m.Factions, faction) || !slices.Contains(everyone.Factions, faction) {
			continue
		}
		if len(q.match.Factions) > 0 {
			return nil, usagef("--units names %s, but %s is not in --match", unit, faction)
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
			return usagef("the project has no unit %q; write it as faction/unit, where the faction is one of %s", name, strings.Join(everyone.Factions, ", "))
		}
		return notAmong("unit", name, own)
	}
	return nil
}

func (q budgetQuery) chooseDevices(known []budget.Device) ([]budget.Device, error) {
	var names []string
	for _, d := range known {
		names = append(names, d.Name)
	}
	devices := slices.Clone(q.devices)
	for _, name := range q.deviceNames {
		i := slices.IndexFunc(names, func(n string) bool { return format.Lower(n) == format.Lower(strings.TrimSpace(name)) })
		if i < 0 {
			return nil, notAmong("device", name, names)
		}
		devices = append(devices, known[i])
	}
	if len(devices) == 0 {
		return known, nil
	}
	return devices, nil
}

func notAmong(what, name string, names []string) error {
	if len(names) == 0 {
		return usagef("the project has no %s %q, nor any other", what, name)
	}
	return usagef("the project has no %s %q; it has %s", what, name, strings.Join(names, ", "))
}
