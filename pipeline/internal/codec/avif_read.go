package codec

import (
	"bytes"
	"errors"
	"image"
	"io"
	"iter"
	"slices"
)

// The container is read here, so that both builds take a file the same way and
// only its pixels come from libavif.
var avifReader = reader{
	format: "avif",
	name:   "AVIF",
	magic:  []string{"????ftypavi"},
	recognises: func(data []byte) bool {
		return startsWith(data, "????ftyp") && bytes.Contains(box(data, "ftyp"), []byte("avif"))
	},
	config: avifConfig,
	survey: surveyAVIF,
	decode: func(data []byte) (image.Image, error) { return decodeAVIF(data) },
}

// boxes yields the name and body of each box. A box that is cut short has a nil body.
func boxes(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for f := (fields{rest: data}); len(f.rest) > 0; {
			length := f.number(4)
			name := string(f.bytes(4))
			switch length {
			case 0:
				length = len(f.rest)
			case 1:
				length = f.number(8) - 16
			default:
				length -= 8
			}
			if !yield(name, f.bytes(length)) {
				return
			}
		}
	}
}

// box returns the body of the first box with a name, or nil.
func box(data []byte, name string) []byte {
	for found, body := range boxes(data) {
		if found == name {
			return body
		}
	}
	return nil
}

// versioned splits a box's body into its version, its flags and the rest.
func versioned(body []byte) (version, flags int, rest fields) {
	rest = fields{rest: body}
	version = rest.number(1)
	flags = rest.number(3)
	return version, flags, rest
}

// avifMeta returns one of the boxes that describe a file's items.
func avifMeta(data []byte, name string) []byte {
	_, _, meta := versioned(box(data, "meta"))
	return box(meta.rest, name)
}

// avifProperties returns the main picture's properties by name. A colr box goes
// by the name of its kind, since a picture may have two.
func avifProperties(data []byte) map[string][]byte {
	version, _, f := versioned(avifMeta(data, "pitm"))
	primary := f.number(2 << min(version, 1))
	all := avifMeta(data, "iprp")
	version, flags, f := versioned(box(all, "ipma"))
	f.number(4) // the count of items
	width := 1 + flags&1
	wanted := map[int]bool{}
	for len(f.rest) > 0 {
		item := f.number(2 << min(version, 1))
		for range f.number(1) {
			index := f.number(width) &^ (1 << (8*width - 1))
			wanted[index] = wanted[index] || item == primary
		}
	}
	properties := map[string][]byte{}
	index := 0
	for name, body := range boxes(box(all, "ipco")) {
		index++
		if name == "colr" && len(body) >= 4 {
			name, body = string(body[:4]), body[4:]
		}
		if wanted[index] {
			properties[name] = body
		}
	}
	return properties
}

func avifSize(properties map[string][]byte) (w, h int) {
	_, _, f := versioned(properties["ispe"])
	return f.number(4), f.number(4)
}

func avifConfig(r io.Reader) (image.Config, error) {
	data, err := io.ReadAll(r)
	w, h := avifSize(avifProperties(data))
	if w == 0 {
		err = errors.New("it states no size")
	}
	return image.Config{Width: w, Height: h}, err
}

func surveyAVIF(data []byte) traits {
	const pq, hlg, highBitDepth = 16, 18, 0x40
	properties := avifProperties(data)
	t := traits{orientation: avifOrientation(properties)}
	for _, body := range boxes(data) {
		t.cutShort = body == nil
	}
	if coding := properties["av1C"]; len(coding) > 2 {
		t.deep = coding[2]&highBitDepth != 0
	}
	points := fields{rest: properties["nclx"]}
	primaries := points.number(2)
	transfer := points.number(2)
	t.colours.profile = slices.Concat(properties["prof"], properties["rICC"])
	if t.colours.untagged() {
		t.colours.codePoints = avifCodePoints(primaries, transfer)
	}
	switch {
	case box(data, "moov") != nil:
		t.refused = refusal("Cannot be read: an AVIF image sequence is not supported.", "Export it as an animated PNG or WebP, or as numbered frames.")
	case transfer == pq || transfer == hlg:
		t.refused = refusal("Cannot be read: the AVIF is for high dynamic range (HDR), and sprites are sRGB.", "Export it in sRGB, with standard dynamic range.")
	case avifCrops(properties):
		t.refused = refusal("Cannot be read: an AVIF with a crop (a clean aperture) is not supported.", "Export it as a PNG.")
	}
	return t
}

// avifCodePoints returns a colour space as a PNG would state it, or nil for
// sRGB. What is unstated, and the transfer curves of video, are shown as sRGB.
func avifCodePoints(primaries, transfer int) []byte {
	const sRGBPrimaries, sRGBTransfer = 1, 13
	if primaries == 0 || primaries == 2 {
		primaries = sRGBPrimaries
	}
	if slices.Contains([]int{0, 1, 2, 6, 14, 15}, transfer) {
		transfer = sRGBTransfer
	}
	if primaries == sRGBPrimaries && transfer == sRGBTransfer {
		return nil
	}
	return []byte{byte(primaries), byte(transfer), 0, 1}
}

// avifOrientation combines the anticlockwise turn and the mirroring that follows it.
func avifOrientation(properties map[string][]byte) orientation {
	turn := fields{rest: properties["irot"]}
	byTurn := [4]orientation{1, 8, 3, 6}
	if mirror := properties["imir"]; len(mirror) > 0 {
		byTurn = [2][4]orientation{{4, 5, 2, 7}, {2, 7, 4, 5}}[mirror[0]&1]
	}
	return byTurn[turn.number(1)&3]
}

func avifCrops(properties map[string][]byte) bool {
	w, h := avifSize(properties)
	// The width and the height are fractions.
	f := fields{rest: properties["clap"]}
	return f.number(4) != w*f.number(4) || f.number(4) != h*f.number(4)
}
