package contest

import (
	"image"

	"spritekiln/pipeline/internal/codec"
)

var avifLossless = encoder{
	format:     "avif",
	formatName: "AVIF",
	exact:      codec.NativeAVIF,
	tooLarge:   codec.TooLargeForAVIF,
	encode:     encodeLosslessAVIF,
}

// encodeLosslessAVIF always runs at its fastest, since more effort does not
// bring it near lossless WebP.
func encodeLosslessAVIF(img *image.NRGBA, _ Options, threads int) ([]byte, error) {
	return codec.EncodeAVIF(img, codec.AVIFOptions{Lossless: true, Speed: 10, Threads: threads})
}
