package codec

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

const (
	exportAgain = "Export it again as a PNG."
	saveAgain   = "Save or copy it again."
)

func refusal(fault, fix string) error {
	return problem.Refusal("", fault, fix).Of(problem.Unreadable)
}

// otherKinds are what else turns up under a picture's name.
var otherKinds = []struct{ magic, what string }{
	{"gimp xcf", "a GIMP document"},
	{zipMagic, "a zip archive"},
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
	if pointer, ok := text.LFSPointer("", data); ok {
		return pointer
	}
	switch {
	case len(data) == 0:
		return refusal("Cannot be read: the file is empty.", saveAgain)
	case strings.HasPrefix(pngMagic, string(data[:min(len(data), len(pngMagic))])):
		return refusal("Cannot be read: the PNG file is cut short.", saveAgain)
	case startsWith(data, pngMagic[:4]):
		return refusal("Cannot be read: the PNG file was copied as text, which changed its line endings.",
			"Copy it again. In Git, mark pictures as binary in .gitattributes.")
	}
	for _, kind := range otherKinds {
		if startsWith(data, kind.magic) {
			return refusal("Cannot be read: despite its name it is "+kind.what+".", "Export it as a PNG.")
		}
	}
	var names []string
	for _, r := range readers {
		names = append(names, r.name)
	}
	last := len(names) - 1
	return refusal(fmt.Sprintf("Cannot be read: it is not a %s or %s picture.", strings.Join(names[:last], ", "), names[last]), exportAgain)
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
