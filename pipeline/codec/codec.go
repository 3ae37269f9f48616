// Package codec reads and writes pictures. Every image that it takes or
// returns is an *image.NRGBA at origin zero: 8 bits a channel, with straight
// alpha, so that colour under alpha 0 survives.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// Revision changes whenever ReadSource or EncodePNG gives other output for the
// same input. It belongs in the key of whatever is cached from them.
const Revision = 1

// The limits on a source file.
const (
	// MaxSide is the longest side in pixels, which is WebP's own limit.
	MaxSide = 16383
	// MaxPixels is the largest area, such as 16,383 × 8,192.
	MaxPixels = 1 << 27
	// MaxFileBytes is the largest file.
	MaxFileBytes size.FileBytes = 500 * size.MB
)

// Header is what the start of a file says of its picture.
type Header struct {
	// Format is "png", "jpg", "webp", "gif", "bmp" or "tiff", by content.
	Format string
	W, H   int
}

// reader is how one file format is recognised and read.
type reader struct {
	format string
	name   string // for people
	magic  []string
	config func(io.Reader) (image.Config, error)
	decode func(data []byte) (image.Image, error)
}

var readers = []reader{
	{"png", "PNG", []string{pngMagic}, png.DecodeConfig, fromBytes(png.Decode)},
	{"jpg", "JPEG", []string{"\xff\xd8\xff"}, jpeg.DecodeConfig, fromBytes(jpeg.Decode)},
	{"webp", "WebP", []string{"RIFF????WEBP"}, webpConfig, decodeWebP},
	{"gif", "GIF", []string{"GIF87a", "GIF89a"}, gif.DecodeConfig, fromBytes(gif.Decode)},
	{"bmp", "BMP", []string{"BM????\x00\x00\x00\x00"}, bmp.DecodeConfig, fromBytes(bmp.Decode)},
	{"tiff", "TIFF", []string{"II*\x00", "MM\x00*"}, tiff.DecodeConfig, fromBytes(tiff.Decode)},
}

func fromBytes(decode func(io.Reader) (image.Image, error)) func([]byte) (image.Image, error) {
	return func(data []byte) (image.Image, error) { return decode(bytes.NewReader(data)) }
}

// startsWith reports whether data opens with magic, in which ? is any byte.
func startsWith(data []byte, magic string) bool {
	if len(data) < len(magic) {
		return false
	}
	for i := range len(magic) {
		if magic[i] != '?' && magic[i] != data[i] {
			return false
		}
	}
	return true
}

// Inspect reads a source file's header and holds it to the limits. Its error
// is a problem.Problem without a Path.
func Inspect(data []byte) (Header, error) {
	_, h, err := inspect(data)
	return h, err
}

func inspect(data []byte) (reader, Header, error) {
	for _, r := range readers {
		for _, magic := range r.magic {
			if !startsWith(data, magic) {
				continue
			}
			c, err := r.config(bytes.NewReader(data))
			if err != nil {
				return r, Header{}, r.unreadable(err)
			}
			h := Header{r.format, c.Width, c.Height}
			return r, h, h.withinLimits(size.FileBytes(len(data)))
		}
	}
	return reader{}, Header{}, refusal("Cannot be read: it is not a PNG, JPEG, WebP, GIF, BMP or TIFF picture.", exportAgain)
}

func (h Header) withinLimits(file size.FileBytes) error {
	const split = "Scale it down, or split it into several files."
	claim := fmt.Sprintf("Too large: it is %s × %s px", size.Count(h.W), size.Count(h.H))
	switch {
	case h.W < 1 || h.H < 1:
		return refusal("Cannot be read: it has no pixels.", exportAgain)
	case h.W > MaxSide || h.H > MaxSide:
		return refusal(fmt.Sprintf("%s and the limit is %s px a side.", claim, size.Count(MaxSide)), split)
	case h.W*h.H > MaxPixels:
		return refusal(fmt.Sprintf("%s and the limit is %d million pixels in all.", claim, MaxPixels/1_000_000), split)
	case file > MaxFileBytes:
		return refusal(fmt.Sprintf("Too large: the file is %v and the limit is %v.", file, MaxFileBytes), split)
	}
	return nil
}

// Decode returns the pixels of a published file: a PNG, JPEG, WebP or AVIF.
func Decode(data []byte) (*image.NRGBA, error) {
	if startsWith(data, "????ftypavif") {
		return decodeAVIF(data)
	}
	r, _, err := inspect(data)
	if err != nil {
		return nil, err
	}
	img, err := r.decode(data)
	if err != nil {
		return nil, r.unreadable(err)
	}
	return straight(img), nil
}

const exportAgain = "Export it again as a PNG."

func refusal(text, fix string) error {
	return problem.Problem{Severity: problem.Error, Text: text, Fix: fix}
}

func (r reader) unreadable(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return refusal("Cannot be read: the "+r.name+" file is cut short.", "Save or copy it again.")
	}
	return refusal(fmt.Sprintf("Cannot be read: the %s file is damaged (%v).", r.name, err), exportAgain)
}
