package pack

import (
	"fmt"
	"path"
	"slices"

	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// findPixelArt gives a block to the sheets of each of the unit's animations that has
// any pixel art, so that all its directions are scaled alike.
func (g *group) findPixelArt(u *unit) {
	blocks, pixelArt := map[string]int{}, map[string]bool{}
	for path, a := range g.sourcesOf(u).Assets() {
		if a.Baked == nil {
			continue
		}
		name := a.Baked.Animation
		blocks[name] = raster.CommonBlock(blocks[name], max(a.Baked.Block, 1))
		pixelArt[name] = pixelArt[name] || a.PixelArt() && !g.Settings.Treatment(path).Lossy
	}
	for _, b := range u.sheets {
		if pixelArt[b.about.Animation] {
			b.block = blocks[b.about.Animation]
		}
	}
	g.checkShrink(u)
}

// checkShrink tells why a unit that was given a size of its own stays larger than that.
func (g *group) checkShrink(u *unit) {
	asked := u.Shrink || u.ShrinkTo != nil || g.Settings.Treatment(u.ruled).ShrinkTo != nil
	larger := func(b *baked) bool {
		factor := u.factorOf(b, g.Settings)
		return (asked || b.ownScale(g.Settings) < 1) && b.about.Frame.Scaled(b.allowed(factor)) != b.about.Frame.Scaled(factor)
	}
	if i := slices.IndexFunc(u.sheets, larger); i >= 0 {
		g.report(problem.Problem{
			Kind: problem.KeptSharp, Action: problem.AllowLossy,
			Severity: problem.Note, Path: path.Dir(u.path),
			Text: fmt.Sprintf("It is shrunk less than asked: %q is pixel art, which that would blur.", u.sheets[i].about.Animation),
			Fix:  "To scale it anyway, let it be lossy.",
		})
	}
}

// allowed returns the scale that the sheet gets when it is asked for one.
func (b *baked) allowed(scale float64) float64 {
	if b.block == 0 {
		return scale
	}
	return source.WholeStep(b.block, scale)
}
