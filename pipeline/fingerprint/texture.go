package fingerprint

import (
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// texturesOf returns the files that a tier of the picture at key has in GPU formats.
func texturesOf(key string, tier asset.Tier) format.Textures {
	textures := format.Textures{}
	for f, t := range tier.GPU {
		if t.Variant != nil {
			textures[f] = format.Texture{File: tier.Path(key, *t.Variant), Block: t.Block, Bytes: int64(t.Variant.Bytes)}
		}
	}
	return textures
}
