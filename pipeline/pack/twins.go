package pack

import (
	"context"
	"image"
	"maps"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// A normal map is no member of the layout. It takes its sprite's trim, and its sprite's
// place on a twin of that sheet.

// pairNormals gives each sprite the normal map that is named beside it, frame for frame.
func (g *group) pairNormals(ctx context.Context, all sprites) error {
	var firsts, normalMaps []*sprite
	for _, s := range all {
		if s.name == s.source.First().Name {
			firsts = append(firsts, s)
		}
		if s.name == s.source.First().Name && s.source.First().Normals {
			normalMaps = append(normalMaps, s)
		}
	}
	if len(normalMaps) == 0 {
		return nil
	}
	byStem := make(map[string]*sprite, len(firsts))
	for _, s := range firsts {
		byStem[format.Fold(format.Stem(s.path))] = s
	}
	slices.SortFunc(normalMaps, func(a, b *sprite) int { return strings.Compare(a.name, b.name) })
	carrier := &carrier{group: g}
	for _, normals := range normalMaps {
		lit := byStem[format.Fold(format.LitBy(format.Stem(normals.path)))]
		if lit == nil || lit.normals != nil || lit.source.First().Normals {
			continue
		}
		if !slices.EqualFunc(lit.source.Assets, normals.source.Assets, sameSize) {
			g.report(problem.Problem{
				Kind:     problem.LoneNormalMap,
				Severity: problem.Note, Path: normals.path,
				Text: "It is packed as a sprite of its own, since its size or frames differ from those of " + lit.path + ".",
				Fix:  "For a place on a twin sheet, export it at its sprite's size.",
			})
			continue
		}
		if err := carrier.pair(ctx, all, lit.source, normals.source); err != nil {
			return err
		}
	}
	return nil
}

func sameSize(a, b asset.Asset) bool { return a.Sprite.Size == b.Sprite.Size }

// pair leaves a frame alone if it is blank, or if its normals would need pixels that are not to be had.
func (c *carrier) pair(ctx context.Context, all sprites, lit, normals asset.Source) error {
	normals.Assets = slices.Clone(normals.Assets)
	lacking := ""
	for i, a := range normals.Assets {
		sprite, own := all[lit.Assets[i].Name], all[a.Name]
		own.source = normals
		if sprite.Pixels == asset.Blank {
			continue
		}
		pixels, err := c.pixelsIn(ctx, own, sprite.Box)
		if err != nil {
			return err
		}
		if pixels == "" {
			lacking = own.path
			continue
		}
		if own.Box != sprite.Box {
			c.letGo(own)
		}
		own.Sprite = new(*own.Sprite)
		own.Box, own.Pixels = sprite.Box, pixels
		normals.Assets[i].Sprite = own.Sprite
		sprite.normals = own
		own.isTwin = true
	}
	if lacking != "" {
		c.warn(problem.LoneNormalMap, lacking, "It has no place on a twin sheet: its sprite's trim has changed, and only the part within the old trim is published.",
			"Build where this file is.")
	}
	return nil
}

// pixelsIn identifies another part of a sprite than its own, or is empty if that is not to be had.
func (c *carrier) pixelsIn(ctx context.Context, s *sprite, box format.Rect) (digest.Content, error) {
	measure := func(img *image.NRGBA) digest.Content {
		return source.PixelsOf(source.Cut(img, box.Rectangle(), s.Data), s.Data)
	}
	switch {
	case s.Box == box:
		return s.Pixels, nil
	case s.file != nil:
		key := source.MeasureKey{Version: s.original.Hash, Data: s.Data, Part: box}
		r, err := c.cache.reading(key, func() (source.Reading, error) {
			img, err := source.Load(c.store, s.path, s.original, s.Data)
			if err != nil {
				return source.Reading{}, err
			}
			return source.Reading{Parts: []source.Measurement{{Original: s.original, Pixels: measure(img)}}}, nil
		})
		if err != nil {
			return "", err
		}
		return r.Parts[0].Pixels, nil
	case s.Single != nil:
		img, err := c.load(ctx, s.Single.Path(s.name), *s.Single)
		if img == nil || !box.Rectangle().In(img.Rect) {
			return "", err
		}
		return measure(img), nil
	}
	return "", nil
}

// members returns the sprites that are laid out.
func (all sprites) members() sprites {
	members := maps.Clone(all)
	maps.DeleteFunc(members, func(_ string, s *sprite) bool { return s.isTwin })
	return members
}

// pairedPixels identifies a sprite together with its normals, so that two share a place
// only if they are alike on both sheets.
func pairedPixels(own, normals digest.Content) digest.Content { return own + normals }

// twinOf returns the normal maps of a sheet's sprites at the same places, if they have any.
func twinOf(placed layout.Sheet, all sprites) (twin layout.Sheet) {
	twin = layout.Sheet{Number: placed.Number, W: placed.W, H: placed.H, Style: placed.Style}
	for _, at := range placed.Sprites {
		if normals := all[at.Name].normals; normals != nil {
			at.Name = normals.name
			twin.Sprites = append(twin.Sprites, at)
		}
	}
	return twin
}
