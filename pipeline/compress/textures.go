package compress

import (
	"context"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// TextureRequest asks for pictures in one GPU format.
type TextureRequest struct {
	Format size.GPUFormat
	// Wants picks among the tiers of the picture at each key. Nil picks them all.
	Wants func(key string, tier asset.Tier) bool
	// RecallOnly encodes nothing: it finds what is cached, and what can never be served.
	RecallOnly bool
	// Background leaves half of the cores free.
	Background bool
	Progress   progress.Func
}

// Textures returns a copy of the catalog in which the wanted tiers have an entry for a
// format, whether or not the settings ask for it. A later build finds them in the cache.
// A tier is left without one if its original is not on this machine, or for a cause that
// is among the problems.
func (w *Winners) Textures(ctx context.Context, r TextureRequest) (asset.Catalog, problem.List, error) {
	run := textureRun{winners: w, catalog: w.Catalog, Options: Options{RecallOnly: r.RecallOnly, Background: r.Background, Progress: r.Progress}}
	err := run.add(ctx, []size.GPUFormat{r.Format}, r.Wants)
	return run.catalog, run.problems, err
}

// Unserved says why a tier of the picture at key can have no texture in any format. It is
// empty if only encoding can tell.
func (w *Winners) Unserved(key string, tier asset.Tier) asset.Unserved {
	t := w.treatments[key]
	normals := w.Catalog[t.group].Pictures[key].Kind == asset.KindSheet && format.IsTwin(key)
	return unserved(tier.Size, t.rules.Data || normals, t.rules.Lossless)
}

func unserved(s format.Size, data, exact bool) asset.Unserved {
	switch {
	case data:
		return asset.UnservedData
	case exact:
		return asset.UnservedExact
	case size.Decoded(s.W, s.H) <= asset.SmallPicture:
		return asset.UnservedSmall
	}
	return ""
}

// addTextures gives the catalog the formats that the settings ask for, and no others.
func (w *Winners) addTextures(ctx context.Context, o Options) error {
	for key, p := range w.Catalog.Pictures() {
		w.Catalog[p.Group].Pictures[key] = w.withKnownTextures(key, p, o)
	}
	run := textureRun{winners: w, Options: o, catalog: w.Catalog}
	err := run.add(ctx, o.Settings.GPU.Formats, nil)
	if err != nil {
		return err
	}
	w.Catalog, w.EncodedTextures = run.catalog, run.encoded
	w.AwaitEncoder = run.awaitEncoder
	w.Problems = append(w.Problems, run.problems...)
	if !o.RecallOnly && o.Shard.Count == 0 {
		w.Problems = append(w.Problems, withoutOriginals(run.absent)...)
	}
	return nil
}

// withKnownTextures returns a picture with the textures of any known one that has the same
// pixels and floors, whatever encoder made them.
func (w *Winners) withKnownTextures(key string, p asset.Picture, o Options) asset.Picture {
	if len(o.Settings.GPU.Formats) == 0 {
		return p.WithTextures(nil)
	}
	alike := []asset.Picture{p}
	if !o.Reencode {
		alike = append(alike, o.Known(p.Group, key)...)
	}
	alike = slices.DeleteFunc(alike, func(known asset.Picture) bool {
		return known.Pixels != p.Pixels || known.Encoding != p.Encoding
	})
	return p.WithTextures(func(tier int, f size.GPUFormat) (asset.Texture, bool) {
		for _, known := range alike {
			same, _ := known.TierAt(p.Tiers[tier].Scale)
			t, tried := same.GPU[f]
			if tried && slices.Contains(o.Settings.GPU.Formats, f) && w.stands(t, p.Tiers[tier]) {
				return t, true
			}
		}
		return asset.Texture{}, false
	})
}

// stands is false for a texture that only another machine has, and that this one could make.
func (w *Winners) stands(t asset.Texture, tier asset.Tier) bool {
	return t.Variant == nil || t.Published || w.store.Has(t.Variant.File) || !w.store.Has(tier.Original.File)
}
