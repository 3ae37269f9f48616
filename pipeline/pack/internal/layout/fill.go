package layout

// filled is a page with as many clusters as would go on it, and the others.
type filled struct {
	page *page
	rest []*cluster
}

// shapesTried is how many shapes of one area are worth filling, squarest first.
const shapesTried = 3

// bestFill returns the fullest page it finds among shapes of one area. The page is
// nil if some sprite is too long for each shape, or if no cluster fits. Neither
// happens at the largest size.
func bestFill(clusters []*cluster, shapes ...bounds) filled {
	var best filled
	need := totalDemand(clusters)
	for i, size := range shapes {
		if i >= shapesTried && best.page != nil {
			break
		}
		if !holds(size.Size(), need.most) {
			continue
		}
		for _, s := range strategies {
			if f := fill(clusters, size, s); f.page.used > 0 && (best.page == nil || f.page.used > best.page.used) {
				best = f
			}
		}
	}
	return best
}

// fill puts on one page each cluster that still fits, those with the largest
// sprites first.
func fill(clusters []*cluster, size bounds, s strategy) filled {
	least := totalDemand(clusters).least
	p, free := newPage(size), newSpace(size, least)
	var rest []*cluster
	for _, c := range ranked(clusters, func(c *cluster) int64 { return s.rank(c.most) }) {
		ok := c.area <= p.spare() && p.insert(s.order(p.lacking(c.tiles)), free, s.rule)
		if !ok && p.used == 0 {
			// A cluster may fit by one strategy alone, and must not be passed over for ever.
			if alone := arrange(c.tiles, strategies, size); alone != nil {
				p, free, ok = alone, alone.freeSpace(least), true
			}
		}
		if ok {
			p.sprites = append(p.sprites, c.sprites...)
		} else {
			rest = append(rest, c)
		}
	}
	return filled{p, rest}
}
