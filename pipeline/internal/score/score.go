// Package score says how different a decoded picture looks from its original,
// from 0 to 100, by SSIMULACRA 2.1.
//
// The metric was made for photographs, and misjudges game art in two ways.
// It needs 113 pixels a side for all of its scales, so a sprite is scored as a
// pattern that repeats without end. It averages errors over the picture, where
// clear space would hide them, so clear margins are cut off and the clear
// space that remains counts for at most three quarters of the area.
//
// The same pictures always get the same score on one machine. Between
// machines, scores may differ by rounding.
package score

import (
	"cmp"
	"image"
	"slices"
)

// smallestWhole is the shortest side at which the definition uses all six scales.
const smallestWhole = 113

// A Pair is a picture before and after encoding. Both must have the same
// bounds. Its methods change nothing, and may be called concurrently.
type Pair struct {
	Original, Decoded *image.NRGBA
	// AlphaIsData scores the colour as if it were opaque, and ignores alpha.
	AlphaIsData bool
}

// Picture scores the whole picture. One that is large enough and at least half
// covered gets the score that the definition gives. Any other is scored as one sprite.
func (p Pair) Picture() float64 {
	bounds := p.Original.Rect
	c := p.survey(bounds)
	if c.same {
		return 100
	}
	small := min(bounds.Dx(), bounds.Dy()) < smallestWhole
	mostlyClear := 2*c.visible < area(bounds)
	if small || mostlyClear {
		return p.score(c.asSprite(), hasAVX2)
	}
	return p.score(region{rect: bounds, gain: 1, opaque: c.opaque}, hasAVX2)
}

// Sprite scores one rectangle, of any size. Neither the pixels outside it nor
// the width of its clear margin make a difference. For a sprite on a sheet,
// leave the gutter out.
func (p Pair) Sprite(r image.Rectangle) float64 {
	c := p.survey(r.Intersect(p.Original.Rect))
	if c.same {
		return 100
	}
	return p.score(c.asSprite(), hasAVX2)
}

// Unscored stands for a score that Check did not need.
const Unscored = -1

// A Report holds the scores of a picture and of the sprites on it.
type Report struct {
	// Passed means that every score reached the floor, so none is Unscored.
	Passed bool
	// Lowest is the lowest score taken. After a failure it is the one that
	// fell short, and an unscored sprite may be lower still.
	Lowest  float64
	Picture float64
	// Sprites is in the order of the rectangles.
	Sprites []float64
}

// Check scores each sprite and then the whole picture, and stops at the first
// score under floor. A floor of 0 scores everything.
//
// earlier is the report on another encoding of the same sprites, or the zero
// Report. It only decides which sprites are tried first.
func (p Pair) Check(sprites []image.Rectangle, floor float64, earlier Report) Report {
	report := Report{Lowest: 100, Picture: Unscored, Sprites: slices.Repeat([]float64{Unscored}, len(sprites))}
	for _, i := range likeliestFirst(sprites, earlier.Sprites) {
		report.Sprites[i] = p.Sprite(sprites[i])
		report.Lowest = min(report.Lowest, report.Sprites[i])
		if report.Lowest < floor {
			return report
		}
	}
	report.Picture = p.Picture()
	report.Lowest = min(report.Lowest, report.Picture)
	report.Passed = report.Lowest >= floor
	return report
}

// likeliestFirst orders the sprites so that a failure is found early: those
// with an earlier score from the lowest up, and then the rest from the smallest
// up, as small sprites cost least and vary most.
func likeliestFirst(sprites []image.Rectangle, earlier []float64) []int {
	expected := func(i int) float64 {
		if i >= len(earlier) || earlier[i] == Unscored {
			return 100
		}
		return earlier[i]
	}
	order := make([]int, len(sprites))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(expected(i), expected(j)), cmp.Compare(area(sprites[i]), area(sprites[j])))
	})
	return order
}
