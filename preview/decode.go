package preview

import (
	"bytes"
	"image"
	"image/draw"
	_ "image/jpeg" // An original is a PNG or a JPEG.
	_ "image/png"
)

func decode(data []byte) (*image.NRGBA, error) {
	src, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if straight, ok := src.(*image.NRGBA); ok {
		return straight, nil
	}
	dst := image.NewNRGBA(src.Bounds())
	draw.Draw(dst, dst.Rect, src, dst.Rect.Min, draw.Src)
	return dst, nil
}
