package codec

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

// pngKind is one of the forms that the PNG standard allows.
type pngKind struct {
	colourType, depth int
	interlaced, keyed bool
}

func pngKinds() (kinds []pngKind) {
	for colourType, depths := range [][]int{0: {1, 2, 4, 8, 16}, 2: {8, 16}, 3: {1, 2, 4, 8}, 4: {8, 16}, 6: {8, 16}} {
		for _, depth := range depths {
			for _, interlaced := range []bool{false, true} {
				kinds = append(kinds, pngKind{colourType, depth, interlaced, false})
				if colourType < 4 {
					kinds = append(kinds, pngKind{colourType, depth, interlaced, true})
				}
			}
		}
	}
	return kinds
}

func (k pngKind) channels() int { return []int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[k.colourType] }

// make writes a file straight from the standard, with random samples and row
// filters and its pixels split over two chunks, and returns what it shows.
func (k pngKind) make(w, h int) (file []byte, want *image.NRGBA) {
	random := rand.New(rand.NewPCG(uint64(w), uint64(h)))
	samples := make([][]int, w*h)
	for i := range samples {
		for range k.channels() {
			samples[i] = append(samples[i], random.IntN(1<<k.depth))
		}
		if i > 0 && random.IntN(3) == 0 {
			samples[i] = samples[random.IntN(2)*(i-1)]
		}
	}
	header := append(be32(w, h), byte(k.depth), byte(k.colourType), 0, 0, 0)
	passes := [][4]int{{0, 0, 1, 1}}
	if k.interlaced {
		header[12] = 1
		passes = [][4]int{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	var rows []byte
	for _, p := range passes {
		var above []byte
		for y := p[1]; y < h && p[0] < w; y += p[3] {
			var values []int
			for x := p[0]; x < w; x += p[2] {
				values = append(values, samples[y*w+x]...)
			}
			line := packBits(values, k.depth)
			rows = append(rows, slowFilter(random.IntN(5), line, above, max(1, k.channels()*k.depth/8))...)
			above = line
		}
	}
	tables, colour := k.colours(samples[0])
	pixels := deflated(rows)
	return slices.Concat([]byte(pngMagic), chunk("IHDR", header), tables, chunk("IDAT", pixels[:3]), chunk("IDAT", pixels[3:]), chunk("IEND", nil)),
		arttest.Draw(w, h, func(x, y int) color.NRGBA { return colour(samples[y*w+x]) })
}

// colours returns the palette and transparency chunks, and what samples mean under them.
func (k pngKind) colours(key []int) (chunks []byte, colour func([]int) color.NRGBA) {
	if k.colourType == 3 {
		palette := arttest.Noise(1<<k.depth, 1)
		var colours, alphas []byte
		for i := range palette.Rect.Dx() {
			colours = append(colours, palette.Pix[4*i:4*i+3]...)
			if k.keyed && i < palette.Rect.Dx()/2 {
				alphas = append(alphas, palette.Pix[4*i+3])
			} else {
				palette.Pix[4*i+3] = 255
			}
		}
		chunks = chunk("PLTE", colours)
		if k.keyed {
			chunks = append(chunks, chunk("tRNS", alphas)...)
		}
		return chunks, func(s []int) color.NRGBA { return palette.NRGBAAt(s[0], 0) }
	}
	if k.keyed {
		chunks = chunk("tRNS", packBits(key, 16))
	}
	level := func(v int) uint8 { return uint8(math.Round(float64(v) * 255 / float64(int(1)<<k.depth-1))) }
	return chunks, func(s []int) color.NRGBA {
		c := color.NRGBA{level(s[0]), level(s[0]), level(s[0]), 255}
		if len(s) >= 3 {
			c.G, c.B = level(s[1]), level(s[2])
		}
		if len(s)%2 == 0 {
			c.A = level(s[len(s)-1])
		} else if k.keyed && slices.Equal(s, key) {
			c.A = 0
		}
		return c
	}
}

func packBits(values []int, depth int) []byte {
	out := make([]byte, (len(values)*depth+7)/8)
	for i := range len(values) * depth {
		out[i/8] |= byte(values[i/depth]>>(depth-1-i%depth)&1) << (7 - i%8)
	}
	return out
}

func slowFilter(filter int, line, above []byte, step int) []byte {
	at := func(row []byte, i int) int {
		if i < 0 || row == nil {
			return 0
		}
		return int(row[i])
	}
	out := []byte{byte(filter)}
	for i, v := range line {
		a, b, c := at(line, i-step), at(above, i), at(above, i-step)
		out = append(out, v-byte([]int{0, a, b, (a + b) / 2, slowPaeth(a, b, c)}[filter]))
	}
	return out
}

func slowPaeth(a, b, c int) int {
	distance := func(v int) int { return max(a+b-c-v, v-a-b+c) }
	switch {
	case distance(a) <= distance(b) && distance(a) <= distance(c):
		return a
	case distance(b) <= distance(c):
		return b
	}
	return c
}

func TestEveryKindOfPNG(t *testing.T) {
	for _, kind := range pngKinds() {
		t.Run(fmt.Sprintf("%+v", kind), func(t *testing.T) {
			for _, size := range []image.Point{{1, 1}, {2, 3}, {5, 1}, {9, 9}, {35, 32}} {
				file, want := kind.make(size.X, size.Y)
				s := read(t, file)
				within(t, 0, s.Image, want)
				if s.Format != "png" || s.Plain != (kind.depth <= 8) || s.Problems != nil {
					t.Errorf("format %q, plain %v, problems %v", s.Format, s.Plain, s.Problems)
				}
			}
		})
	}
}

// A fault in the quick reader would hide behind the standard library's.
func TestCommonPNGsTakeTheQuickPath(t *testing.T) {
	for _, kind := range []pngKind{{6, 8, false, false}, {2, 8, false, false}, {3, 8, false, true}} {
		file, want := kind.make(35, 32)
		p, ok := splitPNG(file)
		got, err := p.decode()
		if !ok || err != nil {
			t.Fatalf("%+v: %v, %v", kind, ok, err)
		}
		within(t, 0, got, want)
	}
}

func TestPaethForAllNeighbours(t *testing.T) {
	for i := range 1 << 24 {
		if a, b, c := i>>16, i>>8&255, i&255; int(paeth(byte(a), byte(b), byte(c))) != slowPaeth(a, b, c) {
			t.Fatalf("paeth(%d, %d, %d) should be %d", a, b, c, slowPaeth(a, b, c))
		}
	}
}

func TestSideChunksLeavePixelsAlone(t *testing.T) {
	broken := chunk("tEXt", []byte("Author\x00"))
	broken[len(broken)-1]++
	for name, c := range map[string]struct {
		chunks [][]byte
		plain  bool
	}{
		"text":                  {[][]byte{chunk("tEXt", []byte("Software\x00paint"))}, true},
		"text, damaged":         {[][]byte{broken}, true},
		"background":            {[][]byte{chunk("bKGD", make([]byte, 6))}, true},
		"sRGB's own gamma":      {[][]byte{chunk("gAMA", be32(45455))}, true},
		"gamma that sRGB beats": {[][]byte{chunk("sRGB", []byte{0}), chunk("gAMA", be32(100000))}, true},
		// A browser would apply these, and show the fallback unlike the winner.
		"bare gamma":     {[][]byte{chunk("gAMA", be32(100000))}, false},
		"bare primaries": {[][]byte{chunk("cHRM", be32(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))}, false},
	} {
		t.Run(name, func(t *testing.T) {
			for _, interlaced := range []bool{false, true} {
				file, want := pngKind{6, 8, interlaced, false}.make(9, 9)
				s := read(t, append(withChunks(file, c.chunks...), "bytes after the end"...))
				within(t, 0, s.Image, want)
				if s.Plain != c.plain || s.Problems != nil {
					t.Errorf("plain %v, problems %v", s.Plain, s.Problems)
				}
			}
		})
	}
}

func TestOneChangedByteNeverChangesThePicture(t *testing.T) {
	file, want := pngKind{3, 8, false, true}.make(9, 9)
	for i := range file {
		damaged := slices.Clone(file)
		damaged[i] ^= 4
		if s, err := ReadSource(damaged, false); err == nil && arttest.Furthest(s.Image, want) > 0 {
			t.Errorf("a change at byte %d, in %q, gives another picture with no error", i, file[max(i-4, 0):min(i+4, len(file))])
		}
	}
}

func TestDeepDataImageWarns(t *testing.T) {
	file, want := pngKind{6, 16, false, false}.make(9, 9)
	s, err := ReadSource(file, true)
	if err != nil {
		t.Fatal(err)
	}
	within(t, 0, s.Image, want)
	warned(t, s, "16 bits")
}

func TestEncodePNGKeepsEveryByte(t *testing.T) {
	colours := func(n int) *image.NRGBA {
		return arttest.Draw(n, 2, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(x), uint8(x >> 8), 7, uint8(x * 5)} })
	}
	stripes := arttest.Noise(300, 1)
	for name, img := range map[string]*image.NRGBA{
		"one pixel": arttest.Noise(1, 1), "blank": image.NewNRGBA(image.Rect(0, 0, 40, 3)),
		"noise": arttest.Noise(33, 300), "opaque": arttest.Painting(67, 270), "soft": arttest.Sprite(130, 131),
		"few colours": arttest.PixelArt(31, 17), "256 colours": colours(256), "257 colours": colours(257),
		"rows alike": arttest.Draw(300, 140, func(x, y int) color.NRGBA {
			c := stripes.NRGBAAt(x, 0)
			c.R += uint8(y)
			return c
		}),
		"part of more": arttest.Noise(60, 60).SubImage(image.Rect(0, 0, 21, 20)).(*image.NRGBA),
	} {
		t.Run(name, func(t *testing.T) {
			file := EncodePNG(img)
			within(t, 0, arttest.FromPNG(t, file), img)
			if !read(t, file).Plain || !bytes.Equal(file, EncodePNG(img)) {
				t.Error("the file is not plain, or not the same each time")
			}
		})
	}
}

// BenchmarkPNG is the case for having a reader and a writer beside the standard library's.
func BenchmarkPNG(b *testing.B) {
	standard := png.Encoder{CompressionLevel: png.BestSpeed}
	for name, img := range map[string]*image.NRGBA{
		"small sprite": arttest.Sprite(64, 64), "sheet": arttest.Sprite(1024, 1024), "pixel art": arttest.PixelArt(1024, 1024),
	} {
		file := arttest.PNG(b, img)
		b.Run(name+"/read/ours", func(b *testing.B) {
			for b.Loop() {
				_, _ = decodePNG(file)
			}
		})
		b.Run(name+"/read/standard", func(b *testing.B) {
			for b.Loop() {
				_, _ = png.Decode(bytes.NewReader(file))
			}
		})
		b.Run(name+"/write/ours", func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(EncodePNG(img))), "bytes")
			}
		})
		b.Run(name+"/write/standard", func(b *testing.B) {
			for b.Loop() {
				var out bytes.Buffer
				_ = standard.Encode(&out, img)
				b.ReportMetric(float64(out.Len()), "bytes")
			}
		})
	}
}
