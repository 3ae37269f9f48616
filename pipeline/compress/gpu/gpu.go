// Package gpu encodes a picture in blocks that stay compressed in a GPU's memory, and
// finds the largest block that keeps the picture's floors.
//
// Its pixels are premultiplied. A decoded one may have more colour than alpha, and a
// GPU adds that colour to whatever is behind it.
package gpu

import (
	"context"
	"fmt"
	"image"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
)

// Revision changes whenever the same picture and rules would give another block or file.
const Revision = 1

// codec is one GPU format. Each has a file of its own.
type codec struct {
	// blocks runs from the best picture to the least memory.
	blocks []block
	// whole means that a texture's sides must be multiples of its block's.
	whole  bool
	encode func(ctx context.Context, img *image.RGBA, b block, effort string, threads int) ([]byte, error)
	decode func(ctx context.Context, t texture) (*image.RGBA, error)
}

// block is a block size, with OpenGL's number for the format at that size.
type block struct {
	format.Size
	glFormat uint32
}

func (b block) texels() int { return b.W * b.H }

var codecs = map[size.GPUFormat]codec{size.ASTC: astc, size.BC7: bc7}

// Blocks returns a format's block sizes, smallest first.
func Blocks(f size.GPUFormat) (sizes []format.Size) {
	for _, b := range codecs[f].blocks {
		sizes = append(sizes, b.Size)
	}
	return sizes
}

// Available returns a problem.Problem if this machine can neither encode nor decode a format.
func Available(f size.GPUFormat) error {
	if f != size.ASTC {
		return nil
	}
	_, err := findAstcenc()
	return err
}

// Decode returns the pixels of a published texture. Those of BC7 include its padding.
func Decode(ctx context.Context, file []byte) (*image.RGBA, error) {
	t, err := readGzipped(file)
	if err != nil {
		return nil, err
	}
	for _, c := range codecs {
		for _, b := range c.blocks {
			if b.glFormat == t.glFormat && len(t.data) == int(size.Blocks(t.size.X, t.size.Y, b.W, b.H)) {
				return c.decode(ctx, t)
			}
		}
	}
	return nil, fmt.Errorf("a KTX file of format %#x and %d bytes is not one of ours", t.glFormat, len(t.data))
}

func byEffort[T any](effort string, fast, normal, best T) T {
	switch effort {
	case "fast":
		return fast
	case "best":
		return best
	}
	return normal
}
