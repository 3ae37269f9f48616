package pack

import (
	"context"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/source"
)

// scaleNormals measures again each normal map whose sprite got another scale than it
// did, since the two share a place. found holds the sprites of each of the files.
func (g *group) scaleNormals(ctx context.Context, files []*source.File, found [][]*sprite) error {
	var scales map[string]float64
	for i, own := range found {
		if len(own) == 0 || !own[0].source.First().Normals {
			continue
		}
		if scales == nil {
			scales = g.spriteScales(found)
		}
		f := files[i]
		scale, paired := scales[format.Fold(format.LitBy(format.Stem(f.Path)))]
		if !paired || scale == own[0].source.First().Scale {
			continue
		}
		for _, s := range own {
			g.letGo(s)
		}
		r, packed, err := g.read(ctx, f, f.AtScale(scale).MeasureKey())
		found[i] = nil
		if err == nil {
			found[i], err = g.spritesOf(f, r, packed)
		}
		if err := g.collect(err); err != nil {
			return err
		}
	}
	return nil
}

// spriteScales returns the scale that each source of sprites got, by its folded stem.
func (g *group) spriteScales(found [][]*sprite) map[string]float64 {
	scales := map[string]float64{}
	for path, a := range g.made.Assets() {
		if a.Sprite != nil {
			scales[format.Fold(format.Stem(path))] = a.Scale
		}
	}
	for _, own := range found {
		if len(own) > 0 {
			scales[format.Fold(format.Stem(own[0].path))] = own[0].source.First().Scale
		}
	}
	return scales
}
