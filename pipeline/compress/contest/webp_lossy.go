package contest

import (
	"image"

	"spritekiln/pipeline/internal/codec"
)

var webpLossy = encoder{
	format:     "webp",
	formatName: "WebP",
	quality:    func(o *Options) *int { return &o.WebPQuality },
	raise:      raiseWebP,
	encode:     encodeLossyWebP,
}

func raiseWebP(quality int, short float64) int {
	return min(100, quality+2+int(short))
}

func encodeLossyWebP(img *image.NRGBA, o Options, _ int) ([]byte, error) {
	return codec.EncodeWebP(img, codec.WebPOptions{
		Quality:     o.WebPQuality,
		Method:      byEffort(o, 2, 3, 5),
		SharpChroma: byEffort(o, false, false, true),
		KeepHidden:  o.Data,
	})
}
