package aseprite

import (
	"cmp"
	"image"
	"slices"
	"sort"
	"strings"
)

type slice struct {
	name                string
	hasCentre, hasPivot bool
	keys                []sliceKey
}

// sliceKey is a slice's place on the canvas from one frame until the next key.
type sliceKey struct {
	frame          int
	bounds, centre image.Rectangle
	pivot          image.Point
}

func (p *parser) readSlice(r *fields) error {
	count := r.u32()
	flags := r.u32()
	r.skip(4)
	s := slice{name: r.text(), hasCentre: flags&1 != 0, hasPivot: flags&2 != 0}
	if !s.hasCentre && !s.hasPivot {
		return nil
	}
	if len(p.slices) == MaxSlices {
		return tooMany("slices with a pivot or a centre", MaxSlices, "Delete the slices that are not needed.")
	}
	for i := 0; i < count && !r.short; i++ {
		key := sliceKey{frame: r.u32(), bounds: r.rectangle()}
		if s.hasCentre {
			key.centre = r.rectangle().Add(key.bounds.Min)
		}
		if s.hasPivot {
			key.pivot = r.point().Add(key.bounds.Min)
		}
		s.keys = append(s.keys, key)
	}
	slices.SortStableFunc(s.keys, func(a, b sliceKey) int { return cmp.Compare(a.frame, b.frame) })
	p.slices = append(p.slices, s)
	return nil
}

// at returns the key that holds in a frame. Its bounds are empty if the slice is absent there.
func (s slice) at(frame int) sliceKey {
	next := sort.Search(len(s.keys), func(i int) bool { return s.keys[i].frame > frame })
	if next == 0 {
		return sliceKey{}
	}
	return s.keys[next-1]
}

// largest returns the key of the largest wanted slice in a frame, which is the
// likeliest to stand for the whole sprite. The first wins a tie.
func (f *File) largest(frame int, wanted func(slice) bool) (best sliceKey, found bool) {
	area := func(k sliceKey) int { return k.bounds.Dx() * k.bounds.Dy() }
	for _, s := range f.slices {
		key := s.at(frame)
		if wanted(s) && !key.bounds.Empty() && area(key) > area(best) {
			best = key
		}
	}
	return best, area(best) > 0
}

// Pivot returns a frame's pivot on the canvas, or nil. Of the slices that have
// one, a slice named "pivot" gives it, or else the largest.
func (f *File) Pivot(frame int) *image.Point {
	key, found := f.largest(frame, func(s slice) bool { return s.hasPivot && strings.EqualFold(s.name, "pivot") })
	if !found {
		key, found = f.largest(frame, func(s slice) bool { return s.hasPivot })
	}
	if !found {
		return nil
	}
	return &key.pivot
}

// Borders returns the distances from the canvas's left, top, right and bottom
// to the centre of a frame's largest nine-slice, or nil.
func (f *File) Borders(frame int) *[4]int {
	key, _ := f.largest(frame, func(s slice) bool { return s.hasCentre })
	centre := key.centre.Intersect(image.Rect(0, 0, f.W, f.H))
	if centre.Empty() {
		return nil
	}
	return &[4]int{centre.Min.X, centre.Min.Y, f.W - centre.Max.X, f.H - centre.Max.Y}
}
