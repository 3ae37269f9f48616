package source

import (
	"image"

	"spritekiln/pipeline/internal/codec"
)

// Decode returns the pixels of an artist's picture as a build sees them: upright
// and, unless its alpha is data, in sRGB.
func Decode(data []byte, alphaIsData bool) (*image.NRGBA, error) {
	read, err := codec.ReadSource(data, alphaIsData)
	return read.Image, err
}

// DecodePublished returns the pixels of a file that a build wrote.
func DecodePublished(data []byte) (*image.NRGBA, error) { return codec.Decode(data) }
