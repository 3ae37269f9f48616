package codec

import (
	"bytes"
	"image"
	"image/png"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// EncodePNG returns img as a PNG file, with colour under alpha 0 kept. The same
// pixels always give the same bytes.
func EncodePNG(img *image.NRGBA) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img) // A buffer cannot fail.
	return out.Bytes()
}
