package codec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/problem"
)

func read(t testing.TB, data []byte) Source {
	t.Helper()
	s, err := ReadSource(data, false)
	if err != nil {
		t.Fatal(err)
	}
	if h, err := Inspect(data); err != nil || h != (Header{s.Format, s.Image.Rect.Dx(), s.Image.Rect.Dy(), len(s.Frames)}) {
		t.Fatalf("the header says %v, %v of a %s of %v", h, err, s.Format, s.Image.Rect)
	}
	return s
}

func within(t testing.TB, levels int, got, want *image.NRGBA) {
	t.Helper()
	if d := arttest.Furthest(got, want); d > levels {
		t.Errorf("a picture of %v is %d levels from the one of %v that it should be within %d of", got.Rect.Max, d, want.Rect.Max, levels)
	}
}

func refused(t testing.TB, data []byte, cause string) {
	t.Helper()
	_, err := ReadSource(data, false)
	if p, ok := errors.AsType[problem.Problem](err); !ok || p.Severity != problem.Error || p.Fix == "" || !strings.Contains(p.Text, cause) {
		t.Errorf("got %v, want an error with a fix that says %q", err, cause)
	}
}

func warned(t testing.TB, s Source, cause string) {
	t.Helper()
	if p := s.Problems; len(p) != 1 || p[0].Severity != problem.Warning || p[0].Fix == "" || !strings.Contains(p[0].Text, cause) {
		t.Errorf("got %#v, want one warning with a fix that says %q", p, cause)
	}
}

// saved returns img as ImageMagick saves it. The last word is the format.
func saved(t testing.TB, img image.Image, how string) []byte {
	t.Helper()
	return arttest.Run(t, map[string][]byte{"in.png": arttest.PNG(t, img)}, "out", "convert", strings.Fields("in.png "+how+":out")...)
}

func be32(numbers ...int) (out []byte) {
	for _, n := range numbers {
		out = binary.BigEndian.AppendUint32(out, uint32(n))
	}
	return out
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, zlib.HuffmanOnly)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func chunk(name string, body []byte) []byte {
	named := append([]byte(name), body...)
	return slices.Concat(be32(len(body)), named, be32(int(crc32.ChecksumIEEE(named))))
}

// withChunks puts chunks straight after a PNG's header.
func withChunks(file []byte, chunks ...[]byte) []byte {
	const headerEnd = 33
	return slices.Concat(file[:headerEnd], slices.Concat(chunks...), file[headerEnd:])
}

// withSegment puts a segment at the start of a JPEG.
func withSegment(file []byte, marker byte, body []byte) []byte {
	return slices.Concat(file[:2], []byte{0xff, marker}, be32(len(body) + 2)[2:], body, file[2:])
}

// withRIFF puts a chunk in a simple WebP of the given size, which makes it an extended one.
func withRIFF(file []byte, size image.Point, flags byte, name string, body []byte) []byte {
	riff := func(name string, body []byte) []byte {
		return slices.Concat(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body))), body, make([]byte, len(body)%2))
	}
	side := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n-1))[:3] }
	extended := riff("VP8X", slices.Concat([]byte{flags, 0, 0, 0}, side(size.X), side(size.Y)))
	return riff("RIFF", slices.Concat([]byte("WEBP"), extended, riff(name, body), file[12:]))
}

func losslessWebP(t testing.TB, img *image.NRGBA) []byte {
	t.Helper()
	data, err := EncodeWebP(img, WebPOptions{Lossless: true})
	if err != nil {
		t.Fatal(err)
	}
	return data
}
