package layout

import (
	"image"
	"maps"
	"slices"
)

// blockSide divides the sides of a cut sheet, as BC7 needs.
const blockSide = 4

// cutStep is what the sides of a cut sheet are multiples of, so that they halve evenly
// as often as its cells do.
func (r Rules) cutStep() int { return max(blockSide, r.Step()) }

func (r Rules) cutSide(least int) int { return (least + r.cutStep() - 1) / r.cutStep() * r.cutStep() }

// crop cuts a page down to its cells.
func (r Rules) crop(p *page) *page {
	var far image.Point
	for t, at := range p.at {
		far = image.Pt(max(far.X, at.X+t.w), max(far.Y, at.Y+t.h))
	}
	p.size = r.bounds(r.cutSide(far.X), r.cutSide(far.Y))
	return p
}

// tightest puts sprites on the smallest cut page that it finds of fewer pixels than
// limit, or returns nil. It fills strips of many widths, each until it has grown past
// the best so far.
func (r Rules) tightest(sprites []Sprite, limit int) *page {
	sprites = sortedByName(sprites)
	tiles := tilesOf(sprites)
	need := demandOf(tiles)
	if need.area >= limit {
		return nil
	}
	var best *page
	for _, s := range strategies {
		ordered, across := s.order(tiles), need.most.X
		if s.rule == leftmost {
			across = need.most.Y
		}
		for _, width := range r.stripWidths(max(across, need.area/r.MaxSide), need.area, len(tiles)) {
			length := min(r.MaxSide, (limit-1)/width/r.cutStep()*r.cutStep())
			size := r.bounds(width, length)
			if s.rule == leftmost {
				size = r.bounds(length, width)
			}
			p := newPage(size)
			if need.mayFit(size) && p.insert(ordered, newSpace(size, need.least), s.rule) {
				best = r.crop(p)
				best.sprites = sprites
				limit = best.size.pixels()
			}
		}
	}
	return best
}

// stripWidths returns widths from the least that could do, evenly spread, and as many as
// are cheap for so many tiles. The last is the widest that could help.
func (r Rules) stripWidths(least, cells, tiles int) []int {
	const placements, fewest, most = 4000, 4, 64
	first := r.cutSide(least + 2*r.margin())
	// A strip that is far wider than it is long is found by the strategy that builds columns.
	last := first
	for last < r.MaxSide && last*last < 4*cells {
		last += r.cutStep()
	}
	if first > r.MaxSide {
		return nil
	}
	count := min(max(placements/tiles, fewest), most)
	widths := make([]int, count)
	for i := range widths {
		widths[i] = r.cutSide(first + (last-first)*i/(count-1))
	}
	return slices.Compact(widths)
}

// tightenAll replaces each page with the smallest that it finds for the same sprites.
func (r Rules) tightenAll(pages []*page) []*page {
	for i, p := range pages {
		if smaller := r.tightest(p.sprites, r.crop(p).size.pixels()); smaller != nil {
			pages[i] = smaller
		}
	}
	return pages
}

// cutSplit spreads the last clusters over cut pages: as few as will hold them, unless
// shapes that do not go together make that wasteful.
func (r Rules) cutSplit(clusters []*cluster) []*page {
	best := r.fewestPages(clusters)
	cells := totalDemand(clusters).area
	if costOf(best) <= cells+cells/worthMoving+(len(best)+1)*sheetPenalty {
		return best
	}
	var wide, tall []*cluster
	for _, c := range clusters {
		if c.most.X >= c.most.Y {
			wide = append(wide, c)
		} else {
			tall = append(tall, c)
		}
	}
	splits := [][]*page{best, r.tightenAll(r.split(clusters)), append(r.fewestPages(wide), r.fewestPages(tall)...)}
	return slices.MinFunc(splits, func(a, b []*page) int { return costOf(a) - costOf(b) })
}

func (r Rules) fewestPages(clusters []*cluster) (pages []*page) {
	for len(clusters) > 0 {
		f := bestFill(clusters, r.largest())
		pages = append(pages, f.page)
		clusters = f.rest
	}
	return r.tightenAll(pages)
}

// The sprites of a cut sheet move only to save its area over worthMoving.
const worthMoving = 16

// recut returns the sheet with extra sprites, on fewer pixels than limit, or nil.
func (d *draft) recut(extra []Sprite, limit int) *page {
	r := d.rules
	sprites := slices.Concat(d.sprites, extra)
	if demandOf(tilesOf(sprites)).area >= limit {
		return nil
	}
	grown := d.grownFor(extra)
	target := limit
	if grown != nil {
		target = min(limit, grown.size.pixels()-grown.size.pixels()/worthMoving)
	}
	moved := r.tightest(sprites, target)
	switch {
	case moved != nil:
		return moved
	case grown != nil && grown.size.pixels() < limit:
		return grown
	case limit > r.largest().pixels():
		return r.lastResort(sprites)
	}
	return nil
}

// lastResort tries every order on the largest sheet, since a miss changes a second one.
func (r Rules) lastResort(sprites []Sprite) *page {
	p := pageOf(sprites, withVariations(len(sprites)), []bounds{r.largest()})
	if p == nil {
		return nil
	}
	return r.crop(p)
}

// grownFor returns the sheet with nothing moved, and extra sprites below or beside the
// others, whichever is smaller. It is nil if they fit in neither place.
func (d *draft) grownFor(extra []Sprite) (best *page) {
	r := d.rules
	for _, size := range []bounds{r.bounds(d.size.Max.X, r.MaxSide), r.bounds(r.MaxSide, d.size.Max.Y), r.largest()} {
		trial := draft{page: &page{size: size, sprites: slices.Clone(d.sprites), at: maps.Clone(d.at), used: d.used}}
		if !trial.squeeze(extra) {
			continue
		}
		if p := r.crop(trial.page); best == nil || p.size.pixels() < best.size.pixels() {
			best = p
		}
	}
	return best
}
