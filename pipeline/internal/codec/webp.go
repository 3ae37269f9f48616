package codec

import (
	"encoding/binary"
	"errors"
	"image"
	"io"

	"github.com/chai2010/webp"
)

var webpReader = reader{
	format: "webp",
	name:   "WebP",
	magic:  []string{"RIFF????WEBP"},
	config: webpConfig,
	survey: surveyWebP,
	decode: decodeWebP,
}

func webpConfig(r io.Reader) (image.Config, error) {
	header := make([]byte, 32)
	n, _ := io.ReadFull(r, header) // The smallest files are shorter than this.
	w, h, _, err := webp.GetInfo(header[:n])
	if err != nil {
		return image.Config{}, errors.New("bad header")
	}
	return image.Config{Width: w, Height: h}, nil
}

func surveyWebP(data []byte) traits {
	end := 8 + int64(binary.LittleEndian.Uint32(data[4:]))
	if end > int64(len(data)) {
		return traits{cutShort: true}
	}
	var t traits
	for at := int64(12); at+8 <= end; {
		length := int64(binary.LittleEndian.Uint32(data[at+4:]))
		body := data[at+8 : min(at+8+length, end)]
		switch string(data[at : at+4]) {
		case "ANMF":
			t.frames++
		case "ICCP":
			t.colours.profile = body
		case "EXIF":
			t.orientation = exifOrientation(body)
		}
		at += 8 + length + length%2
	}
	return t
}

func decodeWebP(data []byte) (image.Image, error) {
	img, err := webp.DecodeRGBA(data)
	if err != nil {
		return nil, errors.New("bad pixel data")
	}
	// The library returns straight bytes under the premultiplied type.
	return (*image.NRGBA)(img), nil
}
