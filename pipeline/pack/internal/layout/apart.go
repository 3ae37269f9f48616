package layout

import (
	"cmp"
	"maps"
	"slices"
)

// Side is what all the sprites on a sheet share.
type Side int

// UpdateApart is [Update] with the sprites of each side, by name, on sheets of their own. An
// earlier sheet goes to the side that covers most of it, and the others leave it.
func UpdateApart(previous []Sheet, sprites []Sprite, apart map[string]Side, rules func(Side) Rules) []Sheet {
	// A renamed sprite is known by its pixels.
	named, pixelsApart := make(map[string]bool, len(sprites)), map[string]Side{}
	members := map[Side][]Sprite{}
	for _, s := range sprites {
		named[s.Name] = true
		pixelsApart[s.Pixels] = apart[s.Name]
		members[apart[s.Name]] = append(members[apart[s.Name]], s)
	}
	sides := slices.Sorted(maps.Keys(members))
	if len(sides) == 0 {
		return nil
	}
	if len(sides) == 1 {
		return Update(previous, sprites, rules(sides[0]))
	}
	earlier := map[Side][]Sheet{}
	for _, sheet := range distinctSheets(previous) {
		covered := map[Side]int{}
		for _, s := range sheet.Sprites {
			if named[s.Name] {
				covered[apart[s.Name]] += s.W * s.H
			} else if side, renamed := pixelsApart[s.Pixels]; renamed {
				covered[side] += s.W * s.H
			}
		}
		side := slices.MaxFunc(sides, func(a, b Side) int { return covered[a] - covered[b] })
		earlier[side] = append(earlier[side], sheet)
	}
	var kept, added []Sheet
	for _, side := range sides {
		for _, sheet := range Update(earlier[side], members[side], rules(side)) {
			if hasNumber(earlier[side], sheet.Number) {
				kept = append(kept, sheet)
			} else {
				added = append(added, sheet)
			}
		}
	}
	return withFreeNumbers(kept, added)
}

// withFreeNumbers adds sheets to others under the lowest numbers that are free, and sorts them.
func withFreeNumbers(sheets, added []Sheet) []Sheet {
	number := 0
	for _, sheet := range added {
		for hasNumber(sheets, number) {
			number++
		}
		sheet.Number = number
		sheets = append(sheets, sheet)
	}
	slices.SortFunc(sheets, func(a, b Sheet) int { return cmp.Compare(a.Number, b.Number) })
	return sheets
}

func hasNumber(sheets []Sheet, number int) bool {
	return slices.ContainsFunc(sheets, func(s Sheet) bool { return s.Number == number })
}

// Suits reports whether each sheet holds the sprites of one side, in that side's style.
func Suits(sheets []Sheet, apart map[string]Side, rules func(Side) Rules) bool {
	for _, sheet := range sheets {
		for _, s := range sheet.Sprites {
			if side := apart[s.Name]; side != apart[sheet.Sprites[0].Name] || sheet.Style != rules(side).Style {
				return false
			}
		}
	}
	return true
}
