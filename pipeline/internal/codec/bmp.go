package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"

	bmp "github.com/jsummers/gobmp"
)

var bmpReader = reader{
	format: "bmp",
	name:   "BMP",
	magic:  []string{"BM?????????????\x00\x00\x00"},
	config: bmpConfig,
	survey: surveyBMP,
	decode: decodeBMP,
}

// bmpHeader is the start of a file, in Windows' layout or in OS/2's older one.
type bmpHeader struct {
	w, h, depth int
	runLengths  bool
}

const bmpHeaderBytes = 31

func readBMPHeader(b []byte) bmpHeader {
	const os2, rle8, rle4 = 12, 1, 2
	short := func(at int) int { return int(binary.LittleEndian.Uint16(b[at:])) }
	long := func(at int) int { return int(int32(binary.LittleEndian.Uint32(b[at:]))) }
	if long(14) == os2 {
		return bmpHeader{w: short(18), h: short(20), depth: short(24)}
	}
	// A negative height means that the top row comes first.
	return bmpHeader{long(18), max(long(22), -long(22)), short(28), b[30] == rle8 || b[30] == rle4}
}

// bmpConfig stands in for the library's, which will not tell a size that it finds too large.
func bmpConfig(r io.Reader) (image.Config, error) {
	start := make([]byte, bmpHeaderBytes)
	_, err := io.ReadFull(r, start)
	h := readBMPHeader(start)
	return image.Config{Width: h.w, Height: h.h}, err
}

func surveyBMP(data []byte) traits {
	if len(data) < bmpHeaderBytes {
		return traits{cutShort: true}
	}
	h := readBMPHeader(data)
	bytesPerPixel := float64(h.depth) / 8
	if h.runLengths {
		bytesPerPixel = 1.0 / 255 // the longest run
	}
	return traits{
		cutShort: float64(len(data)) < float64(h.w)*float64(h.h)*bytesPerPixel,
		colours:  colourSpace{profile: bmpProfile(data)},
	}
}

// bmpProfile returns the colour profile that a version 5 file may embed.
func bmpProfile(data []byte) []byte {
	const infoStart, infoBytes = 14, 124
	if len(data) < infoStart+infoBytes || data[infoStart] != infoBytes || string(data[70:74]) != "DEBM" {
		return nil
	}
	start := infoStart + int64(binary.LittleEndian.Uint32(data[126:]))
	return data[min(start, int64(len(data))):]
}

func decodeBMP(data []byte) (image.Image, error) {
	decoded, err := bmp.Decode(bytes.NewReader(data))
	img, hasAlpha := decoded.(*image.NRGBA)
	if !hasAlpha {
		return decoded, err
	}
	for i := 3; i < len(img.Pix); i += 4 {
		if img.Pix[i] != 0 {
			return img, nil
		}
	}
	// Many programs leave the fourth byte at zero and mean nothing by it.
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 0xff
	}
	return img, nil
}
