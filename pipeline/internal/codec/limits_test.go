package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/problem"
)

// samples returns a small file of each format, by name.
func samples(t testing.TB) map[string][]byte {
	img := arttest.Painting(8, 8)
	files := map[string][]byte{"PNG": EncodePNG(img), "WebP": losslessWebP(t, img), "GIF": gifOf(t, 1)}
	for name, encode := range map[string]func(io.Writer) error{
		"JPEG": func(w io.Writer) error { return jpeg.Encode(w, img, nil) },
		"BMP":  func(w io.Writer) error { return bmp.Encode(w, img) },
		"TIFF": func(w io.Writer) error { return tiff.Encode(w, img, nil) },
	} {
		var out bytes.Buffer
		if err := encode(&out); err != nil {
			t.Fatal(err)
		}
		files[name] = out.Bytes()
	}
	return files
}

// claiming returns the samples with headers that give another size.
func claiming(t testing.TB, w, h int) map[string][]byte {
	files := samples(t)
	le := binary.LittleEndian
	short := le.AppendUint16(le.AppendUint16(nil, uint16(w)), uint16(h))
	copy(files["PNG"][8:], chunk("IHDR", append(be32(w, h), 8, 6, 0, 0, 0)))
	copy(files["JPEG"][bytes.Index(files["JPEG"], []byte("\xff\xc0"))+5:], be32(h<<16|w))
	copy(files["GIF"][6:], short)
	copy(files["BMP"][18:], le.AppendUint32(le.AppendUint32(nil, uint32(w)), uint32(h)))
	files["WebP"] = withRIFF(files["WebP"], image.Pt(w, h), 0, "EXIF", nil)
	tags := files["TIFF"][le.Uint32(files["TIFF"][4:])+2:]
	copy(tags[8:], short[:2])
	copy(tags[20:], short[2:])
	return files
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLimitsAreHeldFromTheHeader(t *testing.T) {
	for cause, size := range map[string]image.Point{
		"60,000 × 60,000 px and the limit is 16,383 px a side":   {60000, 60000},
		"16,384 × 1 px and the limit is 16,383 px a side":        {16384, 1},
		"12,000 × 12,000 px and the limit is 134 million pixels": {12000, 12000},
	} {
		for name, file := range claiming(t, size.X, size.Y) {
			t.Run(name, func(t *testing.T) {
				if _, err := Inspect(file); err == nil {
					t.Error("the header passes")
				}
				if n := allocated(func() { refused(t, file, cause) }); n > 1e6 {
					t.Errorf("refusing it took %d bytes", n)
				}
			})
		}
	}
}

func TestAFileTooSmallForItsClaimCostsNoMemory(t *testing.T) {
	files := claiming(t, 10000, 10000)
	delete(files, "GIF") // A small frame on a large canvas is valid.
	for name, file := range files {
		if n := allocated(func() { refused(t, file, name) }); n > 1e6 {
			t.Errorf("refusing a %s took %d bytes", name, n)
		}
	}
}

func TestTheLimitsThemselvesAreAllowed(t *testing.T) {
	if err := (Header{"png", MaxSide, 8192, 1}).withinLimits(MaxFileBytes); err != nil {
		t.Error(err)
	}
	if err := (Header{"png", 1, 1, 1}).withinLimits(MaxFileBytes + 1); err == nil {
		t.Error("a file over the limit passes")
	}
	img := arttest.Noise(MaxSide, 1)
	within(t, 0, read(t, EncodePNG(img)).Image, img)
	within(t, 0, read(t, losslessWebP(t, img)).Image, img)
}

func TestAHalfSavedFileIsNeverAnotherPicture(t *testing.T) {
	for name, file := range samples(t) {
		want := read(t, file).Image
		refused(t, file[:len(file)*3/4], name+" file is cut short")
		for n := range file {
			if s, err := ReadSource(file[:n:n], false); err == nil && arttest.Furthest(s.Image, want) > 0 {
				t.Errorf("%d of the %d bytes of a %s give another picture", n, len(file), name)
			}
		}
	}
}

func fuzzSeeds(t testing.TB) [][]byte {
	files := samples(t)
	profile := rgbProfile(displayP3, sRGBCurve)
	palette, _ := pngKind{3, 8, false, true}.make(5, 5)
	seeds := [][]byte{
		palette, gifOf(t, 2),
		withChunks(files["PNG"], iCCP(profile), chunk("eXIf", exif(6))),
		withChunks(files["PNG"], chunk("cICP", []byte{12, 13, 0, 1}), chunk("gAMA", be32(1))),
		withSegment(files["JPEG"], jpegExif, append([]byte(exifPrefix), exif(7)...)),
		withSegment(files["JPEG"], jpegProfile, append([]byte("ICC_PROFILE\x00\x01\x01"), profile...)),
		withRIFF(files["WebP"], image.Pt(8, 8), 0x20, "ICCP", rgbProfile(sRGB, linearCurve)),
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		seeds = append(seeds, files[name])
	}
	return append(seeds, animationSeeds(t)...)
}

// checkAnyBytes holds for every input: a picture as its header says, with
// an original that shows the same, or else a problem with a fix, in little memory.
func checkAnyBytes(t *testing.T, data []byte) {
	if startsWith(data, pngMagic) { // Mend the checksums, or few changes get past them.
		data = slices.Clone(data)
		for c := range pngChunks(data) {
			copy(c, chunk(c.name(), c.body())[4:])
		}
	}
	h, headerErr := Inspect(data)
	if h.W*h.H*h.Frames > 1e5 {
		return
	}
	var s Source
	var err error
	if n := allocated(func() { s, err = ReadSource(data, false) }); n > 1e8 {
		t.Fatalf("reading took %d bytes: %q", n, data)
	}
	if p, ok := errors.AsType[problem.Problem](err); ok && p.Text != "" && p.Fix != "" {
		return
	}
	if err != nil || headerErr != nil || s.Image.Rect != image.Rect(0, 0, h.W, h.H) {
		t.Fatalf("header %v, %v; reading gave %v: %q", h, headerErr, err, data)
	}
	for _, frame := range s.Frames {
		if frame.Image.Rect != s.Image.Rect || len(s.Frames) != h.Frames {
			t.Fatalf("header %v; one of %d frames is %v: %q", h, len(s.Frames), frame.Image.Rect, data)
		}
	}
	published, _ := Original(data, s)
	again, err := ReadSource(published, false)
	if err != nil || !again.Plain || arttest.Furthest(again.Image, s.Image) > 0 {
		t.Fatalf("its original is another picture, or gives %v: %q", err, data)
	}
}

func FuzzReadSource(f *testing.F) {
	for _, seed := range fuzzSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(checkAnyBytes)
}

func TestDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range fuzzSeeds(t) {
		for range 300 {
			data := slices.Clone(seed)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = []byte{0, 1, 0x7f, 0xff, byte(random.Uint32())}[random.IntN(5)]
			}
			checkAnyBytes(t, data)
		}
	}
}

// The quick reader must agree with the standard library on any rows at all.
func FuzzPNGRows(f *testing.F) {
	for kind := range uint8(3) {
		rows := arttest.Noise(8, 4).Pix
		for i := range rows {
			rows[i] %= 5 // Any byte may turn out to be a filter's number.
		}
		f.Add(rows, kind, uint8(6))
	}
	f.Fuzz(func(t *testing.T, rows []byte, kind, width uint8) {
		k := pngKind{colourType: []int{2, 3, 6}[kind%3], depth: 8}
		w := int(width) + 1
		h := len(rows) / (1 + w*k.channels())
		tables, _ := k.colours(nil)
		file := slices.Concat([]byte(pngMagic), chunk("IHDR", append(be32(w, h), 8, byte(k.colourType), 0, 0, 0)),
			tables, chunk("IDAT", deflated(rows[:h*(1+w*k.channels())])), chunk("IEND", nil))
		if s, err := ReadSource(file, false); err == nil {
			within(t, 0, s.Image, arttest.FromPNG(t, file))
		}
	})
}
