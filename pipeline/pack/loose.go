package pack

import (
	"context"
	"fmt"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/source"
)

// safeTexture is the longest side that every phone can hold as a texture.
const safeTexture = 4096

// packLoose records the files that are published as they are.
func (g *group) packLoose(ctx context.Context, files []*source.File) error {
	files = ofKind(files, asset.KindImage, asset.KindMedia)
	return parallel.Each(ctx, len(files), func(i int) error {
		if files[i].Kind == asset.KindMedia {
			return g.collect(g.putMedia(files[i]))
		}
		s, err := g.putImage(ctx, files[i])
		g.checkTexture(files[i].Path, s, "Scale it down, or cut it into parts.")
		return g.collect(err)
	})
}

// putImage records a file that is a picture of its own, and returns its size.
func (g *group) putImage(ctx context.Context, f *source.File) (format.Size, error) {
	m, _, err := g.measure(ctx, f, f.MeasureKey())
	if err != nil {
		return format.Size{}, err
	}
	g.putSource(f.Path, f.AsImage(m))
	g.putPicture(f.Path, asset.Picture{
		Kind: f.Kind, Data: f.Data, Pixels: recipeOf(f),
		Tiers: []asset.Tier{{Scale: 1, Size: m.Size, Original: m.Original}},
	})
	return m.Size, nil
}

// recipeOf identifies the pixels that are made from a file in some way.
func recipeOf(f *source.File, how ...any) digest.Recipe {
	return digest.RecipeOf(codec.Revision, f.Version, f.Data, how)
}

func (g *group) checkTexture(key string, s format.Size, fix string) {
	if max(s.W, s.H) > safeTexture {
		g.warn(key, fmt.Sprintf("It is %s × %s px, and some phones cannot hold a texture over %d px a side.",
			size.Count(s.W), size.Count(s.H), safeTexture), fix)
	}
}

func (g *group) putMedia(f *source.File) error {
	defer g.meter.Step(f.Path, 1)
	s, err := f.AsMedia()
	if err == nil {
		g.putSource(f.Path, s)
	}
	return err
}
