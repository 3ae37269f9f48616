package pack

import (
	"context"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/source"
)

// A lock of version 1 has no colour counts. They are taken from the published originals
// as soon as those are to be had, and are in the lock from then on.

func unsurveyed(s asset.Source) bool { return s.First().Colours == 0 }

// surveySprites measures the carried sprites that have not been.
func (g *group) surveySprites(ctx context.Context, all sprites) error {
	var names []string
	for name, s := range all {
		if unsurveyed(s.source) {
			names = append(names, name)
		}
	}
	carrier := &carrier{group: g}
	for _, s := range g.drawingOrder(names, all) {
		part, err := carrier.partOf(ctx, s)
		if err != nil {
			return err
		}
		if part == nil {
			continue
		}
		s.Sprite = new(*s.Sprite)
		s.LossySaves = source.LossySaves(part)
		a := s.source.First()
		a.Sprite = s.Sprite
		a.Colours = source.Colours(part, s.Data, part.Rect)
		s.source.Assets = []asset.Asset{a}
		g.putSource(s.path, s.source)
	}
	return nil
}

// surveyPictures measures the carried images and baked sheets that have not been.
func (g *group) surveyPictures(ctx context.Context, _ []*source.File) error {
	carrier := &carrier{group: g}
	for key, p := range g.made.Pictures {
		s, hasSource := g.made.Sources[key]
		if !hasSource || !unsurveyed(s) {
			continue
		}
		full := p.Full()
		img, err := carrier.load(ctx, full.Path(key, full.Original), full.Original)
		if err != nil {
			return err
		}
		if img == nil {
			continue
		}
		a := s.First()
		if a.Baked == nil {
			a.Colours = source.Colours(img, p.Data, img.Rect)
		} else {
			a.Colours = source.Colours(img, p.Data, full.Frames(a.Baked.Grid)...)
		}
		s.Assets = []asset.Asset{a}
		g.putSource(key, s)
		// Version 1 blurred the smaller tiers of pixel art.
		if len(p.Tiers) > 1 && a.PixelArt() && !g.Settings.Treatment(key).Lossy {
			p.Tiers = slices.Clip(p.Tiers[:1])
			p.Pixels = digest.RecipeOf(p.Pixels, "full size only")
			g.putPicture(key, p)
		}
	}
	return nil
}
