package contest

import (
	"image"

	"spritekiln/pipeline/internal/codec"
)

var webpLossless = encoder{
	format:     "webp",
	formatName: "WebP",
	exact:      true,
	encode:     encodeLosslessWebP,
}

func encodeLosslessWebP(img *image.NRGBA, o Options, _ int) ([]byte, error) {
	return codec.EncodeWebP(img, codec.WebPOptions{
		Lossless: true,
		// Above 75 the search reaches back a million pixels, and so finds the frame before.
		Quality: byEffort(o, 80, 90, 100),
		Method:  byEffort(o, 1, 4, 5),
	})
}
