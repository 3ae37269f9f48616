// Package codec reads and writes pictures. Every image that it takes or
// returns is an *image.NRGBA at origin zero: 8 bits a channel, with straight
// alpha, so that colour under alpha 0 survives.
package codec

import (
	"fmt"
	"image"

	"spritekiln/budget/size"
)

// Revision changes whenever ReadSource, Original or EncodePNG gives other output
// for the same input. It belongs in the key of whatever is cached from them.
const Revision = 5

// The limits on a source file.
const (
	// MaxSide is the longest side in pixels, which is WebP's own limit.
	MaxSide = 16383
	// MaxPixels is the largest area, such as 16,383 × 8,192.
	MaxPixels = 1 << 27
	// MaxFrames is the most frames in one file.
	MaxFrames = 4096
	// MaxFramePixels is the largest area of all frames together, such as 1,024 of 512 × 512.
	MaxFramePixels = 1 << 28
	// MaxFileBytes is the largest file.
	MaxFileBytes size.FileBytes = 500 * size.MB
)

// Header is what a file says of its picture before any pixel is decoded.
type Header struct {
	// Format is "png", "jpg", "webp", "gif", "bmp", "tiff", "tga", "avif",
	// "aseprite", "psd" (also for a PSB), "kra" or "ora", by content.
	Format string
	// W and H are the size of the picture once it is upright.
	W, H int
	// Frames is 1 for a still. Each frame is decoded to W × H pixels.
	Frames int
}

// Inspect reads a source file's header and holds it to the limits. Its error
// is a problem.Problem without a Path.
func Inspect(data []byte) (Header, error) {
	f, err := open(data)
	if err != nil {
		return Header{}, err
	}
	if f.orientation.turnsSideways() {
		f.W, f.H = f.H, f.W
	}
	return f.Header, nil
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
	case h.Frames > MaxFrames:
		return refusal(fmt.Sprintf("Too large: it has %s frames and the limit is %s.", size.Count(h.Frames), size.Count(MaxFrames)),
			"Split it into several files.")
	case h.W*h.H*h.Frames > MaxFramePixels:
		return refusal(fmt.Sprintf("%s in each of %s frames, and the limit is %d million pixels in all frames together.",
			claim, size.Count(h.Frames), MaxFramePixels/1_000_000), split)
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
	source, err := ReadSource(data, false)
	return source.Image, err
}
