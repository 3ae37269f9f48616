package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"iter"
	"slices"
)

const (
	jpegStartOfScan = 0xda
	jpegExif        = 0xe1
	jpegProfile     = 0xe2
)

// jpegSegments yields each marker and its body. The first scan's marker comes
// last, with the whole rest of the file.
func jpegSegments(data []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for rest := data[2:]; len(rest) >= 4; {
			marker := rest[1]
			if rest[0] != 0xff || marker == 0xff || marker == 0 {
				rest = rest[1:] // padding
				continue
			}
			if marker == jpegStartOfScan {
				yield(marker, rest[2:])
				return
			}
			end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
			if end < 4 || end > len(rest) || !yield(marker, rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func surveyJPEG(data []byte) traits {
	t := traits{cutShort: true}
	var blocks int
	var profileParts [][]byte // each opens with its number and the count
	for marker, body := range jpegSegments(data) {
		switch {
		case marker >= 0xc0 && marker <= 0xc2 && len(body) >= 6:
			blocks = int(binary.BigEndian.Uint16(body[1:])) * int(binary.BigEndian.Uint16(body[3:])) / 64
			t.ambiguous = body[5] == 4 // CMYK
		case marker == jpegExif && startsWith(body, exifPrefix) && t.orientation == 0:
			t.orientation = exifOrientation(body)
		case marker == jpegProfile && startsWith(body, "ICC_PROFILE\x00??"):
			profileParts = append(profileParts, body[12:])
		case marker == jpegStartOfScan:
			// A block takes a bit at the very least.
			t.cutShort = !bytes.Contains(body, []byte("\xff\xd9")) || 8*len(body) < blocks
		}
	}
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
		nearRow, farRow, out := nearY*src.CStride, farY*src.CStride, row(dst, y)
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
