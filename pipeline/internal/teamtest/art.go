package teamtest

import (
	"image"
	"image/color"
	"maps"

	"spritekiln/pipeline/internal/arttest"
)

// Art maps the name of each picture to its shade, which stands for its version.
type Art map[string]uint8

// Two groups of sprites, and some loose images.
const (
	Archer = "units/elves/archer"
	Druid  = "units/elves/druid"
	Scout  = "units/elves/scout"
	Miner  = "units/dwarves/miner"
	Bridge = "artwork/bridge"
	Tower  = "artwork/tower"
)

// FirstArt is what a team's first release holds.
func FirstArt() Art { return Art{Archer: 1, Druid: 2, Miner: 3, Bridge: 4} }

// With returns the art with some changes. Shade 0 takes a picture out.
func (a Art) With(changes Art) Art {
	next := maps.Clone(a)
	maps.Copy(next, changes)
	maps.DeleteFunc(next, func(_ string, shade uint8) bool { return shade == 0 })
	return next
}

// Picture returns an opaque square whose red is a shade.
func Picture(side int, shade uint8) *image.NRGBA {
	return arttest.Draw(side, side, func(x, y int) color.NRGBA { return color.NRGBA{R: shade, G: uint8(x * 4), B: uint8(y * 4), A: 255} })
}
