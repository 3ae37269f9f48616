package contest

import (
	"image"

	"spritekiln/pipeline/internal/codec"
)

var avifLossy = encoder{
	format:     "avif",
	formatName: "AVIF",
	quality:    func(o *Options) *int { return &o.AVIFQuality },
	topQuality: 99,
	gain:       0.03,
	tooLarge:   codec.TooLargeForAVIF,
	encode:     encodeLossyAVIF,
}

func encodeLossyAVIF(img *image.NRGBA, o Options, threads int) ([]byte, error) {
	speed := byEffort(o, 9, 7, 5)
	if !codec.NativeAVIF {
		speed = byEffort(o, 10, 8, 6)
	}
	// The longest search alone makes a file much cleaner but a little larger.
	// With three points off the quality it is both cleaner and smaller.
	quality := max(o.AVIFQuality-byEffort(o, 0, 0, 3), 1)
	// Alpha gets a quarter of the way to lossless: an error in it shows in all
	// three channels, as a ragged outline, and it is cheap to store.
	alphaQuality := quality + (100-quality)/4
	if !codec.NativeAVIF || o.Effort == "fast" {
		// These do not code alpha as graphics, so its edges ring unless it is finer still.
		alphaQuality = quality + (100-quality)*4/5
	}
	if !o.Data {
		img = flattened(img)
	}
	return codec.EncodeAVIF(img, codec.AVIFOptions{Quality: quality, AlphaQuality: alphaQuality, Speed: speed, Threads: threads})
}
