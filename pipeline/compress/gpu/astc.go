package gpu

import (
	"context"
	"fmt"
	"image"
	"strconv"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
)

// astc leaves out 10 × 5 and 10 × 6, which look no better than 8 × 8 and take more memory.
var astc = codec{
	blocks: []block{
		{format.Size{W: 4, H: 4}, 0x93b0},
		{format.Size{W: 5, H: 4}, 0x93b1},
		{format.Size{W: 5, H: 5}, 0x93b2},
		{format.Size{W: 6, H: 5}, 0x93b3},
		{format.Size{W: 6, H: 6}, 0x93b4},
		{format.Size{W: 8, H: 5}, 0x93b5},
		{format.Size{W: 8, H: 6}, 0x93b6},
		{format.Size{W: 8, H: 8}, 0x93b7},
		{format.Size{W: 10, H: 8}, 0x93ba},
		{format.Size{W: 10, H: 10}, 0x93bb},
		{format.Size{W: 12, H: 10}, 0x93bc},
		{format.Size{W: 12, H: 12}, 0x93bd},
	},
	encode: encodeASTC,
	decode: decodeASTC,
}

// encodeASTC asks for the linear profile, since a game draws its other pictures as UNORM too.
func encodeASTC(ctx context.Context, img *image.RGBA, b block, effort string, threads int) ([]byte, error) {
	pixels := texture{glRGBA8, img.Rect.Size(), cut(img, img.Rect)}
	quality := byEffort(effort, "-fastest", "-fast", "-thorough")
	t, err := runAstcenc(ctx, "-cl", pixels, fmt.Sprintf("%dx%d", b.W, b.H), quality, "-j", strconv.Itoa(threads))
	if err != nil {
		return nil, err
	}
	if t.glFormat != b.glFormat || len(t.data) != int(size.Blocks(pixels.size.X, pixels.size.Y, b.W, b.H)) {
		return nil, fmt.Errorf("astcenc wrote %d bytes of format %#x, which is not what it was asked for", len(t.data), t.glFormat)
	}
	return t.data, nil
}

// channelsOf says which of a stored pixel's channels gives red, green, blue and alpha, by
// their number. astcenc stores grey once, and leaves out alpha if all is opaque.
var channelsOf = map[int][]int{1: {0, 0, 0}, 2: {0, 0, 0, 1}, 3: {0, 1, 2}}

func decodeASTC(ctx context.Context, t texture) (*image.RGBA, error) {
	plain, err := runAstcenc(ctx, "-dl", t, "-j", "1")
	if err != nil {
		return nil, err
	}
	stride := len(plain.data) / t.size.Y
	channels := stride / t.size.X
	if plain.size != t.size || channels < 1 || channels > 4 {
		return nil, fmt.Errorf("astcenc decoded %v pixels as %v in %d bytes", t.size, plain.size, len(plain.data))
	}
	if channels == 4 {
		return &image.RGBA{Pix: plain.data, Stride: stride, Rect: image.Rectangle{Max: t.size}}, nil
	}
	img := image.NewRGBA(image.Rectangle{Max: t.size})
	order := channelsOf[channels]
	for y := range t.size.Y {
		for x := range t.size.X {
			from, to := plain.data[y*stride+x*channels:], img.Pix[img.PixOffset(x, y):]
			to[3] = 0xff
			for i, channel := range order {
				to[i] = from[channel]
			}
		}
	}
	return img, nil
}
