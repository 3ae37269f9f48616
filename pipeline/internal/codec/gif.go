package codec

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
)

var gifReader = reader{
	format: "gif",
	name:   "GIF",
	magic:  []string{"GIF87a", "GIF89a"},
	config: gif.DecodeConfig,
	survey: surveyGIF,
	decode: decodeGIF,
}

// surveyGIF counts frames without decoding them.
func surveyGIF(data []byte) traits {
	const screenEnd, descriptorBytes = 13, 10
	if len(data) < screenEnd {
		return traits{cutShort: true}
	}
	frames := 0
	at := screenEnd + gifPaletteBytes(data[10])
	for at < len(data) && (data[at] == '!' || data[at] == ',') {
		if data[at] == '!' {
			at += 2 // an extension and its label
		} else {
			at += descriptorBytes
			if at > len(data) {
				break
			}
			frames++
			at += gifPaletteBytes(data[at-1]) + 1
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
		at++
	}
	t := traits{cutShort: at > len(data)}
	if frames > 1 {
		t.frames = frames
	}
	return t
}

func gifPaletteBytes(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

// decodeGIF puts the frame in its place on the canvas, which may be larger.
func decodeGIF(data []byte) (image.Image, error) {
	frame, err := gif.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	screen, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// Alpha is 0 or 255 here, so premultiplying loses nothing.
	canvas := image.NewRGBA(image.Rect(0, 0, screen.Width, screen.Height))
	draw.Draw(canvas, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return (*image.NRGBA)(canvas), nil
}
