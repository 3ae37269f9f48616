package asset

import (
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
)

// Texture is a tier in a GPU format, or the reason that it has no such file.
type Texture struct {
	// Variant is nil if the tier stays as it is, and Unserved then says why.
	Variant  *Variant    `json:"variant,omitempty"`
	Block    format.Size `json:"block,omitzero"`
	Unserved Unserved    `json:"unserved,omitempty"`
}

// Unserved is why a picture has no file in a GPU format.
type Unserved string

// The reasons.
const (
	UnservedExact Unserved = "exact"
	UnservedData  Unserved = "data"
	UnservedFloor Unserved = "floor"
)

// Held returns the memory that the tier takes on a device that draws a GPU format.
func (t Tier) Held(f size.GPUFormat) size.DecodedBytes {
	texture := t.GPU[f]
	if texture.Variant == nil {
		return t.Memory()
	}
	return size.Blocks(t.Size.W, t.Size.H, texture.Block.W, texture.Block.H)
}
