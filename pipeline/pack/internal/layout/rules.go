package layout

import (
	"cmp"
	"image"
	"slices"

	"spritekiln/pipeline/asset"
)

// Rules say what sheets may be like.
type Rules struct {
	// MaxSide is a power of two.
	MaxSide int
	asset.Style
}

// bounds is the part of a page that cells may cover. Its Max is the size of the sheet.
//
// On a page, cells lie as far right and down as makes the border all on the left and the top.
type bounds struct{ image.Rectangle }

func (b bounds) pixels() int { return area(b.Max) }

// margin is how much of the border lies outside every cell, on each side.
func (r Rules) margin() int { return r.Border() - r.Reach() }

// inset leads from the corner of a cell on a page to that of its sprite on the sheet.
func (r Rules) inset() int { return r.Reach() - r.margin() }

func (r Rules) bounds(w, h int) bounds {
	return bounds{image.Rectangle{Min: image.Pt(2*r.margin(), 2*r.margin()), Max: image.Pt(w, h)}}
}

func (r Rules) largest() bounds { return r.bounds(r.MaxSide, r.MaxSide) }

// powersOfTwo lists every such size of sheet: smallest first, then squarest, then widest.
func (r Rules) powersOfTwo() []bounds {
	const shortest = 8
	var sizes []bounds
	for w := shortest; w <= r.MaxSide; w *= 2 {
		for h := shortest; h <= r.MaxSide; h *= 2 {
			sizes = append(sizes, r.bounds(w, h))
		}
	}
	slices.SortFunc(sizes, func(a, b bounds) int {
		return cmp.Or(a.pixels()-b.pixels(), (a.Max.X+a.Max.Y)-(b.Max.X+b.Max.Y), b.Max.X-a.Max.X)
	})
	return sizes
}

// smallerThan returns the leading sizes whose area is under limit.
func smallerThan(sizes []bounds, limit int) []bounds {
	n, _ := slices.BinarySearchFunc(sizes, limit, func(size bounds, limit int) int { return size.pixels() - limit })
	return sizes[:n]
}

// boundsOf returns those of an earlier sheet, which are empty if its size is not allowed.
func (r Rules) boundsOf(s Sheet) bounds {
	size := r.bounds(s.W, s.H)
	isCut := func(side int) bool { return side > 0 && side <= r.MaxSide && side%r.cutStep() == 0 }
	if r.Cut && isCut(s.W) && isCut(s.H) || slices.Contains(r.powersOfTwo(), size) {
		return size
	}
	return bounds{}
}

func (r Rules) inCell(s Sprite) Sprite {
	s.spare = image.Pt(r.CellSide(s.W)-s.W, r.CellSide(s.H)-s.H)
	return s
}

// inCells readies sprites for pages.
func (r Rules) inCells(sprites []Sprite) []Sprite {
	ready := make([]Sprite, len(sprites))
	for i, s := range sprites {
		ready[i] = r.inCell(s)
	}
	return ready
}

// cellOf takes a sprite from a sheet to a page. One that is not aligned lands outside it.
func (r Rules) cellOf(p Placed) Placed {
	x, y := p.X-r.inset(), p.Y-r.inset()
	if x%r.Step() != 0 || y%r.Step() != 0 {
		x = -1
	}
	return Placed{r.inCell(p.Sprite), x, y}
}

// sheet returns a finished page.
func (r Rules) sheet(p *page, number int) Sheet {
	sheet := Sheet{Number: number, W: p.size.Max.X, H: p.size.Max.Y, Style: r.Style, Sprites: make([]Placed, len(p.sprites))}
	for i, s := range sortedByName(p.sprites) {
		at := p.at[s.tile()]
		s.spare = image.Point{}
		sheet.Sprites[i] = Placed{s, at.X + r.inset(), at.Y + r.inset()}
	}
	return sheet
}
