package codec

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

// Red, green and blue as XYZ under D50, which is how a profile gives them.
var (
	displayP3 = [3][3]float64{{0.5151, 0.2412, -0.0011}, {0.2920, 0.6922, 0.0419}, {0.1571, 0.0666, 0.7841}}
	sRGB      = [3][3]float64{{0.4361, 0.2225, 0.0139}, {0.3851, 0.7169, 0.0971}, {0.1431, 0.0606, 0.7141}}
)

func fixed(numbers ...float64) (out []byte) {
	for _, n := range numbers {
		out = append(out, be32(int(math.Round(n*65536)))...)
	}
	return out
}

func tagged(kind string, body ...[]byte) []byte {
	return slices.Concat([]byte(kind), be32(0), slices.Concat(body...))
}

var (
	sRGBCurve   = tagged("para", be32(3<<16), fixed(2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045))
	linearCurve = tagged("curv", be32(1, 256<<16))
)

func profileOf(space string, names []string, bodies ...[]byte) []byte {
	white := fixed(0.9642, 1, 0.8249)
	names = append(names, "wtpt")
	bodies = append(bodies, tagged("XYZ ", white))
	var table, tags []byte
	start := 132 + 12*len(names)
	for i, name := range names {
		table = slices.Concat(table, []byte(name), be32(start+len(tags), len(bodies[i])))
		tags = append(tags, bodies[i]...)
	}
	header := make([]byte, 128)
	copy(header, slices.Concat(be32(start+len(tags), 0, 4<<24), []byte("mntr"+space+"XYZ ")))
	copy(header[36:], "acsp")
	copy(header[68:], white)
	return slices.Concat(header, be32(len(names)), table, tags)
}

func rgbProfile(primaries [3][3]float64, curve []byte) []byte {
	xyz := func(i int) []byte { return tagged("XYZ ", fixed(primaries[i][:]...)) }
	return profileOf("RGB ", []string{"rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC"}, xyz(0), xyz(1), xyz(2), curve, curve, curve)
}

func iCCP(profile []byte) []byte {
	return chunk("iCCP", append([]byte("profile\x00\x00"), deflated(profile)...))
}

// byLittleCMS converts a picture to sRGB through ImageMagick.
func byLittleCMS(t *testing.T, file, profile []byte) *image.NRGBA {
	t.Helper()
	files := map[string][]byte{"in": file, "from.icc": profile, "to.icc": rgbProfile(sRGB, sRGBCurve)}
	return arttest.FromPNG(t, arttest.Run(t, files, "out", "convert", "in", "-profile", "from.icc", "-profile", "to.icc", "-strip", "PNG32:out"))
}

func TestProfilesAreConvertedAsLittleCMSDoes(t *testing.T) {
	for name, c := range map[string]struct {
		img     image.Image
		profile []byte
	}{
		"Display P3":  {arttest.Noise(40, 40), rgbProfile(displayP3, sRGBCurve)},
		"linear sRGB": {arttest.Noise(40, 40), rgbProfile(sRGB, linearCurve)},
		"linear grey": {&image.Gray{Pix: arttest.Noise(10, 40).Pix, Stride: 40, Rect: image.Rect(0, 0, 40, 40)}, profileOf("GRAY", []string{"kTRC"}, linearCurve)},
	} {
		t.Run(name, func(t *testing.T) {
			file := arttest.PNG(t, c.img)
			s := read(t, withChunks(file, iCCP(c.profile)))
			within(t, 2, s.Image, byLittleCMS(t, file, c.profile))
			if moved := arttest.Furthest(s.Image, read(t, file).Image); moved < 20 || s.Plain || s.Problems != nil {
				t.Errorf("colours moved by %d, plain %v, problems %v", moved, s.Plain, s.Problems)
			}
		})
	}
}

func TestEveryFormatCarriesAProfile(t *testing.T) {
	img := arttest.Painting(24, 24)
	profile := rgbProfile(displayP3, sRGBCurve)
	p3 := func(plain []byte) *image.NRGBA {
		return read(t, withChunks(EncodePNG(read(t, plain).Image), iCCP(profile))).Image
	}
	want := p3(EncodePNG(img))
	within(t, 0, read(t, withRIFF(losslessWebP(t, img), img.Rect.Max, 0x20, "ICCP", profile)).Image, want)
	within(t, 1, read(t, withChunks(EncodePNG(img), chunk("cICP", []byte{12, 13, 0, 1}))).Image, want)
	for _, format := range []string{"TIFF", "BMP"} {
		files := map[string][]byte{"in.png": EncodePNG(img), "p3.icc": profile}
		within(t, 0, read(t, arttest.Run(t, files, "out", "convert", "in.png", "-profile", "p3.icc", format+":out")).Image, want)
	}
	// A JPEG's profile comes in numbered parts, here the second first.
	jpeg := saved(t, img, "JPEG")
	file := withSegment(jpeg, jpegProfile, append([]byte("ICC_PROFILE\x00\x01\x02"), profile[:200]...))
	file = withSegment(file, jpegProfile, append([]byte("ICC_PROFILE\x00\x02\x02"), profile[200:]...))
	within(t, 0, read(t, file).Image, p3(jpeg))
}

func TestAnSRGBProfileChangesNothing(t *testing.T) {
	img := arttest.Noise(20, 20)
	for _, tag := range [][]byte{iCCP(rgbProfile(sRGB, sRGBCurve)), chunk("cICP", []byte{1, 13, 0, 1})} {
		s := read(t, withChunks(EncodePNG(img), tag))
		within(t, 0, s.Image, img)
		if !s.Plain || s.Problems != nil {
			t.Errorf("plain %v, problems %v", s.Plain, s.Problems)
		}
	}
}

func TestDataImagesIgnoreTheirProfile(t *testing.T) {
	img := arttest.Noise(20, 20)
	s, err := ReadSource(withChunks(EncodePNG(img), iCCP(rgbProfile(displayP3, sRGBCurve))), true)
	if err != nil {
		t.Fatal(err)
	}
	within(t, 0, s.Image, img)
	if s.Plain {
		t.Error("the file would be published with a profile for browsers to apply")
	}
}

func TestAProfileThatCannotBeUsedIsReported(t *testing.T) {
	img := arttest.Draw(3, 3, func(x, y int) color.NRGBA { return color.NRGBA{200, uint8(x), uint8(y), 255} })
	profile := rgbProfile(displayP3, sRGBCurve)
	for name, tag := range map[string][]byte{
		"cut short":    iCCP(profile[:200]),
		"not deflated": chunk("iCCP", append([]byte("profile\x00\x00"), profile...)),
		"for greys":    iCCP(profileOf("GRAY", []string{"kTRC"}, linearCurve)),
		"HDR":          chunk("cICP", []byte{9, 16, 0, 1}),
		"unknown":      chunk("cICP", []byte{99, 99, 0, 1}),
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, withChunks(EncodePNG(img), tag))
			within(t, 0, s.Image, img)
			warned(t, s, "colour profile cannot be used")
			if s.Plain {
				t.Error("the file would be published with its profile")
			}
		})
	}
}

// BenchmarkProfile is the case for remembering profiles and converted colours.
func BenchmarkProfile(b *testing.B) {
	tag := iCCP(rgbProfile(displayP3, sRGBCurve))
	for name, file := range map[string][]byte{
		"small sprite":         withChunks(EncodePNG(arttest.PixelArt(32, 32)), tag),
		"sheet":                withChunks(EncodePNG(arttest.PixelArt(512, 512)), tag),
		"small sprite in sRGB": withChunks(EncodePNG(arttest.PixelArt(32, 32)), iCCP(rgbProfile(sRGB, sRGBCurve))),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = ReadSource(file, false)
			}
		})
	}
}
