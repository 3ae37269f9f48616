package advice

import (
	"fmt"
	"slices"

	"spritekiln/budget"
)

// OneAngle advises the game to load one camera angle at a time. The figures are those
// of the hardest angle, so they hold for any. It is nil if that would gain nothing.
func OneAngle(l *budget.Library, before budget.Verdict) *Advice {
	angles := l.Angles(before.Match)
	if before.Ideal() || len(before.Match.Angles) > 0 || len(angles) < 2 {
		return nil
	}
	var each []budget.Verdict
	for _, angle := range angles {
		m := before.Match
		m.Angles = []string{angle}
		each = append(each, l.Judge(m, before.Device))
	}
	a := Advice{
		Title:  fmt.Sprintf("Load one camera angle of the %d", len(angles)),
		Detail: "No art changes. The game gives its angle to the loader's preload, and another loads when the camera turns.",
		Price:  Free,
	}.leadingTo(before, budget.Grid{each}.Worst())
	if !a.Helps() && (a.Saves <= 0 || before.Outcome == budget.Fits) {
		return nil
	}
	return &a
}

// FewerUnitsHelp reports whether a match would gain from a list of its units: it has
// none, is short of room, and counts more baked units than factions.
func FewerUnitsHelp(r budget.Report) bool {
	baked := slices.DeleteFunc(slices.Clone(r.Units), func(u budget.Unit) bool { return len(u.Animations) == 0 })
	return !r.Ideal() && r.Match.Units == nil && len(baked) > max(1, len(r.Factions))
}
