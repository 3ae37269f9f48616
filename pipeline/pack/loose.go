package pack

import (
	"context"
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// safeTexture is the longest side that every phone can hold as a texture.
const safeTexture = 4096

// packImages records the files that are published as they are, and measures the
// sprites. Only reading a file tells whether it has frames, which are always sprites.
func (g *group) packImages(ctx context.Context, files []*source.File) error {
	files = ofKind(files, asset.KindSprite, asset.KindImage, asset.KindMedia)
	found := make([][]*sprite, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		f := files[i]
		if f.Kind == asset.KindMedia {
			return g.collect(g.putMedia(f))
		}
		r, packed, err := g.measure(ctx, f, f.MeasureKey())
		switch {
		case err != nil:
		case r.Parts[0].Pixels == "":
			g.putImage(f, r)
			g.checkTexture(f.Path, r.Parts[0].Size, "Scale it down, or cut it into parts.", "")
		default:
			found[i], err = g.spritesOf(f, r, packed)
		}
		return g.collect(err)
	})
	if err == nil {
		err = g.scaleNormals(ctx, files, found)
	}
	g.measured = slices.Concat(found...)
	return err
}

// putImage records a file that is a picture of its own.
func (g *group) putImage(f *source.File, r source.Reading) {
	m := r.Parts[0]
	pixels := recipeOf(f.Version, f.Data)
	if r.Scale != 0 {
		pixels = recipeOf(f.Version, f.Data, r.Scale)
	}
	g.putSource(f.Path, f.AsImages(r, false))
	g.putPicture(f.Path, asset.Picture{
		Kind: f.Kind, Data: f.Data, Pixels: pixels,
		Tiers: []asset.Tier{{Scale: 1, Size: m.Size, Original: m.Original}},
	})
}

// recipeOf identifies the pixels that are made from a version of a file in some way.
func recipeOf(version digest.Content, alphaIsData bool, how ...any) digest.Recipe {
	return digest.RecipeOf(codec.Revision, version, alphaIsData, how)
}

func (g *group) checkTexture(key string, s format.Size, fix string, action problem.Action) {
	if max(s.W, s.H) > safeTexture {
		g.report(problem.Problem{
			Severity: problem.Warning, Kind: problem.OverTexture, Path: key, Fix: fix, Action: action,
			Text: fmt.Sprintf("It is %s × %s px, and some phones cannot hold a texture over %d px a side.", size.Count(s.W), size.Count(s.H), safeTexture),
		})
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
