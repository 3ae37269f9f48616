package layout

import (
	"image"
	"math"
	"slices"
)

// sheetPenalty is what one more sheet is held to cost, in pixels: a request, a
// texture switch and an encode. A split must save more than this.
var sheetPenalty = 256 * 256

// Sizes are searched only for the last searchSheets sheets' worth of a group.
// Before that the largest size is right, and sheets are filled from a pool of at
// most poolSheets sheets' worth, which keeps time linear.
const (
	searchSheets = 2
	poolSheets   = 32
)

// Pack lays sprites out afresh, on sheets numbered from 0, for the fewest decoded
// bytes it can find. Nothing is rotated. A sequence that fits on one sheet is on
// one sheet. No sprite may be larger than [Room].
func Pack(sprites []Sprite, maxSide int) []Sheet {
	if len(sprites) == 0 {
		return nil
	}
	sizes := sheetSizes(maxSide)
	var sheets []Sheet
	for number, p := range paginate(clustersOf(sortedByName(sprites), largestOf(sizes)), sizes) {
		sheets = append(sheets, p.sheet(number))
	}
	return sheets
}

func largestOf(sizes []image.Point) image.Point { return sizes[len(sizes)-1] }

// paginate spreads clusters over new pages.
func paginate(waiting []*cluster, sizes []image.Point) []*page {
	largest := largestOf(sizes)
	var pages []*page
	var pool []*cluster
	for {
		pooled := totalDemand(pool).area
		for ; len(waiting) > 0 && pooled < poolSheets*area(largest); waiting = waiting[1:] {
			pool, pooled = append(pool, waiting[0]), pooled+waiting[0].area
		}
		if pooled <= searchSheets*area(largest) {
			break
		}
		f := bestFill(pool, []image.Point{largest})
		pages, pool = append(pages, f.page), f.rest
	}
	s := search{sizes: sizes, effort: searchEffort}
	return append(pages, s.cheapest(pool, math.MaxInt)...)
}

// searchEffort is how many tiles a search may consider before it settles for the
// best split so far. It counts work, not time, so that results repeat.
var searchEffort = 4000

// search finds a split of clusters across sheet sizes by branch and bound.
type search struct {
	sizes  []image.Point
	effort int
}

// cheapest returns pages for clusters that cost less than limit, or nil.
func (s *search) cheapest(clusters []*cluster, limit int) []*page {
	if len(clusters) == 0 {
		return nil
	}
	var best []*page
	sprites := spritesOf(clusters)
	if p := arrangeSmallest(sortedByName(sprites), smallerThan(s.sizes, limit-sheetPenalty)); p != nil {
		best, limit = []*page{p}, p.cost()
	}
	s.effort -= len(sprites)
	for _, f := range s.firstPages(clusters, limit) {
		if s.effort < 0 && best != nil {
			break
		}
		pages := []*page{f.page}
		if len(f.rest) > 0 {
			if f.page.cost()+leastCost(totalDemand(f.rest).area) >= limit {
				continue
			}
			rest := s.cheapest(f.rest, limit-f.page.cost())
			if rest == nil {
				continue
			}
			pages = append(pages, rest...)
		}
		best, limit = pages, costOf(pages)
	}
	return best
}

// firstPages returns the best-filled page of each area worth starting a split
// with, the most promising first.
func (s *search) firstPages(clusters []*cluster, limit int) []filled {
	need := totalDemand(clusters)
	var options []filled
	for sizes := smallerThan(s.sizes, limit-sheetPenalty); len(sizes) > 0; {
		pixels := area(largestOf(sizes))
		smaller := smallerThan(sizes, pixels)
		shapes := sizes[len(smaller):]
		sizes = smaller
		if pixels <= need.area/4 {
			break
		}
		if pixels+sheetPenalty+leastCost(max(need.area-pixels, 1)) >= limit {
			continue
		}
		if f := bestFill(clusters, shapes); f.page != nil {
			options = append(options, f)
		}
	}
	slices.SortStableFunc(options, func(a, b filled) int {
		return (a.page.cost() - a.page.used) - (b.page.cost() - b.page.used)
	})
	return options
}

func (p *page) cost() int { return area(p.size) + sheetPenalty }

func costOf(pages []*page) int {
	total := 0
	for _, p := range pages {
		total += p.cost()
	}
	return total
}

// leastCost is a lower bound on the cost of sheets that hold cells of this area:
// one sheet, or the largest that it fills and the same again for the rest.
func leastCost(cells int) int {
	full := floorPowerOfTwo(cells)
	one := 2*full + sheetPenalty
	if full == cells {
		return full + sheetPenalty
	}
	return min(one, full+sheetPenalty+leastCost(cells-full))
}
