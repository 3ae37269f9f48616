package layout

import (
	"cmp"
	"slices"
)

// UpdateApart is [Update] with some sprites, by name, kept on sheets of their own. An
// earlier sheet goes to the side that covers most of it, and the others leave it.
func UpdateApart(previous []Sheet, sprites []Sprite, apart map[string]bool, maxSide int) []Sheet {
	// A renamed sprite is known by its pixels.
	named, pixelsApart := make(map[string]bool, len(sprites)), map[string]bool{}
	members := map[bool][]Sprite{}
	for _, s := range sprites {
		named[s.Name] = true
		pixelsApart[s.Pixels] = apart[s.Name]
		members[apart[s.Name]] = append(members[apart[s.Name]], s)
	}
	if len(members) < 2 {
		return Update(previous, sprites, maxSide)
	}
	earlier := map[bool][]Sheet{}
	for _, sheet := range distinctSheets(previous) {
		covered := map[bool]int{}
		for _, s := range sheet.Sprites {
			if named[s.Name] {
				covered[apart[s.Name]] += s.W * s.H
			} else if side, renamed := pixelsApart[s.Pixels]; renamed {
				covered[side] += s.W * s.H
			}
		}
		side := covered[true] > covered[false]
		earlier[side] = append(earlier[side], sheet)
	}
	var kept, added []Sheet
	for _, side := range []bool{false, true} {
		for _, sheet := range Update(earlier[side], members[side], maxSide) {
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

// Mixes reports whether some sheet holds both a sprite that is to be apart and one that is not.
func Mixes(sheets []Sheet, apart map[string]bool) bool {
	return slices.ContainsFunc(sheets, func(sheet Sheet) bool {
		return slices.ContainsFunc(sheet.Sprites, func(s Placed) bool { return apart[s.Name] != apart[sheet.Sprites[0].Name] })
	})
}
