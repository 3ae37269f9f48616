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

import "image"

// smallestWhole is the shortest side at which the definition uses all six scales.
const smallestWhole = 113

// A Pair is a picture before and after encoding. Both must have the same
// bounds. Its methods change nothing, and may be called concurrently.
type Pair struct {
	Original, Decoded *image.NRGBA
	// AlphaIsData scores the colour as if it were opaque, and ignores alpha.
	AlphaIsData bool

	premultiplied bool
}

// Premultiplied returns a pair that is drawn as a GPU draws it: colour is added to what
// alpha leaves of the background, and so shows even where alpha is 0.
func Premultiplied(original, decoded *image.RGBA) Pair {
	return Pair{Original: (*image.NRGBA)(original), Decoded: (*image.NRGBA)(decoded), premultiplied: true}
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
