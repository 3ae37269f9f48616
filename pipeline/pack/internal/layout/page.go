package layout

import (
	"cmp"
	"image"
	"slices"
)

// page is a sheet in the making.
type page struct {
	size    bounds
	sprites []Sprite
	at      map[tile]image.Point
	used    int // area of the cells
}

func newPage(size bounds) *page {
	return &page{size: size, at: map[tile]image.Point{}}
}

func (p *page) put(t tile, at image.Point) {
	p.at[t] = at
	p.used += area(t.cell())
}

func (p *page) has(t tile) bool {
	_, ok := p.at[t]
	return ok
}

// lacking returns those of tiles that are not on the page yet.
func (p *page) lacking(tiles []tile) []tile {
	if !slices.ContainsFunc(tiles, p.has) {
		return tiles
	}
	return slices.DeleteFunc(slices.Clone(tiles), p.has)
}

// spare is the area that no cell covers.
func (p *page) spare() int { return area(p.size.Size()) - p.used }

// covers reports whether a cell with its corner on at keeps the page's border.
func (p *page) covers(t tile, at image.Point) bool {
	return at.In(p.size.Rectangle) && t.cellAt(at).In(p.size.Rectangle)
}

// cells returns what is taken of the page, in reading order.
func (p *page) cells() []image.Rectangle {
	cells := make([]image.Rectangle, 0, len(p.at))
	for t, at := range p.at {
		cells = append(cells, t.cellAt(at))
	}
	slices.SortFunc(cells, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	return cells
}

// freeSpace works out the page's gaps that can hold a cell of size least.
func (p *page) freeSpace(least image.Point) *space {
	free := newSpace(p.size, least)
	for _, cell := range p.cells() {
		free.occupy(cell)
	}
	return free
}

// insert puts all of tiles into the page's free space, or none of them.
func (p *page) insert(tiles []tile, free *space, rule fit) bool {
	var before []image.Rectangle
	corners := make([]image.Point, 0, 16)
	for i, t := range tiles {
		at, ok := free.find(t.cell(), rule)
		if !ok {
			if i > 0 {
				free.gaps = before
			}
			return false
		}
		if i == 0 && len(tiles) > 1 {
			before = slices.Clone(free.gaps)
		}
		free.occupy(t.cellAt(at))
		corners = append(corners, at)
	}
	for i, t := range tiles {
		p.put(t, corners[i])
	}
	return true
}
