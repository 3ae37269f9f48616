package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"
	"iter"
)

var gifReader = reader{
	format:  "gif",
	name:    "GIF",
	magic:   []string{"GIF87a", "GIF89a"},
	config:  gif.DecodeConfig,
	survey:  surveyGIF,
	animate: animateGIF,
}

const gifScreenBytes, gifDescriptorBytes = 13, 10

// gifStart returns the length of the screen descriptor and its palette.
func gifStart(data []byte) int { return gifScreenBytes + gifPaletteBytes(data[10]) }

func gifPaletteBytes(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

// gifBlocks yields each extension and frame, and nil for one that is cut short.
func gifBlocks(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := gifStart(data); at < len(data) && (data[at] == '!' || data[at] == ','); {
			end := at + 2 // an extension and its label
			if data[at] == ',' {
				end = min(at+gifDescriptorBytes, len(data))
				end += gifPaletteBytes(data[end-1]) + 1
			}
			for end < len(data) && data[end] != 0 {
				end += 1 + int(data[end])
			}
			if end >= len(data) {
				yield(nil)
				return
			}
			if !yield(data[at : end+1]) {
				return
			}
			at = end + 1
		}
	}
}

func surveyGIF(data []byte) traits {
	if len(data) < gifScreenBytes {
		return traits{cutShort: true}
	}
	var t traits
	for block := range gifBlocks(data) {
		if block == nil {
			t.cutShort = true
		} else if block[0] == ',' {
			t.frames++
		}
	}
	t.cutShort = t.cutShort || t.frames == 0
	return t
}

func animateGIF(data []byte) ([]Frame, []Clip, error) {
	var (
		patches []patch
		control []byte
	)
	plays := 1
	for block := range gifBlocks(data) {
		switch {
		case block[0] == ',':
			patches = append(patches, gifPatch(data[:gifStart(data)], control, block))
			control = nil
		case startsWith(block, "!\xf9\x04????"):
			control = block
		case startsWith(block, "!\xff\x0bNETSCAPE2.0\x03\x01??"), startsWith(block, "!\xff\x0bANIMEXTS1.0\x03\x01??"):
			// The count is of the plays after the first.
			plays = gifNumber(block[16:])
			if plays != forever {
				plays++
			}
		}
	}
	frames, err := compose(image.Rect(0, 0, gifNumber(data[6:]), gifNumber(data[8:])), patches)
	return frames, wholeClip(len(patches), plays), err
}

func gifNumber(b []byte) int { return int(binary.LittleEndian.Uint16(b)) }

// gifPatch reads a frame's block, and the control extension before it, if any.
func gifPatch(screen, control, block []byte) patch {
	corner := image.Pt(gifNumber(block[1:]), gifNumber(block[3:]))
	p := patch{place: image.Rect(0, 0, gifNumber(block[5:]), gifNumber(block[7:])).Add(corner), blend: true}
	if control != nil {
		p.millis = 10 * gifNumber(control[4:])
		switch control[3] >> 2 & 7 {
		case gif.DisposalBackground:
			p.disposal = clearPatch
		case gif.DisposalPrevious, 4: // Old programs wrote 4 for it, and browsers accept that.
			p.disposal = undoPatch
		}
	}
	p.decode = func() (image.Image, error) {
		img, err := gif.Decode(io.MultiReader(bytes.NewReader(screen), bytes.NewReader(control), bytes.NewReader(block)))
		if err != nil {
			return nil, err
		}
		return withoutPalette(img.(*image.Paletted)), nil
	}
	return p
}

// withoutPalette is many times quicker than straight.
func withoutPalette(src *image.Paletted) *image.NRGBA {
	var palette [256][4]byte
	for i, c := range src.Palette {
		n := color.NRGBAModel.Convert(c).(color.NRGBA)
		palette[i] = [4]byte{n.R, n.G, n.B, n.A}
	}
	img := image.NewNRGBA(image.Rectangle{Max: src.Rect.Size()})
	expand(img.Pix, src.Pix, 1, &palette)
	return img
}
