package projecttest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"slices"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

// PNGWithText returns a PNG that holds some text as a comment and as XMP.
func PNGWithText(t testing.TB, img image.Image, text string) string {
	t.Helper()
	const headerEnd = 33
	plain := arttest.PNG(t, img)
	file := slices.Clone(plain[:headerEnd])
	for _, chunk := range []string{"tEXtComment\x00" + text, "iTXtXML:com.adobe.xmp\x00\x00\x00\x00\x00" + text} {
		file = binary.BigEndian.AppendUint32(file, uint32(len(chunk)-len("tEXt")))
		file = append(file, chunk...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE([]byte(chunk)))
	}
	return string(append(file, plain[headerEnd:]...))
}

// JPEGWithText returns a JPEG that holds some text, if there is any, as a comment and
// in its EXIF.
func JPEGWithText(t testing.TB, img image.Image, text string) string {
	t.Helper()
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, img, nil); err != nil {
		t.Fatal(err)
	}
	if text == "" {
		return plain.String()
	}
	const emptyEXIF = "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x00\x00\x00\x00\x00"
	segment := func(marker byte, content string) string {
		return string(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(content)))) + content
	}
	return string(plain.Next(2)) + segment(0xe1, emptyEXIF+text) + segment(0xfe, text) + plain.String()
}
