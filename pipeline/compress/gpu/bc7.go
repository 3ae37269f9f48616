package gpu

import (
	"context"
	"image"

	"github.com/woozymasta/bcn"

	"spritekiln/pipeline/format"
)

var bc7 = codec{
	blocks: []block{{format.Size{W: 4, H: 4}, 0x8e8c}},
	whole:  true,
	encode: encodeBC7,
	decode: decodeBC7,
}

// encodeBC7 works in strips, since the library cannot be interrupted.
func encodeBC7(ctx context.Context, img *image.RGBA, b block, effort string, threads int) (blocks []byte, err error) {
	const stripRows = 32
	// The higher levels take three times as long, and score much the same.
	options := bcn.EncodeOptions{QualityLevel: byEffort(effort, 2, 2, 8), Workers: threads}
	padded := b.aligned(img.Rect)
	for y := padded.Min.Y; y < padded.Max.Y && ctx.Err() == nil; y += stripRows {
		strip := image.Rect(padded.Min.X, y, padded.Max.X, y+stripRows).Intersect(padded)
		encoded, err := bcn.EncodeBC7WithOptions(cut(img, strip), strip.Dx(), strip.Dy(), &options)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, encoded...)
	}
	return blocks, ctx.Err()
}

func decodeBC7(_ context.Context, t texture) (*image.RGBA, error) {
	pixels, err := bcn.DecodeBC7WithOptions(t.data, t.size.X, t.size.Y, &bcn.DecodeOptions{Workers: 1})
	return &image.RGBA{Pix: pixels, Stride: 4 * t.size.X, Rect: image.Rectangle{Max: t.size}}, err
}
