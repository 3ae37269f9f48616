package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
)

// Saving is what compression did for some sheets and loose images.
type Saving struct {
	Name   string
	Images int
	// Before is the artists' own files, and After the winners.
	Before, After size.FileBytes
}

// Plus returns both savings together, under the first's name.
func (s Saving) Plus(other Saving) Saving {
	return Saving{s.Name, s.Images + other.Images, s.Before + other.Before, s.After + other.After}
}

// String returns a phrase such as "62% smaller", or nothing if there was no file before.
func (s Saving) String() string {
	switch {
	case s.Before == 0:
		return ""
	case s.After > s.Before:
		return fmt.Sprintf("%d%% larger", 100*(s.After-s.Before)/s.Before)
	}
	return fmt.Sprintf("%d%% smaller", 100*(s.Before-s.After)/s.Before)
}

// anyQuality ends the name of a lossy encode. The floor gives many, which count as one kind.
var anyQuality = regexp.MustCompile(`-q\d+$`)

// Savings adds up the images that have a winner, largest first. An artist's file counts
// once, however many copies are made of it.
func Savings(c asset.Catalog) (byCategory, byWinner []Saving) {
	categories, winners := map[string]Saving{}, map[string]Saving{}
	for name, g := range c {
		category, _, _ := strings.Cut(name, "/")
		sources := sourceBytesByPicture(g)
		for key, p := range g.Pictures {
			before := sources[key]
			for _, tier := range p.Tiers {
				if tier.Winner == nil {
					continue
				}
				encode := anyQuality.ReplaceAllString(tier.Winner.Encode, "-lossy")
				categories[category] = Saving{category, 1, before, tier.Winner.Bytes}.Plus(categories[category])
				winners[encode] = Saving{encode, 1, before, tier.Winner.Bytes}.Plus(winners[encode])
				before = 0
			}
		}
	}
	largest := func(a, b Saving) int { return cmp.Or(cmp.Compare(b.Before, a.Before), cmp.Compare(a.Name, b.Name)) }
	return slices.SortedFunc(maps.Values(categories), largest), slices.SortedFunc(maps.Values(winners), largest)
}

func sourceBytesByPicture(g asset.Group) map[string]size.FileBytes {
	sheetOf := map[string]string{}
	for key, p := range g.Pictures {
		for name := range p.Sprites {
			sheetOf[name] = key
		}
	}
	sums := map[string]size.FileBytes{}
	for path, bytes := range g.SourceBytes() {
		// A file of many frames or animations gives each an equal share.
		assets := g.Sources[path].Assets
		for i, a := range assets {
			n := size.FileBytes(len(assets))
			sums[cmp.Or(sheetOf[a.Name], a.PictureKey(path))] += (bytes + size.FileBytes(i)) / n
		}
	}
	return sums
}
