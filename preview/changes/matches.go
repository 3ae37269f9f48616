package changes

import (
	"cmp"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
)

// Judge judges the matches that are asked about. It fails on a name that a library lacks.
type Judge func(*budget.Library) (budget.Grid, error)

// Match is one match on one device. A side is nil if it lacks a faction of the match.
type Match struct {
	Match  budget.Match `json:"match"`
	Device string       `json:"device"`
	Before *Figures     `json:"before"`
	After  *Figures     `json:"after"`
}

// Figures are those of a verdict, at its tier and in its GPU format.
type Figures struct {
	Download size.FileBytes    `json:"downloadBytes"`
	Memory   size.DecodedBytes `json:"memoryBytes"`
	Scale    float64           `json:"scale"`
	GPU      size.GPUFormat    `json:"gpu,omitempty"`
	Outcome  budget.Outcome    `json:"outcome"`
}

// sides returns zero figures for a side that is nil.
func (m Match) sides() (before, after Figures) {
	return *cmp.Or(m.Before, &Figures{}), *cmp.Or(m.After, &Figures{})
}

// matchesOf takes a name that only one side has, since that may be the very change.
func matchesOf(before, after asset.Catalog, judge Judge) ([]Match, error) {
	was, unknownBefore := judge(advice.Library(before))
	is, unknownAfter := judge(advice.Library(after))
	if unknownBefore != nil && unknownAfter != nil {
		return nil, unknownAfter
	}
	matches := []Match{}
	places := map[[2]string]int{}
	add := func(c asset.Catalog, grid budget.Grid, set func(*Match, *Figures)) {
		if len(c) == 0 {
			return
		}
		for _, v := range slices.Concat(grid...) {
			key := [2]string{v.Match.String(), v.Device.Name}
			if _, ok := places[key]; !ok {
				places[key] = len(matches)
				matches = append(matches, Match{Match: v.Match, Device: v.Device.Name})
			}
			set(&matches[places[key]], &Figures{v.Download, v.Held, v.Scale, v.GPU, v.Outcome})
		}
	}
	add(after, is, func(m *Match, f *Figures) { m.After = f })
	add(before, was, func(m *Match, f *Figures) { m.Before = f })
	slices.SortStableFunc(matches, byImportance)
	return matches, nil
}

// byImportance puts first a verdict or a tier that changes, then the larger change of
// memory, and then of download.
func byImportance(a, b Match) int {
	weight := func(m Match) []int64 {
		before, after := m.sides()
		var urgency int64
		switch {
		case after.Outcome == budget.Over && before.Outcome != budget.Over:
			urgency = 2
		case m.Before != nil && m.After != nil && (before.Outcome != after.Outcome || before.Scale != after.Scale):
			urgency = 1
		}
		return []int64{urgency, int64(apart(before.Memory, after.Memory)), int64(apart(before.Download, after.Download))}
	}
	return slices.Compare(weight(b), weight(a))
}

// matchRow is a match on all the devices that give it the same figures.
type matchRow struct {
	Match
	devices []string
	// everywhere means that no device gives it others.
	everywhere bool
}

func rowsOf(matches []Match) (rows []matchRow) {
	type likeness struct {
		match         string
		before, after Figures
	}
	places, devices := map[likeness]int{}, map[string]int{}
	for _, m := range matches {
		before, after := m.sides()
		key := likeness{m.Match.String(), before, after}
		if _, ok := places[key]; !ok {
			places[key] = len(rows)
			rows = append(rows, matchRow{Match: m})
		}
		rows[places[key]].devices = append(rows[places[key]].devices, m.Device)
		devices[key.match]++
	}
	for i, row := range rows {
		rows[i].everywhere = len(row.devices) > 1 && len(row.devices) == devices[row.Match.Match.String()]
	}
	return rows
}
