package project

import (
	"fmt"
	"slices"

	"spritekiln/pipeline/asset"
)

// Paddings are the values of [pack] padding. Below the first, neighbours would mix even at full size.
var Paddings = []int{2, 4, 8, 16, 32}

// Style returns how sheets are laid out that have no smaller copies.
//
// At 1/padding of full size a cell is whole texels, and its sprite ends half a texel
// inside it, which is as far as bilinear filtering reads.
func (p PackSettings) Style() asset.Style {
	style := asset.Style{Cut: !p.PowerOfTwo}
	if p.Padding > Paddings[0] {
		style.Extrusion = p.Padding / 2
		style.Align = p.Padding
	}
	return style
}

// TieredStyle returns how sheets are laid out that have smaller copies. Each sprite
// gets a whole texel of the smallest round it.
func (p PackSettings) TieredStyle() asset.Style {
	style := p.Style()
	for _, scale := range p.Tiers {
		for float64(style.Reach())*scale < 1 {
			style.Extrusion = 2 * style.Reach()
		}
	}
	style.Align = max(style.Align, style.Extrusion)
	return style
}

// Room returns the longest side of a sprite that fits on any sheet.
func (p PackSettings) Room() int { return p.TieredStyle().Room(p.SheetSize) }

// spacing checks the settings that widen the gutter.
func (c *settingsChecker) spacing(p PackSettings) {
	known := slices.Contains(Paddings, p.Padding)
	c.expect(known, "pack.padding", p.Padding, "2, 4, 8, 16 or 32, such as 8 for mipmaps down to an eighth of full size")
	smallest := slices.Min(p.Tiers)
	if !known || !(smallest >= smallestTier) || p.SheetSize < smallestSheet {
		return
	}
	if least := 4 * p.TieredStyle().Border(); p.SheetSize < least {
		c.report("pack.tiers", fmt.Sprintf("The gutter for a tier of %g leaves no room on a sheet of %d px.", smallest, p.SheetSize),
			fmt.Sprintf("Use a larger tier, or a sheet_size of %d or more.", least))
	}
}
