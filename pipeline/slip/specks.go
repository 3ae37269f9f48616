package slip

import (
	"image"

	"spritekiln/pipeline/internal/raster"
)

const (
	// faint is the most alpha that a stray pixel has, and unseen the most at which a patch of
	// any size cannot be seen.
	faint, unseen = 40, 8
	// largestSpeck is the most pixels in a patch that can be seen and still be a slip.
	largestSpeck = 16
	// blockSide is the size of the squares that patches are made of. Pixels in squares that
	// touch are one patch, which keeps the grain at the rim of a shadow with its shadow.
	blockSide = 4
	// mostSpecks is as many as are slips. More are dust, rain or sparks.
	mostSpecks = 12
)

// specks are the faint patches that lie apart from a frame's art, and outside its box.
// All is counted from the frame's corner.
type specks struct {
	// With and Without are the frame's trimmed box.
	With, Without image.Rectangle
	Places        []image.Rectangle
	Pixels        int
	Alpha         uint8
}

func (s specks) waste() int { return area(s.With) - area(s.Without) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// patch is some drawn pixels that lie together.
type patch struct {
	box    image.Rectangle
	pixels int
	alpha  uint8
}

func (p *patch) add(more patch) {
	p.box = p.box.Union(more.box)
	p.pixels += more.pixels
	p.alpha = max(p.alpha, more.alpha)
}

// isSpeck is false for a soft shadow or a glow, which either touches the art or is large.
func (p patch) isSpeck() bool {
	return p.alpha <= unseen || p.alpha <= faint && p.pixels <= largestSpeck
}

// worthErasing passes over what costs next to nothing, which hand-painted art is full of.
// A frame must grow by a fifth and 8 KB, or double and grow by 2 KB.
func worthErasing(with, without image.Rectangle) bool {
	art := area(without)
	waste := area(with) - art
	return art > 0 && (waste >= max(2048, art/5) || waste >= max(512, art))
}

// specksOf reports false unless a frame has specks that are worth erasing.
func specksOf(frame *image.NRGBA) (specks, bool) {
	s := specks{With: raster.Drawn(frame, 1).Sub(frame.Rect.Min)}
	// Most frames are settled by the box of what can be seen, which is much quicker to find.
	if !worthErasing(s.With, raster.Drawn(frame, faint+1)) {
		return s, false
	}
	patches := patchesOf(frame)
	for _, p := range patches {
		if !p.isSpeck() {
			s.Without = s.Without.Union(p.box)
		}
	}
	for _, p := range patches {
		if !p.box.In(s.Without) {
			s.Places = append(s.Places, p.box)
			s.Pixels += p.pixels
			s.Alpha = max(s.Alpha, p.alpha)
		}
	}
	return s, worthErasing(s.With, s.Without) && (len(s.Places) <= mostSpecks || s.Alpha <= unseen)
}

// patchesOf returns a frame's patches from the top down.
func patchesOf(frame *image.NRGBA) (patches []patch) {
	w, h := frame.Rect.Dx(), frame.Rect.Dy()
	// A border of empty blocks gives every block eight neighbours.
	across := w/blockSide + 3
	blocks := make([]patch, across*(h/blockSide+3))
	for y := range h {
		for x := range w {
			if alpha := alphaAt(frame, x, y); alpha > 0 {
				blocks[(y/blockSide+1)*across+x/blockSide+1].add(patch{image.Rect(x, y, x+1, y+1), 1, alpha})
			}
		}
	}
	for start := range blocks {
		if blocks[start].pixels == 0 {
			continue
		}
		var whole patch
		for waiting := []int{start}; len(waiting) > 0; {
			at := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			if blocks[at].pixels > 0 {
				whole.add(blocks[at])
				blocks[at] = patch{}
				waiting = append(waiting, at-across-1, at-across, at-across+1, at-1, at+1, at+across-1, at+across, at+across+1)
			}
		}
		patches = append(patches, whole)
	}
	return patches
}
