package codec

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

func pixelRow(colours ...color.NRGBA) *image.NRGBA {
	return arttest.Draw(len(colours), 1, func(x, _ int) color.NRGBA { return colours[x] })
}

// psdOf writes a document of one row. Each plane is that row in one channel.
func psdOf(mode, depth, layers int, resources []byte, planes ...[]byte) []byte {
	short := func(n int) []byte { return be32(n)[2:] }
	return slices.Concat([]byte("8BPS\x00\x01\x00\x00\x00\x00\x00\x00"), short(len(planes)), be32(1, len(planes[0])*8/depth), short(depth), short(mode),
		be32(0, len(resources)), resources, be32(6, 2), short(layers), short(0), slices.Concat(planes...))
}

func psdResource(id int, body []byte) []byte {
	return slices.Concat([]byte("8BIM"), be32(id<<16, len(body)), body, make([]byte, len(body)%2))
}

func TestPhotoshopDocumentsAsImageMagickSavesThem(t *testing.T) {
	img := arttest.Painting(21, 13)
	for _, how := range []string{"PSD", "PSB", "-compress RLE PSD", "-compress RLE PSB", "-depth 16 -compress RLE PSD"} {
		within(t, 0, read(t, saved(t, img, how)).Image, img)
	}
	within(t, 2, read(t, saved(t, img, "-colorspace CMYK PSD")).Image, img)
	within(t, 1, read(t, saved(t, img, "-colorspace Gray PSD")).Image, read(t, saved(t, img, "-colorspace Gray PNG")).Image)
	within(t, 1, read(t, saved(t, img, "-colors 16 -type Palette PSD")).Image, read(t, saved(t, img, "-colors 16 PNG24")).Image)
}

func TestInksAreConvertedColorimetrically(t *testing.T) {
	ramp := make([]byte, 256)
	for i := range ramp {
		ramp[i] = byte(i)
	}
	// Paper is white, and every mix of inks has one grey.
	table := func(lightness byte) []byte {
		return tagged("mft1", []byte{4, 3, 2, 0}, fixed(1, 0, 0, 0, 1, 0, 0, 0, 1), bytes.Repeat(ramp, 4),
			[]byte{255, 128, 128}, bytes.Repeat([]byte{lightness, 128, 128}, 15), bytes.Repeat(ramp, 3))
	}
	profile := profileOf("CMYK", []string{"A2B0", "A2B1"}, table(200), table(0))
	copy(profile[12:], "prtrCMYKLab ")
	full := []byte{0}
	s := read(t, psdOf(psdCMYK, 8, 0, psdResource(psdProfile, profile), full, full, full, full))
	if len(s.Problems) > 0 {
		t.Fatal(s.Problems)
	}
	within(t, 1, s.Image, pixelRow(color.NRGBA{A: 255}))
}

func TestPhotoshopTransparency(t *testing.T) {
	// Dark red at a fifth of its strength, over white.
	matted := [][]byte{{224, 10}, {204, 20}, {204, 30}, {51, 255}}
	want := pixelRow(color.NRGBA{100, 0, 0, 51}, color.NRGBA{10, 20, 30, 255})
	within(t, 0, read(t, psdOf(psdRGB, 8, -1, nil, matted...)).Image, want)
	within(t, 0, read(t, psdOf(psdRGB, 8, -1, nil, []byte{100, 10}, []byte{0, 20}, []byte{0, 30}, matted[3])).Image, want)
	if !read(t, psdOf(psdRGB, 8, 1, nil, matted...)).Image.Opaque() {
		t.Error("a saved selection was taken for transparency")
	}
	cyan := psdOf(psdCMYK, 8, -1, nil, []byte{204}, []byte{255}, []byte{255}, []byte{255}, []byte{51})
	within(t, 0, read(t, cyan).Image, pixelRow(color.NRGBA{0, 255, 255, 51}))
}

func TestPhotoshopDocumentsThatGiveNoPicture(t *testing.T) {
	white := []byte{255, 255, 255, 255}
	refused(t, psdOf(psdRGB, 8, 2, psdResource(psdVersion, []byte{0, 0, 0, 1, 0}), white, white, white), "Maximize compatibility")
	refused(t, psdOf(psdLab, 8, 0, nil, white, white, white), "Lab")
	refused(t, psdOf(psdDuotone, 8, 0, nil, white), "Duotone")
	refused(t, psdOf(psdGrey, 32, 0, nil, white), "32 bits")
	refused(t, psdOf(psdGrey, 8, 0, nil, make([]byte, MaxSide+1)), "Too large")
}

// zipOf compresses names and contents, given in turn.
func zipOf(entries ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for entry := range slices.Chunk(entries, 2) {
		f, _ := w.Create(entry[0])
		_, _ = f.Write([]byte(entry[1]))
	}
	_ = w.Close()
	return out.Bytes()
}

func kritaOf(merged []byte) []byte {
	return zipOf("mimetype", "application/x-krita", mergedName, string(merged))
}

func TestArchivesGiveTheirMergedPicture(t *testing.T) {
	img := arttest.Sprite(20, 12)
	merged := EncodePNG(img)
	for format, file := range map[string][]byte{"kra": kritaOf(merged), "ora": zipOf(mergedName, string(merged), "mimetype", "image/openraster")} {
		s := read(t, file)
		within(t, 0, s.Image, img)
		if s.Format != format || s.Plain {
			t.Errorf("a %s is a %s, and plain is %v", format, s.Format, s.Plain)
		}
	}
	refused(t, zipOf("mimetype", "application/x-krita", "preview.png", string(merged)), "no merged picture")
	refused(t, zipOf(mergedName, string(merged)), "zip archive")
	refused(t, kritaOf(claiming(t, MaxSide+1, 1)["PNG"]), "Too large")
	refused(t, kritaOf(append(merged, make([]byte, 2*maxProfileBytes)...)), "expands past")
}

func TestWorkingFilesCarryAProfile(t *testing.T) {
	img := pixelRow(color.NRGBA{200, 90, 40, 255})
	profile := rgbProfile(displayP3, sRGBCurve)
	want := byLittleCMS(t, EncodePNG(img), profile)
	within(t, 1, read(t, kritaOf(withChunks(EncodePNG(img), iCCP(profile)))).Image, want)
	within(t, 1, read(t, psdOf(psdRGB, 8, 0, psdResource(psdProfile, profile), []byte{200}, []byte{90}, []byte{40})).Image, want)
	files := map[string][]byte{"in.png": EncodePNG(img), "p3.icc": profile}
	within(t, 1, read(t, arttest.Run(t, files, "out.avif", "avifenc", "-l", "--icc", "p3.icc", "in.png", "out.avif")).Image, want)
	within(t, 1, read(t, avifOf(t, img, "-l --cicp 12/13/0")).Image, want)
}

func tgaOf(h tgaHeader, body ...byte) []byte {
	header, _ := binary.Append(nil, binary.LittleEndian, h)
	return append(header, body...)
}

func TestTGAsAsImageMagickSavesThem(t *testing.T) {
	for _, how := range []string{"", "-compress RLE", "-alpha off", "-alpha off -colorspace Gray", "-alpha off -colors 16 -type Palette -compress RLE"} {
		file := saved(t, arttest.Sprite(19, 11), how+" TGA")
		within(t, 0, read(t, file).Image, arttest.Decode(t, "tga", file))
	}
}

func TestTGAOrigins(t *testing.T) {
	for descriptor, want := range map[uint8][]byte{0x00: {3, 4, 1, 2}, 0x10: {4, 3, 2, 1}, 0x20: {1, 2, 3, 4}, 0x30: {2, 1, 4, 3}} {
		p := read(t, tgaOf(tgaHeader{Kind: tgaGrey, W: 2, H: 2, Depth: 8, Descriptor: descriptor}, 1, 2, 3, 4)).Image.Pix
		if got := []byte{p[0], p[4], p[8], p[12]}; !bytes.Equal(got, want) {
			t.Errorf("descriptor %#x gives %v, want %v", descriptor, got, want)
		}
	}
}

func TestTGAAlpha(t *testing.T) {
	of := func(depth, alphaBits uint8, body ...byte) []byte {
		return tgaOf(tgaHeader{Kind: tgaColour, W: 2, H: 1, Depth: depth, Descriptor: alphaBits}, body...)
	}
	stating := func(kind byte, file []byte) []byte {
		return slices.Concat(file, make([]byte, 494), []byte{kind, byte(len(file)), 0, 0, 0, 0, 0, 0, 0}, []byte("TRUEVISION-XFILE.\x00"))
	}
	soft := of(32, 0, 0, 0, 20, 51, 0, 9, 0, 255)
	for name, c := range map[string]struct{ file, want []byte }{
		"undeclared":    {soft, []byte{20, 0, 0, 51, 0, 9, 0, 255}},
		"premultiplied": {stating(tgaAlphaPremultiplied, soft), []byte{100, 0, 0, 51, 0, 9, 0, 255}},
		"other data":    {stating(tgaAlphaOtherData, soft), []byte{20, 0, 0, 255, 0, 9, 0, 255}},
		"all zero":      {of(32, 8, 0, 0, 20, 0, 0, 9, 0, 0), []byte{20, 0, 0, 255, 0, 9, 0, 255}},
		"blank frame":   {of(32, 8, make([]byte, 8)...), make([]byte, 8)},
		"one bit":       {of(16, 1, 0x00, 0xfc, 0x1f, 0x00), []byte{255, 0, 0, 255, 0, 0, 255, 0}},
		"spare bit":     {of(16, 0, 0x00, 0xfc, 0x1f, 0x00), []byte{255, 0, 0, 255, 0, 0, 255, 255}},
	} {
		if got := read(t, c.file).Image.Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func avifOf(t testing.TB, img *image.NRGBA, options string) []byte {
	t.Helper()
	return arttest.Run(t, map[string][]byte{"in.png": arttest.PNG(t, img)}, "out.avif", "avifenc", strings.Fields(options+" -s 10 in.png out.avif")...)
}

func TestAVIFSources(t *testing.T) {
	img := arttest.Draw(24, 16, func(x, y int) color.NRGBA { return color.NRGBA{uint8(10 * x), uint8(15 * y), 90, uint8(100 + 6*x)} })
	within(t, 0, read(t, avifOf(t, img, "-l")).Image, img)
	for _, options := range []string{"-d 10", "-d 12", "--premultiply", "-d 10 --premultiply"} {
		within(t, 4, read(t, avifOf(t, img, "--min 0 --max 0 "+options)).Image, img)
	}
	for turn, degrees := range map[string]string{"0": "0", "1": "-90", "2": "180", "3": "90"} {
		for mirror, flip := range map[string]string{"": "", "--imir 0": "-flip", "--imir 1": "-flop"} {
			want := arttest.FromPNG(t, saved(t, img, "-rotate "+degrees+" "+flip+" PNG32"))
			within(t, 0, read(t, avifOf(t, img, "-l --irot "+turn+" "+mirror)).Image, want)
		}
	}
	refused(t, avifOf(t, img, "-d 10 --cicp 9/16/9"), "HDR")
	refused(t, avifOf(t, img, "in.png"), "image sequence")
	refused(t, avifOf(t, img, "--crop 0,0,8,8"), "crop")
	damaged := avifOf(t, img, "-l")
	clear(box(damaged, "mdat"))
	refused(t, damaged, "damaged")
}

func stillSamples(t testing.TB) [][]byte {
	img := arttest.Sprite(9, 7)
	return [][]byte{
		saved(t, img, "-compress RLE PSD"), saved(t, img, "-depth 16 PSB"), psdOf(psdBitmap, 1, 0, nil, []byte{0xa5}),
		saved(t, img, "-compress RLE TGA"), saved(t, img, "-alpha off -colors 4 -type Palette TGA"),
		kritaOf(EncodePNG(img)), avifOf(t, img, "--irot 1"),
	}
}

func TestAHalfSavedWorkingFileIsRefused(t *testing.T) {
	for _, file := range stillSamples(t) {
		for length := range file {
			refused(t, file[:length], "Cannot be read")
		}
	}
}

// FuzzStills calls the decoders directly, since ReadSource would hide a panic.
func FuzzStills(f *testing.F) {
	for _, file := range stillSamples(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := open(data)
		if err != nil || file.cutShort || file.W*file.H > 1<<16 || !slices.Contains([]string{"psd", "tga", "kra", "ora"}, file.Format) {
			return
		}
		img, err := file.decode(data)
		if err == nil && straight(img).Rect.Max != image.Pt(file.W, file.H) {
			t.Errorf("a header of %v gave %v", file.Header, img.Bounds())
		}
	})
}
