package codec

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

const secret = "secret-sequel"

func original(t *testing.T, file []byte, wantFormat string) []byte {
	t.Helper()
	before := slices.Clone(file)
	published, format := Original(file, read(t, file))
	if format != wantFormat || !bytes.Equal(file, before) {
		t.Errorf("the format is %q, or the artist's bytes were changed", format)
	}
	if bytes.Contains(published, []byte(secret)) {
		t.Errorf("metadata is published: %q", published)
	}
	return published
}

func withPNGMetadata(file []byte) []byte {
	var chunks []byte
	for name := range strings.FieldsSeq("tEXt zTXt iTXt tIME pHYs sPLT caBX iDOT prVW mkBF") {
		chunks = append(chunks, chunk(name, []byte(secret+"\x00"))...)
	}
	chunks = append(chunks, chunk("eXIf", append(exif(1), secret...))...)
	file = slices.Insert(slices.Clone(file), len(file)-12, chunks...)
	return append(withChunks(file, chunks), secret...)
}

func TestEveryKindOfPNGLosesOnlyItsMetadata(t *testing.T) {
	for _, kind := range pngKinds() {
		t.Run(fmt.Sprintf("%+v", kind), func(t *testing.T) {
			clean, want := kind.make(9, 7)
			published := original(t, withPNGMetadata(clean), "png")
			within(t, 0, arttest.Decode(t, "png", published), want)
			if kind.depth <= 8 && !(bytes.Equal(published, clean) && bytes.Equal(original(t, clean, "png"), clean)) {
				t.Error("the original is not the clean file")
			}
		})
	}
}

func TestWhichColourChunksArePublished(t *testing.T) {
	clean := EncodePNG(arttest.Painting(40, 40))
	named := chunk("sRGB", []byte{0})
	gamma := chunk("gAMA", be32(45455))
	primaries := chunk("cHRM", be32(31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000))
	linear := chunk("gAMA", be32(100000))
	profile := chunk("iCCP", append([]byte(secret+"\x00\x00"), deflated(rgbProfile(sRGB, sRGBCurve))...))
	for name, c := range map[string]struct{ has, keeps [][]byte }{
		"sRGB's own":                  {[][]byte{named, gamma, primaries}, [][]byte{named, gamma, primaries}},
		"gamma that sRGB overrides":   {[][]byte{named, linear}, [][]byte{named}},
		"an sRGB profile":             {[][]byte{profile}, nil},
		"what a profile overrides":    {[][]byte{profile, linear, primaries}, nil},
		"what code points override":   {[][]byte{chunk("cICP", []byte{1, 13, 0, 1}), gamma}, nil},
		"a suggested palette":         {[][]byte{chunk("PLTE", []byte(secret+"!!"))}, nil},
		"text under a kept name":      {[][]byte{chunk("sRGB", []byte(secret))}, nil},
		"a chunk with a bad checksum": {[][]byte{append(named[:9:9], 0, 0, 0, 0)}, nil},
	} {
		if !bytes.Equal(original(t, withChunks(clean, c.has...), "png"), withChunks(clean, c.keeps...)) {
			t.Errorf("%s: other chunks are published", name)
		}
	}
}

// withJPEGMetadata puts metadata at the start, before the last scan, after it and past the end.
func withJPEGMetadata(file []byte) []byte {
	const comment = 0xfe
	// A thumbnail is a JPEG itself, so it holds markers of its own.
	thumbnail := "\xff\xd8\xff\xda\x00\x02" + secret + "\xff\xd9"
	segments := []byte{0xff, jpegStartOfImage}
	for marker := byte(0xe0); marker <= 0xef; marker++ {
		segments = withSegment(segments, marker, []byte(thumbnail))
	}
	segments = withSegment(segments, comment, []byte(secret))[2:]
	lastScan := bytes.LastIndex(file, []byte{0xff, jpegStartOfScan})
	end := len(file) - 2
	file = slices.Concat(file[:2], segments, file[2:lastScan], segments, file[lastScan:end], segments, file[end:], []byte(thumbnail))
	file = withSegment(file, jpegExif, slices.Concat([]byte(exifPrefix), exif(1), []byte(thumbnail)))
	return file
}

// asAdobe swaps a file's JFIF segment for Adobe's. Transform 0 is RGB and 1 is YCbCr.
func asAdobe(file []byte, transform byte, extra string) []byte {
	const jfifEnd = 20
	body := slices.Concat([]byte("Adobe\x00\x64\x00\x00\x00\x00"), []byte{transform}, []byte(extra))
	return withSegment(slices.Concat(file[:2], file[jfifEnd:]), jpegAdobe, body)
}

// withRestarts returns a file of two grey blocks with a restart marker between them.
func withRestarts() []byte {
	// Each Huffman table has one code of one bit: no change in level, and the block's end.
	table := append([]byte{1}, make([]byte, 16)...)
	file := []byte("\xff\xd8\x3f\xff\xd0\x3f\xff\xd9")
	file = withSegment(file, jpegStartOfScan, []byte{1, 1, 0, 0, 63, 0})
	file = withSegment(file, jpegRestartInterval, []byte{0, 1})
	file = withSegment(file, jpegHuffmanTables, slices.Concat([]byte{0}, table, []byte{0x10}, table))
	file = withSegment(file, jpegBaseline, []byte{8, 0, 8, 0, 16, 1, 1, 0x11, 0})
	return withSegment(file, jpegQuantisers, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...))
}

func TestEveryKindOfJPEGLosesOnlyItsMetadata(t *testing.T) {
	img := arttest.Noise(37, 21)
	full := saved(t, img, "-sampling-factor 1x1 JPEG")
	for name, clean := range map[string][]byte{
		"baseline":    saved(t, img, "-sampling-factor 2x2 JPEG"),
		"progressive": saved(t, img, "-interlace Plane JPEG"),
		"grey":        saved(t, img, "-type Grayscale JPEG"),
		"Adobe RGB":   asAdobe(full, 0, ""),
		"Adobe YCbCr": asAdobe(full, 1, ""),
		"restarts":    withRestarts(),
	} {
		t.Run(name, func(t *testing.T) {
			file := withJPEGMetadata(clean)
			published := original(t, file, "jpg")
			within(t, 0, arttest.Decode(t, "jpg", published), arttest.Decode(t, "jpg", file))
			if !bytes.Equal(published, clean) || !bytes.Equal(original(t, clean, "jpg"), clean) {
				t.Error("the original is not the clean file")
			}
		})
	}
}

func TestJPEGHeadersAndProfilesCarryNothing(t *testing.T) {
	clean := saved(t, arttest.Painting(16, 16), "-sampling-factor 1x1 JPEG")
	fiveByOne := slices.Concat(clean[6:18], []byte("\x05\x01"+secret+"!!"))
	profile := slices.Concat([]byte("ICC_PROFILE\x00\x01\x01"), rgbProfile(sRGB, sRGBCurve), []byte(secret))
	for name, c := range map[string]struct{ file, want []byte }{
		"a JFIF thumbnail":     {withSegment(slices.Concat(clean[:2], clean[20:]), jpegJFIF, fiveByOne), clean},
		"a long Adobe segment": {asAdobe(clean, 0, secret), asAdobe(clean, 0, "")},
		"an sRGB profile":      {withSegment(clean, jpegProfile, profile), clean},
		"stray bytes":          {slices.Concat(clean[:20], []byte(secret), clean[20:]), clean},
	} {
		if !bytes.Equal(original(t, c.file, "jpg"), c.want) {
			t.Errorf("%s: the original is not the clean file", name)
		}
	}
}

func TestAFileThatIsNotPlainBecomesANewPNG(t *testing.T) {
	img := arttest.Painting(24, 10)
	for name, file := range map[string][]byte{
		"turned":     withSegment(saved(t, img, "JPEG"), jpegExif, slices.Concat([]byte(exifPrefix), exif(6), []byte(secret))),
		"Display P3": withPNGMetadata(withChunks(EncodePNG(img), iCCP(rgbProfile(displayP3, sRGBCurve)))),
		"CMYK":       saved(t, img, "-set comment "+secret+" -colorspace CMYK JPEG"),
		"TIFF":       saved(t, img, "-set comment "+secret+" TIFF"),
		"WebP":       withRIFF(losslessWebP(t, img), image.Pt(24, 10), 0x04, "XMP ", []byte(secret)),
	} {
		t.Run(name, func(t *testing.T) {
			within(t, 0, arttest.Decode(t, "png", original(t, file, "png")), read(t, file).Image)
		})
	}
}
