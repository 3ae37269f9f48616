package contest

import (
	"image"

	"spritekiln/pipeline/internal/codec"
)

var webpLossy = encoder{
	format:     "webp",
	formatName: "WebP",
	quality:    func(o *Options) *int { return &o.WebPQuality },
	topQuality: 100,
	gain:       0.04,
	encode:     encodeLossyWebP,
}

func encodeLossyWebP(img *image.NRGBA, o Options, _ int) ([]byte, error) {
	return codec.EncodeWebP(img, codec.WebPOptions{
		Quality:     o.WebPQuality,
		Method:      byEffort(o, 2, 3, 5),
		SharpChroma: byEffort(o, false, false, true),
		KeepHidden:  o.Data,
	})
}
