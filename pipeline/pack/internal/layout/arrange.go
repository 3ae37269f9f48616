package layout

import (
	"image"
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
func arrange(tiles []tile, sizes ...image.Point) *page {
	need := demandOf(tiles)
	for _, size := range sizes {
		if !need.mayFit(size) {
			continue
		}
		p := newPage(size)
		for _, s := range strategies {
			if p.insert(s.order(tiles), newSpace(size, need.least), s.rule) {
				return p
			}
		}
	}
	return nil
}

// pageOf puts sprites on one page of the first of sizes that takes them, or returns nil.
func pageOf(sprites []Sprite, sizes []image.Point) *page {
	sprites = sortedByName(sprites)
	p := arrange(tilesOf(sprites), sizes...)
	if p != nil {
		p.sprites = sprites
	}
	return p
}

// smallerThan returns the leading sizes whose area is under limit.
func smallerThan(sizes []image.Point, limit int) []image.Point {
	n, _ := slices.BinarySearchFunc(sizes, limit, func(size image.Point, limit int) int { return area(size) - limit })
	return sizes[:n]
}
