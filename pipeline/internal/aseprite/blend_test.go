package aseprite

import (
	"bytes"
	"image"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	ase "spritekiln/pipeline/internal/aseprite/asetest"
)

func blended(t *testing.T, mode int, below, above []byte) []byte {
	t.Helper()
	w := len(below) / 4
	return drawn(t, still(w, 1, plain, ase.Layer{Mode: mode}.Chunk(), ase.Cel{}.Image(w, 1, below), ase.Cel{Layer: 1}.Image(w, 1, above)))[0]
}

func TestBlendModesAgreeWithImageMagick(t *testing.T) {
	noise := arttest.Noise(1000, 2)
	for i := 3; i < len(noise.Pix); i += 4 {
		noise.Pix[i] = 255
	}
	strip := func(pix []byte) *image.NRGBA {
		return &image.NRGBA{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix)/4, 1)}
	}
	below, above := strip(noise.Pix[:noise.Stride]), strip(noise.Pix[noise.Stride:])
	files := map[string][]byte{"below.png": arttest.PNG(t, below), "above.png": arttest.PNG(t, above)}
	for mode, name := range map[int]string{
		normal: "Over", multiply: "Multiply", screen: "Screen", overlay: "Overlay", darken: "Darken", lighten: "Lighten",
		colourDodge: "ColorDodge", colourBurn: "ColorBurn", hardLight: "HardLight", softLight: "SoftLight",
		difference: "Difference", exclusion: "Exclusion", addition: "Plus", subtract: "MinusSrc", divide: "DivideSrc",
	} {
		want := arttest.FromPNG(t, arttest.Run(t, files, "out", "convert", "below.png", "above.png", "-compose", name, "-composite", "PNG32:out"))
		if d := arttest.Furthest(strip(blended(t, mode, below.Pix, above.Pix)), want); d > 1 {
			t.Errorf("%s is %d levels off", name, d)
		}
	}
}

func TestBlendsWorkedOutFromTheFormulas(t *testing.T) {
	brown, blue := pixel{150, 100, 50, 255}, pixel{40, 80, 200, 255} // Their lumas are 109.5 and 81.2.
	for name, c := range map[string]struct {
		mode               int
		below, above, want pixel
	}{
		"hue":                       {hue, brown, blue, pixel{83, 108, 183, 255}},
		"saturation":                {saturation, brown, blue, pixel{174, 94, 14, 255}},
		"colour":                    {colour, brown, blue, pixel{68, 108, 228, 255}},
		"luminosity":                {luminosity, brown, blue, pixel{121, 71, 21, 255}},
		"colour clipped at white":   {colour, pixel{201, 200, 200, 255}, inks['r'], pixel{255, 176, 176, 255}},
		"colour clipped at black":   {colour, pixel{31, 30, 30, 255}, inks['r'], pixel{101, 0, 0, 255}},
		"Aseprite's tied channels":  {saturation, pixel{100, 100, 200, 255}, brown, pixel{170, 70, 170, 255}},
		"nothing below":             {multiply, pixel{}, blue, blue},
		"half above":                {multiply, inks['w'], pixel{0, 0, 0, 128}, pixel{127, 127, 127, 255}},
		"half below":                {multiply, pixel{0, 0, 0, 128}, inks['w'], pixel{63, 63, 63, 255}},
		"halves":                    {normal, inks['h'], pixel{0, 0, 255, 128}, pixel{85, 0, 170, 192}},
		"colour under alpha 0 kept": {normal, pixel{}, pixel{1, 2, 3, 0}, pixel{1, 2, 3, 0}},
	} {
		if got := blended(t, c.mode, c.below[:], c.above[:]); !bytes.Equal(got, c.want[:]) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
