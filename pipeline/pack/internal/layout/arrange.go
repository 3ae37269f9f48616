package layout

import (
	"image"
	"math/rand/v2"
	"slices"
)

// A strategy is an order in which to place cells, largest rank first, and a rule
// for where each goes. No single one is best for all art.
type strategy struct {
	rank func(cell image.Point) int64
	rule fit
}

var strategies = []strategy{
	{byHeight, topmost},
	{byWidth, leftmost},
	{byArea, topmost},
}

func byHeight(cell image.Point) int64 { return int64(cell.Y)<<16 + int64(cell.X) }
func byWidth(cell image.Point) int64  { return int64(cell.X)<<16 + int64(cell.Y) }
func byArea(cell image.Point) int64   { return int64(area(cell)) }

// withVariations returns strategies and as many variations of them as are cheap
// for so many sprites. Each nudges ranks by up to an eighth, which reorders like
// sizes and often finds the last few pixels of room.
func withVariations(sprites int) []strategy {
	const placements, most = 4000, 120
	ways := slices.Clone(strategies)
	for seed := range min(placements/sprites, most) {
		base := strategies[seed%len(strategies)]
		nudged := func(cell image.Point) int64 {
			nudge := rand.NewPCG(uint64(seed), uint64(byHeight(cell))).Uint64() % 128
			return base.rank(cell) * int64(1024+nudge) / 1024
		}
		ways = append(ways, strategy{nudged, fit(seed % 2)})
	}
	return ways
}

// ranked returns items with the largest rank first. Ties keep their order, so
// that like frames lie side by side, which encoders reward. A rank has at most
// 35 bits.
func ranked[T any](items []T, rank func(T) int64) []T {
	const indexBits = 28
	keys := make([]int64, len(items))
	for i, item := range items {
		keys[i] = -rank(item)<<indexBits + int64(i)
	}
	slices.Sort(keys)
	sorted := make([]T, len(items))
	for i, key := range keys {
		sorted[i] = items[key&(1<<indexBits-1)]
	}
	return sorted
}

func (s strategy) order(tiles []tile) []tile {
	if len(tiles) < 2 {
		return tiles
	}
	return ranked(tiles, func(t tile) int64 { return s.rank(t.cell()) })
}

// arrange lays all of tiles out on the first of sizes that takes them, or returns nil.
func arrange(tiles []tile, ways []strategy, sizes ...bounds) *page {
	need := demandOf(tiles)
	for _, size := range sizes {
		if !need.mayFit(size) {
			continue
		}
		p := newPage(size)
		for _, s := range ways {
			if p.insert(s.order(tiles), newSpace(size, need.least), s.rule) {
				return p
			}
		}
	}
	return nil
}

// pageOf puts sprites on one page of the first of sizes that takes them, or returns nil.
func pageOf(sprites []Sprite, ways []strategy, sizes []bounds) *page {
	sprites = sortedByName(sprites)
	p := arrange(tilesOf(sprites), ways, sizes...)
	if p != nil {
		p.sprites = sprites
	}
	return p
}
