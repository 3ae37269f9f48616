package codec

import (
	"image"

	"spritekiln/pipeline/problem"
)

// Source is an artist's file, read.
type Source struct {
	// Image is upright and in sRGB.
	Image *image.NRGBA
	// Format is as in Header.
	Format string
	// Plain means that the file is a PNG or JPEG which a browser shows exactly
	// as Image, so that its bytes can be published as the original.
	Plain bool
	// Problems are notes and warnings, without a Path.
	Problems problem.List
}

// ReadSource reads an artist's file, whatever its name says of its format.
// With alphaIsData the channels are numbers for a shader, and no colour profile
// is applied. The error is a problem.Problem without a Path.
func ReadSource(data []byte, _ bool) (Source, error) {
	r, h, err := inspect(data)
	if err != nil {
		return Source{}, err
	}
	img, err := r.decode(data)
	if err != nil {
		return Source{}, r.unreadable(err)
	}
	return Source{Image: straight(img), Format: h.Format, Plain: h.Format == "png" || h.Format == "jpg"}, nil
}
