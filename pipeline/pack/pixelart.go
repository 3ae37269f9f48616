package pack

import (
	"fmt"
	"path"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
)

// findPixelArt gives a block to the sheets of each of the unit's animations that has
// any pixel art, so that all its directions are scaled alike.
func (g *group) findPixelArt(u *unit) {
	assets := map[string]asset.Asset{}
	for key := range u.all {
		assets[key] = g.made.Sources[key].First()
	}
	for _, b := range u.sheets {
		assets[b.Path] = b.source.First()
	}
	blocks, pixelArt := map[string]int{}, map[string]bool{}
	for key, a := range assets {
		name := a.Baked.Animation
		blocks[name] = raster.CommonBlock(blocks[name], max(a.Baked.Block, 1))
		pixelArt[name] = pixelArt[name] || a.PixelArt() && !g.Settings.Treatment(key).Lossy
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
	factor := u.factor(g.Settings)
	larger := func(b *baked) bool { return b.about.Frame.Scaled(b.allowed(factor)) != b.about.Frame.Scaled(factor) }
	asked := u.Shrink || u.ShrinkTo != nil || g.Settings.Treatment(u.path).ShrinkTo != nil
	if i := slices.IndexFunc(u.sheets, larger); asked && i >= 0 {
		g.report(problem.Problem{
			Severity: problem.Note, Path: path.Dir(u.path),
			Text: fmt.Sprintf("It is shrunk less than asked: %q is pixel art, which that would blur.", u.sheets[i].about.Animation),
			Fix:  "To scale it anyway, give it a rule with lossless = false.",
		})
	}
}

// allowed returns the scale that the sheet gets when it is asked for one. Pixel art is
// only divided by a whole number that loses nothing, and never made smaller than asked.
func (b *baked) allowed(scale float64) float64 {
	if b.block == 0 {
		return scale
	}
	const rounding = 1e-9
	step := min(b.block, int(1/scale+rounding))
	for b.block%step != 0 {
		step--
	}
	return 1 / float64(step)
}
