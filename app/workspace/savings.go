package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/lock"
)

// Saving is what compression did for some sheets and loose images.
type Saving struct {
	Name          string
	Images        int
	Before, After size.FileBytes
}

// Savings adds up the images that have a winner, largest first.
func Savings(entries lock.Entries) (byCategory, byWinner []Saving) {
	categories, winners := map[string]Saving{}, map[string]Saving{}
	add := func(sums map[string]Saving, name string, p lock.Picture) {
		s := sums[name]
		original, _ := p.Original()
		sums[name] = Saving{name, s.Images + 1, s.Before + original.Bytes, s.After + p.Best().Bytes}
	}
	for key, e := range entries {
		for _, p := range e.Pictures() {
			if e.Encoded() && p.Winner != "" {
				category, _, _ := strings.Cut(e.Group(key), "/")
				add(categories, category, p)
				add(winners, p.Winner, p)
			}
		}
	}
	largest := func(a, b Saving) int { return cmp.Or(cmp.Compare(b.Before, a.Before), cmp.Compare(a.Name, b.Name)) }
	return slices.SortedFunc(maps.Values(categories), largest), slices.SortedFunc(maps.Values(winners), largest)
}
