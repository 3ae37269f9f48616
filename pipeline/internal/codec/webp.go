package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"iter"
	"slices"

	"github.com/chai2010/webp"
)

var webpReader = reader{
	format:  "webp",
	name:    "WebP",
	magic:   []string{"RIFF????WEBP"},
	config:  webpConfig,
	survey:  surveyWebP,
	decode:  decodeWebP,
	animate: animateWebP,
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

// webpEnd returns where the file says that it ends.
func webpEnd(data []byte) int { return 8 + int(binary.LittleEndian.Uint32(data[4:])) }

// webpChunks yields the name and body of each chunk of a file that is not cut short.
func webpChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		end := webpEnd(data)
		for at := 12; at+8 <= end; {
			length := int(binary.LittleEndian.Uint32(data[at+4:]))
			if !yield(string(data[at:at+4]), data[at+8:min(at+8+length, end)]) {
				return
			}
			at += 8 + length + length%2
		}
	}
}

func surveyWebP(data []byte) traits {
	if webpEnd(data) > len(data) {
		return traits{cutShort: true}
	}
	var t traits
	for name, body := range webpChunks(data) {
		switch name {
		case "ANMF":
			t.frames++
		case "ICCP":
			t.colours.profile = body
		case "EXIF":
			t.orientation = exifOrientation(body)
		}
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

// webpFrameBytes is the length of an ANMF chunk's fields, which its pixels follow.
const webpFrameBytes = 16

func animateWebP(data []byte) ([]Frame, []Clip, error) {
	canvas, err := webpConfig(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	var patches []patch
	plays := forever
	for name, body := range webpChunks(data) {
		switch {
		case name == "ANIM" && len(body) >= 6:
			plays = int(binary.LittleEndian.Uint16(body[4:]))
		case name == "ANMF" && len(body) < webpFrameBytes:
			return nil, nil, errBadFrame
		case name == "ANMF":
			patches = append(patches, webpPatch(body))
		}
	}
	frames, err := compose(image.Rect(0, 0, canvas.Width, canvas.Height), patches)
	return frames, wholeClip(len(patches), plays), err
}

func webpPatch(body []byte) patch {
	const dispose, replace = 1, 2
	number := func(at int) int { return int(body[at]) | int(body[at+1])<<8 | int(body[at+2])<<16 }
	p := patch{
		place:  image.Rect(0, 0, number(6)+1, number(9)+1).Add(image.Pt(2*number(0), 2*number(3))),
		millis: number(12),
		blend:  body[15]&replace == 0,
	}
	if body[15]&dispose != 0 {
		p.disposal = clearPatch
	}
	// The library reads only stills, so the frame becomes an extended file, with alpha, of its own size.
	p.decode = func() (image.Image, error) {
		still := slices.Concat([]byte("RIFF....WEBPVP8X\x0a\x00\x00\x00\x10\x00\x00\x00"), body[6:12], body[webpFrameBytes:])
		binary.LittleEndian.PutUint32(still[4:], uint32(len(still)-8))
		return decodeWebP(still)
	}
	return p
}
