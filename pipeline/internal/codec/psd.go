package codec

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
)

var psdReader = reader{
	format: "psd",
	name:   "Photoshop",
	magic:  []string{"8BPS"},
	config: psdConfig,
	survey: surveyPSD,
	decode: decodePSD,
}

// Photoshop's colour modes.
const (
	psdBitmap       = 0
	psdGrey         = 1
	psdIndexed      = 2
	psdRGB          = 3
	psdCMYK         = 4
	psdMultichannel = 7
	psdDuotone      = 8
	psdLab          = 9
)

// The image resources that are read here.
const (
	psdProfile    = 1039
	psdClearIndex = 1047
	psdVersion    = 1057
)

// psdDocument is as much of a PSD or PSB as its merged picture needs.
type psdDocument struct {
	// version is 1 for a PSD and 2 for a PSB, whose lengths are twice as wide.
	version, channels, w, h, depth, mode int

	palette   []byte
	resources map[int][]byte
	layered   bool
	// transparent means that the channel after the colours is transparency.
	// Otherwise it is a saved selection, which is no part of the picture.
	transparent bool
	compression int
	merged      []byte
	cutShort    bool
}

func parsePSD(data []byte) psdDocument {
	f := fields{rest: data}
	var d psdDocument
	f.bytes(4)
	d.version = f.number(2)
	f.bytes(6)
	d.channels = f.number(2)
	d.h = f.number(4)
	d.w = f.number(4)
	d.depth = f.number(2)
	d.mode = f.number(2)
	d.palette = f.section(4)
	d.resources = psdResources(f.section(4))
	d.surveyLayers(f.section(4 * d.version))
	d.compression = f.number(2)
	d.merged = f.rest
	d.cutShort = f.short
	return d
}

func psdResources(section []byte) map[int][]byte {
	resources := map[int][]byte{}
	for f := (fields{rest: section}); len(f.rest) > 0; {
		f.bytes(4)
		id := f.number(2)
		name := f.section(1)
		f.bytes(1 - len(name)%2)
		resources[id] = f.section(4)
		f.bytes(len(resources[id]) % 2)
	}
	return resources
}

func (d *psdDocument) surveyLayers(section []byte) {
	f := fields{rest: section}
	layers := f.section(4 * d.version)
	f.section(4) // the global mask
	// A deep document keeps its layers in a tagged block instead.
	for len(f.rest) > 0 {
		f.bytes(4)
		key := string(f.bytes(4))
		width := 4
		switch key {
		case "LMsk", "Lr16", "Lr32", "Layr", "Mt16", "Mt32", "Mtrn", "Alph", "FMsk", "lnk2", "FEid", "FXid", "PxSD":
			width *= d.version
		}
		block := f.section(width)
		f.bytes(-len(block) & 3)
		switch key {
		case "Layr", "Lr16", "Lr32":
			layers = block
		case "Mtrn", "Mt16", "Mt32":
			d.transparent = true
		}
	}
	f = fields{rest: layers}
	count := int16(f.number(2))
	d.layered = count != 0
	d.transparent = (d.transparent || count < 0) && d.channels > d.colours()
}

// colours counts the colour channels.
func (d *psdDocument) colours() int {
	return cmp.Or(map[int]int{psdRGB: 3, psdCMYK: 4}[d.mode], 1)
}

// refusal says why the document gives no picture, or is nil.
func (d *psdDocument) refusal() error {
	const toRGB = "Change its mode to RGB Color with 8 or 16 bits a channel, and save it again."
	mode := map[int]string{psdMultichannel: "Multichannel", psdDuotone: "Duotone", psdLab: "Lab"}[d.mode]
	version := d.resources[psdVersion]
	switch {
	case d.layered && len(version) > 4 && version[4] == 0:
		return refusal(`Cannot be read: the Photoshop document was saved without "Maximize compatibility", so it holds no merged picture.`,
			`In Photoshop's File Handling preferences, set "Maximize PSD and PSB File Compatibility" to Always, and save it again.`)
	case mode != "":
		return refusal("Cannot be read: Photoshop's "+mode+" mode is not supported.", toRGB)
	case d.depth == 32:
		return refusal("Cannot be read: the Photoshop document has 32 bits a channel, for high dynamic range.", toRGB)
	case d.compression > 1:
		return refusal("Cannot be read: the Photoshop document's merged picture is ZIP-compressed, which is not supported.",
			"Save it again from Photoshop, or export it as a PNG.")
	}
	return nil
}

// check reports a header that no document has.
func (d *psdDocument) check() error {
	depthFits := map[int]bool{
		psdBitmap:  d.depth == 1,
		psdIndexed: d.depth == 8 && len(d.palette) >= 3*256,
		psdGrey:    d.depth == 8 || d.depth == 16,
		psdRGB:     d.depth == 8 || d.depth == 16,
		psdCMYK:    d.depth == 8 || d.depth == 16,
	}
	switch {
	case d.version != 1 && d.version != 2:
		return fmt.Errorf("unsupported: version %d", d.version)
	case !depthFits[d.mode] || d.channels < d.colours():
		return errors.New("its colour mode does not fit its channels")
	}
	return nil
}

func psdConfig(r io.Reader) (image.Config, error) {
	header := make([]byte, 26)
	_, err := io.ReadFull(r, header)
	d := parsePSD(header)
	return image.Config{Width: d.w, Height: d.h}, err
}

func surveyPSD(data []byte) traits {
	const runLengthRatio = 64
	d := parsePSD(data)
	raw := float64(d.w) * float64(d.h) * float64(d.depth*d.colours()) / 8
	return traits{
		refused:  d.refusal(),
		cutShort: d.cutShort || raw > runLengthRatio*float64(len(d.merged)),
		deep:     d.depth > 8,
		colours:  colourSpace{profile: d.resources[psdProfile]},
	}
}
