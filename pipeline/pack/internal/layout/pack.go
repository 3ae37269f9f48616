package layout

import (
	"math"
	"slices"
)

// sheetPenalty is what one more sheet is held to cost, in pixels: a request, a
// texture switch and an encode. A split must save more than this.
const sheetPenalty = 256 * 128

// Sizes are searched only for the last searchSheets sheets' worth of a group.
// Before that the largest size is right, and sheets are filled from a pool of at
// most poolSheets sheets' worth, which keeps time linear.
const (
	searchSheets = 2
	poolSheets   = 8
)

// Pack lays sprites out afresh, on sheets numbered from 0, for the fewest decoded
// bytes it can find. Nothing is rotated. A sequence that fits on one sheet is on
// one sheet.
func Pack(sprites []Sprite, r Rules) []Sheet {
	var sheets []Sheet
	for number, p := range r.paginate(clustersOf(sortedByName(r.inCells(sprites)), r.largest())) {
		sheets = append(sheets, r.sheet(p, number))
	}
	return sheets
}

// paginate spreads clusters over new pages.
func (r Rules) paginate(waiting []*cluster) []*page {
	largest := r.largest()
	var pages []*page
	var pool []*cluster
	for {
		pooled := totalDemand(pool).area
		for ; len(waiting) > 0 && pooled < poolSheets*largest.pixels(); waiting = waiting[1:] {
			pool, pooled = append(pool, waiting[0]), pooled+waiting[0].area
		}
		if pooled <= searchSheets*largest.pixels() {
			break
		}
		f := bestFill(pool, largest)
		pages, pool = append(pages, f.page), f.rest
	}
	if r.Cut {
		return append(r.tightenAll(pages), r.cutSplit(pool)...)
	}
	return append(pages, r.split(pool)...)
}

// split spreads the last clusters over pages whose sides are powers of two.
func (r Rules) split(clusters []*cluster) []*page {
	s := search{sizes: r.powersOfTwo(), effort: baseEffort + effortPerSprite*len(spritesOf(clusters))}
	return s.cheapest(clusters, unlimited)
}

// A search settles for the best split so far once it has considered this many
// sprites. It counts work, not time, so that results repeat.
const (
	baseEffort      = 2000
	effortPerSprite = 4
)

// unlimited is the limit on cost until a first split is found.
const unlimited = math.MaxInt

// search finds a split of clusters across sheet sizes by branch and bound.
type search struct {
	sizes  []bounds
	effort int
}

// cheapest returns pages for clusters that cost less than limit, or nil.
func (s *search) cheapest(clusters []*cluster, limit int) []*page {
	if len(clusters) == 0 {
		return nil
	}
	var best []*page
	sprites := spritesOf(clusters)
	s.effort -= len(sprites)
	if p := pageOf(sprites, strategies, smallerThan(s.sizes, limit-sheetPenalty)); p != nil {
		best, limit = []*page{p}, p.cost()
	}
	for _, f := range s.firstPages(clusters, limit) {
		if s.effort < 0 && limit < unlimited/2 {
			break
		}
		if f.page.cost()+leastCost(totalDemand(f.rest).area) >= limit {
			continue
		}
		if rest := s.cheapest(f.rest, limit-f.page.cost()); rest != nil || len(f.rest) == 0 {
			best = append([]*page{f.page}, rest...)
			limit = costOf(best)
		}
	}
	return best
}

// firstPages returns the best-filled page of each area worth starting a split
// with, the least wasteful first. A split starts with a sheet for more than a
// quarter of the whole.
func (s *search) firstPages(clusters []*cluster, limit int) []filled {
	need := totalDemand(clusters)
	var options []filled
	for sizes := smallerThan(s.sizes, limit-sheetPenalty); len(sizes) > 0; {
		pixels := sizes[len(sizes)-1].pixels()
		smaller := smallerThan(sizes, pixels)
		shapes := sizes[len(smaller):]
		sizes = smaller
		if pixels <= need.area/4 {
			break
		}
		if pixels+sheetPenalty+leastCost(need.area-pixels) >= limit {
			continue
		}
		if f := bestFill(clusters, shapes...); f.page != nil {
			options = append(options, f)
		}
	}
	slices.SortStableFunc(options, func(a, b filled) int {
		return (a.page.cost() - a.page.used) - (b.page.cost() - b.page.used)
	})
	return options
}

func (p *page) cost() int { return p.size.pixels() + sheetPenalty }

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
	if cells <= 0 {
		return 0
	}
	full := floorPowerOfTwo(cells)
	return sheetPenalty + min(2*full, full+leastCost(cells-full))
}
