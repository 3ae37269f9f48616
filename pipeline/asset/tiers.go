package asset

import (
	"image"
	"slices"

	"spritekiln/pipeline/format"
)

// TierAt returns the picture's tier of some scale, if it has one.
func (p Picture) TierAt(scale float64) (Tier, bool) {
	i := slices.IndexFunc(p.Tiers, func(t Tier) bool { return t.Scale == scale })
	if i < 0 {
		return Tier{}, false
	}
	return p.Tiers[i], true
}

// RectAt returns the pixels of one of a sheet's tiers that a rectangle of its full size touches.
func (p Picture) RectAt(tier int, at format.Rect) image.Rectangle {
	return at.Stretch(p.Full().Size, p.Tiers[tier].Size)
}
