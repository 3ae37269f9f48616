package cli

import (
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/advice"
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

func (q budgetQuery) namesAMatch() bool { return len(q.match.Factions)+len(q.match.Units) > 0 }

// judge refuses a name that the project lacks as wrong usage.
func (q budgetQuery) judge(library *budget.Library, known []budget.Device) (budget.Grid, error) {
	devices, err := q.chooseDevices(known)
	if err != nil {
		return nil, err
	}
	grid, err := advice.Judge(library, q.match, q.gpu.on(devices))
	if err != nil {
		return nil, usageError{err}
	}
	return grid, nil
}

func (q budgetQuery) chooseDevices(known []budget.Device) ([]budget.Device, error) {
	named, err := advice.DevicesNamed(known, q.deviceNames)
	if err != nil {
		return nil, usageError{err}
	}
	if len(q.devices)+len(named) == 0 {
		return known, nil
	}
	return slices.Concat(q.devices, named), nil
}
