package pack

import (
	"cmp"
	"context"
	"errors"
	"image"
	"maps"
	"math"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// packTiers gives the sheets and loose images the smaller copies that the settings ask
// for, and no others. They are made from the full size, so they need no art.
func (g *group) packTiers(ctx context.Context, _ []*source.File) error {
	wanted := g.wantedTiers()
	pictures := maps.Clone(g.made.Pictures)
	maps.DeleteFunc(pictures, func(_ string, p asset.Picture) bool { return p.Kind != asset.KindSheet && p.Kind != asset.KindImage })
	keys := slices.Collect(maps.Keys(pictures))
	return parallel.Each(ctx, len(keys), func(i int) error {
		key, p := keys[i], pictures[keys[i]]
		return g.collect(g.putTiers(ctx, key, p, wanted[key]))
	})
}

// wantedTiers returns the shapes of each picture's smaller copies, by its key.
func (g *group) wantedTiers() map[string][]asset.Tier {
	scales := g.Settings.Pack.Tiers
	if len(scales) < 2 {
		return nil
	}
	wanted, exact := map[string][]asset.Tier{}, g.Settings.Exactness(g.made)
	for key, p := range g.made.Pictures {
		if g.mayShrink(key, p, exact) {
			wanted[key] = smallerTiers(p, scales[1:])
		}
	}
	return wanted
}

// mayShrink is false where filtering would spoil a picture, or mix its sprites.
func (g *group) mayShrink(key string, p asset.Picture, exact map[string]asset.Exactness) bool {
	if p.Kind == asset.KindImage {
		return !p.Data && !exact[g.made.Sources[key].First().Name].Kept()
	}
	for name := range p.Sprites {
		if exact[name].Kept() {
			return false
		}
	}
	_, hasTwin := g.made.Pictures[format.TwinPath(key)]
	plain := p.Kind == asset.KindSheet && !p.Data && !hasTwin && !format.IsTwin(key)
	return plain && p.Style.Reach() >= g.Settings.Pack.TieredStyle().Reach()
}

// smallerTiers returns the shapes of a picture's copies, less any that would save nothing.
func smallerTiers(p asset.Picture, scales []float64) (tiers []asset.Tier) {
	full := p.Full().Size
	last := full
	for _, scale := range scales {
		size := full.Scaled(scale)
		if p.Kind == asset.KindSheet {
			// Rounding down would make a texel wider than the gutter allows for.
			size = format.Size{W: int(math.Ceil(float64(full.W) * scale)), H: int(math.Ceil(float64(full.H) * scale))}
		}
		if size != last {
			tiers = append(tiers, asset.Tier{Scale: scale, Size: size})
		}
		last = size
	}
	return tiers
}

// putTiers keeps the copies that a picture has already, and draws the rest.
func (g *group) putTiers(ctx context.Context, key string, p asset.Picture, smaller []asset.Tier) error {
	tiers := []asset.Tier{p.Full()}
	var full *image.NRGBA
	release := func() {}
	defer func() { release() }()
	draw := func(size format.Size) (png []byte, err error) {
		if full == nil {
			full, release, err = g.loadFull(ctx, key, p)
		}
		if err != nil {
			return nil, err
		}
		return codec.EncodeOriginal(shrunk(p, full, size), false), nil
	}
	lacking := false
	for _, tier := range smaller {
		if had, ok := p.TierAt(tier.Scale); ok {
			tiers = append(tiers, had)
			continue
		}
		recipe := digest.RecipeOf("tier", p.Pixels, p.Full().Original.Hash, tier.Size)
		png, err := g.cache.drawn(recipe, func() ([]byte, error) { return draw(tier.Size) })
		if errors.Is(err, errLacking) {
			lacking = true
			continue
		}
		if err != nil {
			return err
		}
		tier.Original = asset.Variant{Format: "png", File: png}
		tiers = append(tiers, tier)
	}
	if lacking {
		g.report(problem.Problem{
			Severity: problem.Note, Path: key, Text: "It has no smaller copies yet, since its full size is not on this machine.",
			Fix: "Publish, which takes that from the target.",
		})
	}
	p.Tiers = tiers
	g.putPicture(key, p)
	return nil
}

// loadFull decodes a picture's full size, and holds memory for it until release is called.
func (g *group) loadFull(ctx context.Context, key string, p asset.Picture) (img *image.NRGBA, release func(), err error) {
	full, nothing := p.Full(), func() {}
	found, err := g.store.Obtain(ctx, g.Fetch, full.Path(key, full.Original), full.Original.File)
	if !found {
		return nil, nothing, cmp.Or(err, errLacking)
	}
	release, err = g.reserve(ctx, 2*full.Memory())
	if err != nil {
		return nil, nothing, err
	}
	img, err = source.Load(g.store, key, full.Original, false)
	return img, release, err
}

func shrunk(p asset.Picture, full *image.NRGBA, size format.Size) *image.NRGBA {
	slots := []raster.Slot{{Sprite: full.Rect, Cell: full.Rect}}
	if p.Kind == asset.KindSheet {
		slots = nil
	}
	seen := map[format.Rect]bool{}
	for _, name := range p.SpriteNames() {
		if at := p.Sprites[name].Rect; !seen[at] {
			seen[at] = true
			slots = append(slots, raster.Slot{Sprite: at.Rectangle(), Cell: p.Style.Cell(at)})
		}
	}
	return raster.ResizeSheet(full, slots, size.Point())
}
