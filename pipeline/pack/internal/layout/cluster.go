package layout

import (
	"slices"
)

// cluster is a set of sprites that go on one sheet together, and can.
type cluster struct {
	sprites []Sprite // sorted by name
	tiles   []tile
	demand
}

func newCluster(sprites []Sprite) *cluster {
	sprites = sortedByName(sprites)
	tiles := tilesOf(sprites)
	return &cluster{sprites, tiles, demandOf(tiles)}
}

func (c *cluster) fitsOn(size bounds) bool {
	return len(c.tiles) == 1 || arrange(c.tiles, strategies, size) != nil
}

// clustersOf divides sprites, sorted by name, into clusters. A sequence that
// fits on a sheet is never divided. Sprites with the same pixels are divided
// only where their sequences do not fit on a sheet together.
func clustersOf(sprites []Sprite, largest bounds) []*cluster {
	var clusters []*cluster
	for _, family := range families(unitsOf(sprites, largest)) {
		for len(family) > 0 {
			c, n := longestRun(family, largest)
			clusters, family = append(clusters, c), family[n:]
		}
	}
	return clusters
}

// unitsOf returns what must not be divided: each sequence that fits on a sheet,
// and each set of equal sprites among the rest.
func unitsOf(sprites []Sprite, largest bounds) []*cluster {
	var units []*cluster
	var loose []Sprite
	for _, frames := range groupBy(sprites, sequenceOf) {
		if frames[0].Sequence != "" {
			if c := newCluster(frames); c.fitsOn(largest) {
				units = append(units, c)
				continue
			}
		}
		loose = append(loose, frames...)
	}
	// A copy of a frame costs nothing beside that frame.
	home := map[tile]*cluster{}
	for _, c := range slices.Backward(units) {
		for _, t := range c.tiles {
			home[t] = c
		}
	}
	for _, equal := range groupBy(loose, Sprite.tile) {
		if c := home[equal[0].tile()]; c != nil {
			c.sprites = append(c.sprites, equal...)
		} else {
			units = append(units, newCluster(equal))
		}
	}
	return units
}

// families groups the units that are linked by shared pixels, each family in an
// order that keeps linked units close.
func families(units []*cluster) [][]*cluster {
	users := map[tile][]*cluster{}
	for _, c := range units {
		for _, t := range c.tiles {
			if t.pixels != Blank {
				users[t] = append(users[t], c)
			}
		}
	}
	var all [][]*cluster
	seen := make(map[*cluster]bool, len(units))
	for _, first := range units {
		var family []*cluster
		for queue := []*cluster{first}; len(queue) > 0; queue = queue[1:] {
			if c := queue[0]; !seen[c] {
				seen[c] = true
				family = append(family, c)
				for _, t := range c.tiles {
					queue = append(queue, users[t]...)
					delete(users, t)
				}
			}
		}
		if family != nil {
			all = append(all, family)
		}
	}
	return all
}

// longestRun merges as many leading units as fit on one sheet, and says how many.
// It doubles and then halves its step, so its work follows the run's length and
// not the family's.
func longestRun(units []*cluster, size bounds) (*cluster, int) {
	run, n := units[0], 1
	for step, growing := 1, true; step > 0 && n < len(units); {
		next := min(n+step, len(units))
		if c := newCluster(spritesOf(units[:next])); c.fitsOn(size) {
			run, n = c, next
		} else {
			growing = false
		}
		if growing {
			step *= 2
		} else {
			step /= 2
		}
	}
	return run, n
}

func spritesOf(clusters []*cluster) []Sprite {
	var sprites []Sprite
	for _, c := range clusters {
		sprites = append(sprites, c.sprites...)
	}
	return sprites
}

func totalDemand(clusters []*cluster) demand {
	var total demand
	for _, c := range clusters {
		total = total.plus(c.demand)
	}
	return total
}

// groupBy gathers sprites with the same key, in order of first appearance.
func groupBy[K comparable](sprites []Sprite, key func(Sprite) K) [][]Sprite {
	var groups [][]Sprite
	index := map[K]int{}
	for _, s := range sprites {
		i, ok := index[key(s)]
		if !ok {
			i = len(groups)
			index[key(s)], groups = i, append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}

func sequenceOf(s Sprite) string { return s.Sequence }
