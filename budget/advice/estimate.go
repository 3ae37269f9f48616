package advice

import (
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

const (
	// usualBlock is the side of BC7's block and of ASTC's smallest.
	usualBlock = 4
	// downloadPercent is about what is left of a sprite sheet's blocks once they are gzipped.
	downloadPercent = 30
)

// estimates gives each tier of a catalog a texture in some formats. That is its own, if it
// has one in a trusted format. Otherwise it is guessed from the picture that has its key now.
func (s *Sizes) estimates(c asset.Catalog, formats, trusted []size.GPUFormat) texturing {
	exact := map[string]map[string]asset.Exactness{}
	// unserved knows nothing of the present sheets, since another layout gives a key other sprites.
	unserved := func(key string, p asset.Picture, t asset.Tier) asset.Unserved {
		switch {
		case p.Kind != asset.KindSheet:
			return s.winners.Unserved(key, t)
		case p.Data || format.IsTwin(key):
			return asset.UnservedData
		case exact[p.Group] == nil:
			exact[p.Group] = s.settings.Exactness(c[p.Group])
		}
		for name := range p.Sprites {
			if exact[p.Group][name].Kept() {
				return asset.UnservedExact
			}
		}
		if t.Memory() <= asset.SmallPicture {
			return asset.UnservedSmall
		}
		return ""
	}
	return func(key string, p asset.Picture, t asset.Tier) map[size.GPUFormat]budget.Texture {
		if len(formats) == 0 {
			return nil
		}
		textures := make(map[size.GPUFormat]budget.Texture, len(formats))
		for _, f := range formats {
			own, tried := t.GPU[f]
			var like []asset.Tier
			isTrusted := slices.Contains(trusted, f)
			if isTrusted {
				like = s.catalog[p.Group].Pictures[key].Tiers
			}
			if tried && isTrusted {
				textures[f] = textureOf(own)
			} else if why := unserved(key, p, t); why != "" {
				textures[f] = budget.Texture{Stays: string(why)}
			} else {
				textures[f] = guess(t, f, like)
			}
		}
		return textures
	}
}

// guess takes the block of the smallest known tier that is no smaller, or else the usual one.
func guess(t asset.Tier, f size.GPUFormat, like []asset.Tier) budget.Texture {
	texture := budget.Texture{BlockW: usualBlock, BlockH: usualBlock}
	for _, other := range like {
		known := other.GPU[f]
		if other.Scale >= t.Scale && (known.Variant != nil || known.Unserved == asset.UnservedFloor) {
			texture = textureOf(known)
		}
	}
	if texture.BlockW > 0 {
		texture.Download = size.FileBytes(size.Blocks(t.Size.W, t.Size.H, texture.BlockW, texture.BlockH) * downloadPercent / 100)
	}
	texture.Estimated = true
	return texture
}
