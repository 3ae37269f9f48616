package budget

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The gaps that are not a number of degrees.
const (
	ownAngle  = -1  // the sheet was made for this angle
	anyAngle  = 0   // the sheet has no angle, and so serves them all
	unrelated = 360 // one of the two is a word
)

// gap says how badly a sheet's angle suits a camera's.
func gap(own, camera string) float64 {
	if own == "" {
		return anyAngle
	}
	if strings.EqualFold(own, camera) {
		return ownAngle
	}
	turn := math.Mod(math.Abs(degrees(own)-degrees(camera)), 360)
	switch {
	case math.IsNaN(turn):
		return unrelated
	case turn == 0:
		return ownAngle
	}
	return min(turn, 360-turn)
}

// degrees is NaN for a word.
func degrees(angle string) float64 {
	n, err := strconv.ParseFloat(angle, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

// SameAngle reports whether a sheet's angle is a camera's, as "045" is "45".
func SameAngle(own, camera string) bool { return gap(own, camera) == ownAngle }

// seenFrom keeps, of each animation and direction, the sheet that is nearest to
// each angle, and of equals the first. It keeps all that is not a baked sheet.
func seenFrom(sheets []*Sheet, angles []string) []*Sheet {
	if len(angles) == 0 {
		return sheets
	}
	type pose struct{ unit, animation, direction string }
	rivals := map[pose][]*Sheet{}
	for _, s := range sheets {
		if s.Kind == Baked {
			p := pose{s.Unit, s.Animation, s.Direction}
			rivals[p] = append(rivals[p], s)
		}
	}
	seen := make(map[*Sheet]bool, len(rivals))
	for _, views := range rivals {
		for _, camera := range angles {
			nearest := slices.MinFunc(views, func(a, b *Sheet) int { return cmp.Compare(gap(a.Angle, camera), gap(b.Angle, camera)) })
			seen[nearest] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(sheets), func(s *Sheet) bool { return s.Kind == Baked && !seen[s] })
}

// Angles returns the camera angles that a match's factions and shared art have
// sheets for, smallest first.
func (l *Library) Angles(m Match) []string {
	found := map[string]bool{}
	for _, g := range m.choose(l.groups) {
		for _, s := range g.sheets {
			found[s.Angle] = true
		}
	}
	delete(found, "")
	angles := slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(degrees(a), degrees(b)), strings.Compare(a, b))
	})
	return slices.CompactFunc(angles, SameAngle)
}
