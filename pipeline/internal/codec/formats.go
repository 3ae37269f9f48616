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
	"strings"

	"golang.org/x/image/tiff"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// reader is how one file format is recognised and read.
type reader struct {
	format string
	name   string // for people
	magic  []string
	config func(io.Reader) (image.Config, error)
	survey func(data []byte) traits
	decode func(data []byte) (image.Image, error)
}

var readers = []reader{
	{"png", "PNG", []string{pngMagic}, png.DecodeConfig, surveyPNG, decodePNG},
	{"jpg", "JPEG", []string{"\xff\xd8\xff"}, jpeg.DecodeConfig, surveyJPEG, decodeJPEG},
	{"webp", "WebP", []string{"RIFF????WEBP"}, webpConfig, surveyWebP, decodeWebP},
	{"gif", "GIF", []string{"GIF87a", "GIF89a"}, gif.DecodeConfig, surveyGIF, decodeGIF},
	{"bmp", "BMP", []string{"BM?????????????\x00\x00\x00"}, bmpConfig, surveyBMP, decodeBMP},
	{"tiff", "TIFF", []string{"II*\x00", "MM\x00*"}, tiff.DecodeConfig, surveyTIFF, decodeTIFF},
}

// traits are what a file holds besides its pixels. A survey finds them without
// decoding, and takes any bytes at all.
type traits struct {
	// frames counts an animation's frames, and is 0 for a still.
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
	c, err := r.config(bytes.NewReader(data))
	if err != nil {
		return f, f.unreadable(err)
	}
	f.Header = Header{r.format, c.Width, c.Height}
	return f, f.withinLimits(size.FileBytes(len(data)))
}

func readerFor(data []byte) (reader, bool) {
	for _, r := range readers {
		for _, magic := range r.magic {
			if startsWith(data, magic) {
				return r, true
			}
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

const (
	exportAgain = "Export it again as a PNG."
	saveAgain   = "Save or copy it again."
)

func refusal(text, fix string) error {
	return problem.Problem{Severity: problem.Error, Text: text, Fix: fix}
}

// impostors are what else turns up under a picture's name.
var impostors = []struct{ magic, what string }{
	{"8BPS", "a Photoshop document"},
	{"gimp xcf", "a GIMP document"},
	{"????\xe0\xa5", "an Aseprite document"},
	{"PK\x03\x04", "a zip archive, such as a Krita document"},
	{"????ftypavi", "an AVIF picture"},
	{"????ftyp", "a HEIC picture or a video"},
	{"\xff\x0a", "a JPEG XL picture"},
	{"????JXL ", "a JPEG XL picture"},
	{"DDS ", "a DDS texture"},
	{"v/1\x01", "an OpenEXR picture"},
	{"II+\x00", "a BigTIFF picture"},
	{"%PDF", "a PDF document"},
	{"<", "a web page or an SVG drawing"},
}

func notAPicture(data []byte) error {
	switch {
	case len(data) == 0:
		return refusal("Cannot be read: the file is empty.", saveAgain)
	case startsWith(data, "version https://git-lfs."):
		return refusal("Cannot be read: it is a Git LFS pointer, not the picture itself.", "Install Git LFS and run \"git lfs pull\".")
	case strings.HasPrefix(pngMagic, string(data[:min(len(data), len(pngMagic))])):
		return refusal("Cannot be read: the PNG file is cut short.", saveAgain)
	case startsWith(data, pngMagic[:4]):
		return refusal("Cannot be read: the PNG file was copied as text, which changed its line endings.",
			"Copy it again. In Git, mark pictures as binary in .gitattributes.")
	}
	for _, i := range impostors {
		if startsWith(data, i.magic) {
			return refusal("Cannot be read: despite its name it is "+i.what+".", "Export it as a PNG.")
		}
	}
	return refusal("Cannot be read: it is not a PNG, JPEG, WebP, GIF, BMP or TIFF picture.", exportAgain)
}

func (f file) unreadable(err error) error {
	// Each library words its errors as "png: invalid format: bad filter type".
	cause := err.Error()
	if i := strings.LastIndex(cause, ": "); i >= 0 {
		cause = cause[i+2:]
	}
	switch {
	case f.cutShort || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return refusal("Cannot be read: the "+f.name+" file is cut short.", saveAgain)
	case strings.Contains(err.Error(), "unsupported"):
		return refusal(fmt.Sprintf("Cannot be read: this kind of %s is not supported (%s).", f.name, cause), "Export it as a PNG.")
	}
	return refusal(fmt.Sprintf("Cannot be read: the %s file is damaged (%s).", f.name, cause), exportAgain)
}
