package asset

import (
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
)

// SmallPicture is the memory of 32 × 32 pixels. A GPU sets aside as much for any texture.
const SmallPicture size.DecodedBytes = 4096

// Texture is a tier in a GPU format, or the reason that it has no such file.
type Texture struct {
	// Variant is nil if the tier stays as it is, and Unserved then says why.
	Variant  *Variant    `json:"variant,omitempty"`
	Block    format.Size `json:"block,omitzero"`
	Unserved Unserved    `json:"unserved,omitempty"`
	// Published is as in Picture. A picture that is published may be given a texture later.
	Published bool `json:"published,omitempty"`
}

// Unserved is why a picture has no file in a GPU format.
type Unserved string

// The reasons.
const (
	UnservedExact Unserved = "exact"
	UnservedData  Unserved = "data"
	UnservedFloor Unserved = "floor"
	UnservedSmall Unserved = "small"
)

// Reasons holds every Unserved, in the order that they are shown.
var Reasons = []Unserved{UnservedExact, UnservedData, UnservedFloor, UnservedSmall}

// Phrase returns a few words that may follow a number of pictures, such as "kept exact".
func (u Unserved) Phrase() string {
	return map[Unserved]string{
		UnservedExact: "kept exact",
		UnservedData:  "read as data",
		UnservedFloor: "under the quality floor",
		UnservedSmall: "too small to gain",
	}[u]
}

// Sentence says why a picture stays as it is, or is empty if it has a texture.
func (u Unserved) Sentence() string {
	return map[Unserved]string{
		UnservedExact: "It is kept exact, and every GPU format is lossy.",
		UnservedData:  "A shader reads its channels as numbers, which a GPU format would change.",
		UnservedFloor: "No block size keeps its quality floor.",
		UnservedSmall: "It is too small to take less memory in blocks.",
	}[u]
}

// Held returns the memory that the tier takes on a device that draws a GPU format.
func (t Tier) Held(f size.GPUFormat) size.DecodedBytes {
	texture := t.GPU[f]
	if texture.Variant == nil {
		return t.Memory()
	}
	return size.Blocks(t.Size.W, t.Size.H, texture.Block.W, texture.Block.H)
}

// Tried reports whether every tier has an entry for each of some formats.
func (p Picture) Tried(formats []size.GPUFormat) bool {
	for _, tier := range p.Tiers {
		for _, f := range formats {
			if _, tried := tier.GPU[f]; !tried {
				return false
			}
		}
	}
	return true
}

// WithTextures returns a copy of the picture whose entries are those that a function gives,
// by the index of their tier. With nil it has none.
func (p Picture) WithTextures(entry func(tier int, f size.GPUFormat) (Texture, bool)) Picture {
	if entry == nil && !p.hasTextures() {
		return p
	}
	p.Tiers = slices.Clone(p.Tiers)
	for i := range p.Tiers {
		p.Tiers[i].GPU = nil
		if entry == nil {
			continue
		}
		for _, f := range size.GPUFormats {
			t, tried := entry(i, f)
			if !tried {
				continue
			}
			if p.Tiers[i].GPU == nil {
				p.Tiers[i].GPU = map[size.GPUFormat]Texture{}
			}
			p.Tiers[i].GPU[f] = t
		}
	}
	return p
}

// EditTextures returns a copy of the picture with each entry as edit leaves it, and without
// those for which that returns false.
func (p Picture) EditTextures(edit func(Tier, *Texture) bool) Picture {
	if !p.hasTextures() {
		return p
	}
	return p.WithTextures(func(tier int, f size.GPUFormat) (Texture, bool) {
		t, tried := p.Tiers[tier].GPU[f]
		keep := tried && edit(p.Tiers[tier], &t)
		return t, keep
	})
}

func (p Picture) hasTextures() bool {
	return slices.ContainsFunc(p.Tiers, func(t Tier) bool { return len(t.GPU) > 0 })
}
