package memory

import (
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/pipeline"
)

// question is a match and a device's name. Without one it asks for the hardest case.
type question struct {
	match budget.Match
	// benched holds the units that do not play. A new unit plays until it is put here.
	benched []string
	device  string
	// reveal is a path whose faction must be in the match.
	reveal string
}

// answer is all that the view shows. It is made on a worker.
type answer struct {
	factions, shared []string
	// angles and units are those that the match could use.
	angles, units []string
	devices       []budget.Device
	report        budget.Report
	grid          budget.Grid
	oneAngle      *advice.Advice
	sizes         *advice.Sizes
}

func (q question) answer(r *pipeline.Result) answer {
	sizes := advice.SizesOf(r)
	library := sizes.Library
	a := answer{sizes: sizes, factions: library.Factions(), shared: library.Shared(), devices: advice.Devices(r.Project.Settings)}
	everyone := budget.Match{Factions: a.factions, Shared: a.shared}
	match := q.match
	match.Factions = among(match.Factions, a.factions)
	match.Units = nil
	if len(match.Angles) > 0 {
		match.Angles = among(match.Angles, library.Angles(everyone))
	}
	if len(q.benched) > 0 {
		match.Units = append([]string{}, without(library.BakedUnits(everyone), q.benched)...)
	}
	a.grid = library.Pairings(match, a.devices).WorstFirst()
	hardest := a.grid.Worst()
	if len(match.Factions) == 0 {
		match.Factions = hardest.Match.Factions
	}
	if faction := budget.FactionName(r.Catalog.GroupOf(q.reveal)); slices.Contains(a.factions, faction) && !slices.Contains(match.Factions, faction) {
		match.Factions = append([]string{faction}, match.Factions[1:]...)
	}
	device := hardest.Device
	if i := slices.IndexFunc(a.devices, func(d budget.Device) bool { return d.Name == q.device }); i >= 0 {
		device = a.devices[i]
	}
	a.angles = library.Angles(match)
	a.units = library.BakedUnits(match)
	a.report = library.Report(match, device)
	a.oneAngle = advice.OneAngle(library, a.report.Verdict)
	return a
}

// sharedInUse returns the shared groups that the match has sheets from.
func (a answer) sharedInUse() []string {
	return slices.DeleteFunc(slices.Clone(a.shared), func(group string) bool {
		return !slices.ContainsFunc(a.report.Sheets, func(s budget.SheetCost) bool { return s.Group == group })
	})
}

// unitsInUse returns the baked units that play.
func (a answer) unitsInUse() []string {
	return slices.DeleteFunc(slices.Clone(a.units), func(unit string) bool { return !a.report.Match.Plays(unit) })
}

// among returns the names that are also in others.
func among(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(others, name) })
}

// without returns the names that are not in others.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
