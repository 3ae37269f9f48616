package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
)

// Saving is what compression did for some sheets and loose images.
type Saving struct {
	Name          string
	Images        int
	Before, After size.FileBytes
}

// Savings adds up the images that have a winner, largest first.
func Savings(c asset.Catalog) (byCategory, byWinner []Saving) {
	categories, winners := map[string]Saving{}, map[string]Saving{}
	add := func(sums map[string]Saving, name string, tier asset.Tier) {
		s := sums[name]
		sums[name] = Saving{name, s.Images + 1, s.Before + tier.Original.Bytes, s.After + tier.Winner.Bytes}
	}
	for _, p := range c.Pictures() {
		category, _, _ := strings.Cut(p.Group, "/")
		for _, tier := range p.Tiers {
			if tier.Winner != nil {
				add(categories, category, tier)
				add(winners, tier.Winner.Encode, tier)
			}
		}
	}
	largest := func(a, b Saving) int { return cmp.Or(cmp.Compare(b.Before, a.Before), cmp.Compare(a.Name, b.Name)) }
	return slices.SortedFunc(maps.Values(categories), largest), slices.SortedFunc(maps.Values(winners), largest)
}
