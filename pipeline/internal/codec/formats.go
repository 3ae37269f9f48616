package codec

import (
	"bytes"
	"image"
	"io"

	"spritekiln/budget/size"
)

// readers are the formats that a source may have. Each has a file of its own.
var readers = []reader{
	pngReader,
	jpegReader,
	webpReader,
	gifReader,
	asepriteReader,
	bmpReader,
	tiffReader,
	avifReader,
	psdReader,
	kritaReader,
	openRasterReader,
	tgaReader,
}

// reader is how one file format is recognised and read.
type reader struct {
	// format is as in Header, and name is for people.
	format, name string
	// magic holds the ways that a file may start, in which ? is any byte.
	magic []string
	// recognises, if set, finds the files that magic cannot.
	recognises func(data []byte) bool
	config     func(io.Reader) (image.Config, error)
	survey     func(data []byte) traits
	decode     func(data []byte) (image.Image, error)
	// animate takes the place of decode for a file in which the survey counts frames.
	animate func(data []byte) ([]Frame, []Clip, error)
	// strip removes the metadata from a Plain file. It is nil for a format that
	// is never published as an original.
	strip func(data []byte) []byte
}

// traits are what a file holds besides its pixels. A survey finds them without
// decoding, and takes any bytes at all.
type traits struct {
	// refused is set for a variant of the format that is known and cannot be read.
	refused error
	// frames counts what animate returns, and is 0 for a file that decode reads.
	frames int
	// morePages means that other pictures follow the first.
	morePages bool
	// cutShort means that the file stops before its own end, or is too small
	// for the picture that it claims.
	cutShort bool
	// deep means more than 8 bits a channel.
	deep bool
	// ambiguous means that browsers may not all show the file as it is read here.
	ambiguous   bool
	orientation orientation
	colours     colourSpace
	// gamma takes the place of sRGB's curve, unless it is 0.
	gamma float64
	// aspect is the shape of a pixel, if the file gives one.
	aspect image.Point
}

// file is a source whose header has been read and is within the limits.
type file struct {
	reader
	Header
	traits
}

func open(data []byte) (file, error) {
	r, ok := readerFor(data)
	if !ok {
		return file{}, notAPicture(data)
	}
	f := file{reader: r, traits: r.survey(data)}
	if f.refused != nil {
		return f, f.refused
	}
	c, err := r.config(bytes.NewReader(data))
	if err != nil {
		return f, f.unreadable(err)
	}
	f.Header = Header{r.format, c.Width, c.Height, max(f.frames, 1)}
	return f, f.withinLimits(size.FileBytes(len(data)))
}

func readerFor(data []byte) (reader, bool) {
	for _, r := range readers {
		for _, magic := range r.magic {
			if startsWith(data, magic) {
				return r, true
			}
		}
		if r.recognises != nil && r.recognises(data) {
			return r, true
		}
	}
	return reader{}, false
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
