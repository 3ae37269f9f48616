//go:build !libavif

package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/gen2brain/avif"
)

// The built-in codec takes and gives premultiplied colour, which blackens what
// is under alpha 0 and coarsens soft edges. It leaves opaque pixels alone, so
// colour and alpha go through it separately, as AVIF stores them anyway.

// NativeAVIF reports whether AVIF goes through the system's libavif.
const NativeAVIF = false

// AVIFVersion names the AVIF library and the codecs inside it.
func AVIFVersion() string {
	if avif.Dynamic() == nil {
		return "gen2brain/avif 0.4.4 (shared libavif)"
	}
	return "gen2brain/avif 0.4.4 (WebAssembly)"
}

// EncodeAVIF returns img as an AVIF file.
func EncodeAVIF(img *image.NRGBA, o AVIFOptions) ([]byte, error) {
	if o.Lossless {
		o.Quality, o.AlphaQuality = 100, 100
	}
	colour, err := encodeMasked(img, o, 0xffffffff, 0xff000000)
	if err != nil || img.Opaque() {
		return colour, err
	}
	alpha, err := encodeMasked(img, o, 0xff000000, 0)
	if err != nil {
		return nil, err
	}
	return replaceColour(alpha, colour)
}

// encodeMasked encodes img with only some bits of each pixel kept, and some set.
func encodeMasked(img *image.NRGBA, o AVIFOptions, keep, set uint32) ([]byte, error) {
	masked := image.NewRGBA(img.Rect)
	for y := range img.Rect.Dy() {
		from := row(img, y)
		to := masked.Pix[y*masked.Stride:]
		for i := 0; i < len(from); i += 4 {
			binary.LittleEndian.PutUint32(to[i:], binary.LittleEndian.Uint32(from[i:])&keep|set)
		}
	}
	var out bytes.Buffer
	err := avif.Encode(&out, masked, avif.Options{
		Quality: max(o.Quality, 1), QualityAlpha: o.AlphaQuality, Speed: o.Speed,
		ChromaSubsampling: image.YCbCrSubsampleRatio444,
	})
	if err != nil {
		return nil, fmt.Errorf("encode AVIF: %w", err)
	}
	return out.Bytes(), nil
}

// replaceColour returns the file alpha with the colour of the file colour. Both
// are libavif's own, of one size and quality, so they differ only in payload.
func replaceColour(alpha, colour []byte) ([]byte, error) {
	lengthAt, oldStart := colourExtent(alpha)
	_, newStart := colourExtent(colour)
	mdat := topBox(alpha, "mdat")
	if oldStart == 0 || newStart == 0 || mdat < 0 {
		return nil, errors.New("encode AVIF: the built-in codec wrote an unexpected layout")
	}
	out := slices.Concat(alpha[:oldStart], colour[newStart:])
	binary.BigEndian.PutUint32(out[lengthAt:], uint32(len(colour)-newStart))
	binary.BigEndian.PutUint32(out[mdat:], uint32(len(out)-mdat))
	return out, nil
}

// colourExtent returns where the first item's length is recorded and where its
// bytes start, or zeros unless they are the last thing in the file.
func colourExtent(file []byte) (lengthAt, start int) {
	// After the box's name: version, field widths, item count, item id, data
	// reference, extent count, offset, length.
	iloc := bytes.Index(file, []byte("iloc\x00\x00\x00\x00\x44\x00"))
	if iloc < 0 || iloc+26 > len(file) {
		return 0, 0
	}
	start = int(binary.BigEndian.Uint32(file[iloc+18:]))
	if start+int(binary.BigEndian.Uint32(file[iloc+22:])) != len(file) {
		return 0, 0
	}
	return iloc + 22, start
}

// topBox returns the offset of the first outer box with a name, or -1.
func topBox(file []byte, name string) int {
	for at := 0; at+8 <= len(file); at += max(8, int(binary.BigEndian.Uint32(file[at:]))) {
		if string(file[at+4:at+8]) == name {
			return at
		}
	}
	return -1
}

func decodeAVIF(data []byte) (*image.NRGBA, error) {
	img, err := decodePremultiplied(data)
	if err != nil {
		return nil, err
	}
	// Without its links to the alpha plane the picture decodes as opaque.
	opaque := slices.Clone(data)
	links := avifMeta(opaque, "iref")
	if !bytes.Contains(links, []byte("auxl")) {
		return img, nil
	}
	copy(links, bytes.ReplaceAll(links, []byte("auxl"), []byte("free")))
	colour, err := decodePremultiplied(opaque)
	if err != nil {
		return nil, err
	}
	for i := 3; i < len(img.Pix); i += 4 {
		colour.Pix[i] = img.Pix[i]
	}
	if bytes.Contains(links, []byte("prem")) {
		Unpremultiply(colour)
	}
	return colour, nil
}

func decodePremultiplied(data []byte) (*image.NRGBA, error) {
	decoded, err := avif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("decode AVIF: %w", err)
	}
	// The library reports no error for damaged pixels, but it times only a picture that it decoded.
	if len(decoded.Image) != 1 || decoded.Delay[0] != 1 {
		return nil, errors.New("decode AVIF: its pixels cannot be decoded")
	}
	// The pixels are a window on the codec's whole heap, so they are copied.
	img := image.NewNRGBA(decoded.Image[0].Bounds())
	switch from := decoded.Image[0].(type) {
	case *image.RGBA:
		copy(img.Pix, from.Pix)
	case *image.RGBA64:
		for i := range img.Pix {
			img.Pix[i] = eightBits(binary.BigEndian.Uint16(from.Pix[2*i:]))
		}
	}
	return img, nil
}
