package codec

import (
	"bytes"
	"encoding/binary"
	"image"

	bmp "github.com/jsummers/gobmp"
)

func surveyBMP(data []byte) traits {
	const headerBytes, rle8, rle4, longestRun = 54, 1, 2, 255
	if len(data) < headerBytes {
		return traits{cutShort: true}
	}
	field := func(at int) float64 { return float64(int32(binary.LittleEndian.Uint32(data[at:]))) }
	pixels := field(18) * max(field(22), -field(22))
	least := pixels * float64(data[28]) / 8
	if compression := field(30); compression == rle8 || compression == rle4 {
		least = pixels / longestRun
	}
	return traits{cutShort: float64(len(data)) < least, colours: colourSpace{profile: bmpProfile(data)}}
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
