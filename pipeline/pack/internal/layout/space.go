package layout

import (
	"image"
	"math"
	"slices"
)

// maxGaps bounds the work of placing one cell, which keeps packing linear in the
// number of sprites. Past it the smallest gaps are forgotten.
const maxGaps = 384

// space is the free part of a sheet, as its maximal empty rectangles (the
// MaxRects method). They overlap, and none lies inside another.
type space struct {
	gaps  []image.Rectangle
	least image.Point // a gap that cannot hold this is not worth keeping

	cut, beside []image.Rectangle // scratch for occupy
}

func newSpace(size bounds, least image.Point) *space {
	return &space{gaps: []image.Rectangle{size.Rectangle}, least: least}
}

// A fit is a rule for choosing among the gaps that hold a cell.
type fit int

const (
	topmost  fit = iota // builds rows
	leftmost            // builds columns
)

// find returns the best corner for a cell.
func (s *space) find(cell image.Point, rule fit) (at image.Point, ok bool) {
	best := int64(math.MaxInt64)
	for _, gap := range s.gaps {
		if (gap.Dx()-cell.X)|(gap.Dy()-cell.Y) < 0 {
			continue
		}
		first, second := gap.Min.Y, gap.Min.X
		if rule == leftmost {
			first, second = second, first
		}
		if score := int64(first)<<32 | int64(second); score < best {
			best, at, ok = score, gap.Min, true
		}
	}
	return at, ok
}

// occupy takes r out of the free space.
func (s *space) occupy(r image.Rectangle) {
	s.cut, s.beside = s.cut[:0], s.beside[:0]
	for i := 0; i < len(s.gaps); i++ {
		gap := s.gaps[i]
		// One branch for four comparisons: most gaps are nowhere near.
		if (r.Max.X-gap.Min.X)|(gap.Max.X-r.Min.X)|(r.Max.Y-gap.Min.Y)|(gap.Max.Y-r.Min.Y) < 0 {
			continue
		}
		if !gap.Overlaps(r) {
			s.beside = append(s.beside, gap)
			continue
		}
		s.split(gap, r)
		last := len(s.gaps) - 1
		s.gaps[i], s.gaps = s.gaps[last], s.gaps[:last]
		i--
	}
	// Each remnant touches r, so only a gap that touches r too can contain it.
	for i, remnant := range s.cut {
		if !slices.ContainsFunc(s.beside, remnant.In) && !slices.ContainsFunc(s.cut[i+1:], remnant.In) {
			s.beside = append(s.beside, remnant)
			s.gaps = append(s.gaps, remnant)
		}
	}
	if len(s.gaps) > maxGaps {
		slices.SortStableFunc(s.gaps, func(a, b image.Rectangle) int { return area(b.Size()) - area(a.Size()) })
		s.gaps = s.gaps[:maxGaps*3/4]
	}
}

// split notes what is left of gap on each side of r.
func (s *space) split(gap, r image.Rectangle) {
	left, right, above, below := gap, gap, gap, gap
	left.Max.X, right.Min.X, above.Max.Y, below.Min.Y = r.Min.X, r.Max.X, r.Min.Y, r.Max.Y
	for _, remnant := range [...]image.Rectangle{left, right, above, below} {
		if holds(remnant.Size(), s.least) {
			s.cut = append(s.cut, remnant)
		}
	}
}
