package format

import (
	"maps"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
)

// TextureExtension ends the name of a gzipped KTX 1 file.
const TextureExtension = "ktx.gz"

// IsTexture reports whether a published path is that of a texture.
func IsTexture(p string) bool { return strings.HasSuffix(p, "."+TextureExtension) }

// TextureBlocks holds the block sizes that each format has.
var TextureBlocks = map[size.GPUFormat][]Size{
	size.ASTC: {{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6}, {10, 5}, {10, 6}, {8, 8}, {10, 8}, {10, 10}, {12, 10}, {12, 12}},
	size.BC7:  {{4, 4}},
}

func (t Textures) paths() (paths []string) {
	for _, texture := range t {
		paths = append(paths, texture.File)
	}
	return paths
}

func (i Image) paths() []string { return slices.AppendSeq(i.GPU.paths(), maps.Values(i.Files)) }

// Files returns the paths of the sheet's files, in every format and at every scale.
func (c Coordinates) Files() []string {
	paths := c.GPU.paths()
	for ext, hash := range c.ImageHashes {
		paths = append(paths, Hashed(Stem(c.Image), digest.Content(hash), ext))
	}
	for _, tier := range c.Tiers {
		paths = append(paths, tier.paths()...)
	}
	return paths
}
