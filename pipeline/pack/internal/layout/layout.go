// Package layout decides where sprites go on atlas sheets. It is geometry only,
// and its results do not depend on the order of its input.
//
// [Pack] starts afresh and looks for the fewest decoded bytes. [Update] starts
// from an earlier result and changes as few sheets as it can. [Tight] lays out
// the frames of one baked animation.
package layout

import (
	"cmp"
	"image"
	"math/bits"
	"slices"

	"spritekiln/pipeline/asset"
)

// Blank is the Pixels of a sprite with nothing drawn, which is 1 × 1. Blank
// sprites share a rectangle on a sheet, but never draw sequences onto one sheet.
const Blank = asset.Blank

// Sprite is a trimmed picture to be placed.
type Sprite struct {
	Name     string // unique within a group
	Pixels   string // identity of the pixels: equal sprites on a sheet share a rectangle
	W, H     int    // from 1 to the room that the style leaves
	Sequence string // the animation it is a frame of, or ""

	// spare is what its cell adds to its size. It is set only while it is laid out.
	spare image.Point
}

// Placed is a sprite with its top left corner on a sheet.
type Placed struct {
	Sprite
	X, Y int
}

// Sheet is one image of an atlas.
type Sheet struct {
	Number, W, H int
	Style        asset.Style
	Sprites      []Placed // sorted by name
}

// Rect returns the sprite's pixels on its sheet.
func (p Placed) Rect() image.Rectangle {
	return image.Rect(p.X, p.Y, p.X+p.W, p.Y+p.H)
}

// tile is one stored cell, which any number of equal sprites may share. Cells that
// do not overlap keep every gutter.
type tile struct {
	pixels string
	w, h   int
}

func (s Sprite) tile() tile { return tile{s.Pixels, s.W + s.spare.X, s.H + s.spare.Y} }

func (t tile) cell() image.Point { return image.Pt(t.w, t.h) }

func (t tile) cellAt(at image.Point) image.Rectangle {
	return image.Rectangle{Min: at, Max: at.Add(t.cell())}
}

// tilesOf returns the distinct tiles of sprites, in order of first use.
func tilesOf(sprites []Sprite) []tile {
	tiles := make([]tile, 0, len(sprites))
	seen := make(map[tile]bool, len(sprites))
	for _, s := range sprites {
		if t := s.tile(); !seen[t] {
			seen[t] = true
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// demand summarises the cells of some tiles, to rule sheets out cheaply.
type demand struct {
	area        int
	least, most image.Point // each side by itself
}

func demandOf(tiles []tile) demand {
	var d demand
	for _, t := range tiles {
		d = d.plus(demand{area(t.cell()), t.cell(), t.cell()})
	}
	return d
}

func (d demand) plus(e demand) demand {
	if d.area == 0 {
		return e
	}
	return demand{
		area:  d.area + e.area,
		least: image.Pt(min(d.least.X, e.least.X), min(d.least.Y, e.least.Y)),
		most:  image.Pt(max(d.most.X, e.most.X), max(d.most.Y, e.most.Y)),
	}
}

// mayFit is false when no arrangement on a sheet of this size can exist.
func (d demand) mayFit(size bounds) bool {
	inside := size.Size()
	return d.area <= area(inside) && holds(inside, d.most)
}

func sortedByName(sprites []Sprite) []Sprite {
	sorted := slices.Clone(sprites)
	slices.SortFunc(sorted, func(a, b Sprite) int { return cmp.Compare(a.Name, b.Name) })
	return sorted
}

func area(size image.Point) int { return size.X * size.Y }

func holds(outer, inner image.Point) bool { return inner.X <= outer.X && inner.Y <= outer.Y }

func floorPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }
