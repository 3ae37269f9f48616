package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
)

var jpegReader = reader{
	format: "jpg",
	name:   "JPEG",
	magic:  []string{"\xff\xd8\xff"},
	config: jpeg.DecodeConfig,
	survey: surveyJPEG,
	decode: decodeJPEG,
	strip:  stripJPEG,
}

func surveyJPEG(data []byte) traits {
	var t traits
	var blocks, codedBytes int
	var ended bool
	var profileParts [][]byte // each opens with its number and the count
	for s := range jpegSegments(data) {
		switch {
		case s.marker == jpegEndOfImage:
			ended = true
		case s.marker == jpegStartOfScan:
			codedBytes += len(s.coded)
		case codedBytes > 0:
		// Browsers take no orientation or profile from after the first scan.
		case s.marker >= jpegBaseline && s.marker <= jpegProgressive && len(s.body) >= 6:
			blocks = int(binary.BigEndian.Uint16(s.body[1:])) * int(binary.BigEndian.Uint16(s.body[3:])) / 64
			t.ambiguous = s.body[5] == 4 // CMYK
		case s.marker == jpegExif && startsWith(s.body, exifPrefix) && t.orientation == 0:
			t.orientation = exifOrientation(s.body)
		case s.marker == jpegProfile && startsWith(s.body, "ICC_PROFILE\x00??"):
			profileParts = append(profileParts, s.body[12:])
		}
	}
	// A block takes a bit at the very least.
	t.cutShort = !ended || 8*codedBytes < blocks
	slices.SortStableFunc(profileParts, func(a, b []byte) int { return int(a[0]) - int(b[0]) })
	for _, part := range profileParts {
		t.colours.profile = append(t.colours.profile, part[2:]...)
	}
	return t
}

// halvings gives the pixels that a chroma sample covers, across and down.
var halvings = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio440: {1, 2},
}

func decodeJPEG(data []byte) (image.Image, error) {
	img, err := jpeg.Decode(bytes.NewReader(data))
	if ycc, ok := img.(*image.YCbCr); ok {
		if cover, halved := halvings[ycc.SubsampleRatio]; halved {
			return blendChroma(ycc, cover), nil
		}
	}
	return img, err
}

// blendChroma converts a picture with halved chroma. The standard library would
// repeat each sample. Browsers blend in a quarter of the next, and the winner
// must look as the JPEG does.
func blendChroma(src *image.YCbCr, cover image.Point) *image.NRGBA {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	dst := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		nearY, farY := nearestSamples(y, h, cover.Y)
		nearRow, farRow := nearY*src.CStride, farY*src.CStride
		out := row(dst, y)
		for x := range w {
			near, far := nearestSamples(x, w, cover.X)
			blend := func(plane []byte) byte {
				return byte((9*int(plane[nearRow+near]) + 3*int(plane[nearRow+far]) +
					3*int(plane[farRow+near]) + int(plane[farRow+far]) + 8) / 16)
			}
			r, g, b := color.YCbCrToRGB(src.Y[y*src.YStride+x], blend(src.Cb), blend(src.Cr))
			*(*[4]byte)(out[4*x:]) = [4]byte{r, g, b, 0xff}
		}
	}
	return dst
}

// nearestSamples returns the two chroma samples nearest to pixel i of n.
func nearestSamples(i, n, cover int) (near, far int) {
	if cover == 1 {
		return i, i
	}
	return i / 2, min(max(i/2+i%2*2-1, 0), (n-1)/2)
}
