package codec

import (
	"image"
	"image/color"
	"reflect"
	"slices"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/aseprite/asetest"
)

func TestAsepriteGivesFramesClipsAndSlices(t *testing.T) {
	pictures := []*image.NRGBA{arttest.Noise(9, 7), arttest.Painting(9, 7)}
	file := asetest.Animation(pictures, 5,
		asetest.Tags(asetest.Tag{Name: "die", To: 1, Direction: 1, Repeat: 1}),
		asetest.Slice("panel", asetest.Centre|asetest.Pivot, []int{0, 0, 0, 9, 7, 1, 2, 5, 1, 4, 7}))
	file.Frames[1].Millis = 250
	s := read(t, file.Bytes())
	want := []Frame{
		{pictures[0], 5, &image.Point{4, 7}, &[4]int{1, 2, 3, 4}},
		{pictures[1], 250, &image.Point{4, 7}, &[4]int{1, 2, 3, 4}},
	}
	if s.Format != "aseprite" || s.Plain || !reflect.DeepEqual(s.Frames, want) {
		t.Errorf("got %+v", s)
	}
	plays(t, s, Clip{"die", []int{1, 0}, false})
	plays(t, read(t, asetest.Animation(pictures, 100).Bytes()), Clip{"", []int{0, 1}, true})
	plays(t, read(t, asetest.Animation(pictures[:1], 100).Bytes()))
	refused(t, file.Bytes()[:200], "Aseprite file is cut short")
	refused(t, asetest.Animation(pictures, 100, asetest.Layer{Name: "glow", Mode: 99}.Chunk()).Bytes(), `"glow" has a blend mode`)

	file.Aspect = [2]byte{2, 1}
	warned(t, read(t, file.Bytes()), "2:1")
}

func TestAnAsepriteFileWhoseLengthSpellsBM(t *testing.T) {
	pictures := []*image.NRGBA{arttest.Painting(9, 7)}
	padded := func(n int) []byte {
		return asetest.Animation(pictures, 100, asetest.Chunk(0x2020, make([]byte, n))).Bytes()
	}
	within(t, 0, read(t, padded('B'|'M'<<8-len(padded(0)))).Image, pictures[0])
}

func TestAsepriteColoursBecomeSRGB(t *testing.T) {
	level := func(v uint8) *image.NRGBA {
		return arttest.Draw(2, 2, func(int, int) color.NRGBA { return color.NRGBA{v, v, v, 90} })
	}
	for _, c := range []struct {
		chunk []byte
		want  uint8
	}{{asetest.Profile(rgbProfile(sRGB, linearCurve)), 188}, {asetest.Gamma(1), 188}, {asetest.Gamma(2.2), 128}} {
		data := asetest.Animation([]*image.NRGBA{level(128), level(128)}, 100, c.chunk).Bytes()
		for _, frame := range read(t, data).Frames {
			within(t, 1, frame.Image, level(c.want))
		}
		asData, err := ReadSource(data, true)
		if err != nil {
			t.Fatal(err)
		}
		within(t, 0, asData.Frames[1].Image, level(128))
	}
}

// BenchmarkFrames reads 24 frames of 256 × 256 from each kind of file, and the same pixels from one PNG.
func BenchmarkFrames(b *testing.B) {
	const side, count = 256, 24
	img := arttest.PixelArt(side, side)
	pictures := slices.Repeat([]*image.NRGBA{img}, count)
	layered := asetest.Animation(pictures, 100, asetest.Layer{}.Chunk(), asetest.Layer{}.Chunk(), asetest.Layer{Mode: 1, Fade: 99}.Chunk())
	part := arttest.PixelArt(side/2, side/2)
	for i := range layered.Frames {
		for layer := 1; layer <= 3; layer++ {
			cel := asetest.Cel{Layer: layer, X: 30 * layer, Y: i}.Image(side/2, side/2, part.Pix)
			layered.Frames[i].Chunks = append(layered.Frames[i].Chunks, cel)
		}
	}
	patches := slices.Repeat([]testPatch{{img: img, millis: 100, blend: true}}, count)
	strip := &image.NRGBA{Pix: slices.Repeat(img.Pix, count), Stride: img.Stride, Rect: image.Rect(0, 0, side, side*count)}
	for _, file := range []struct {
		name string
		data []byte
	}{
		{"PNG strip", arttest.PNG(b, strip)},
		{"Aseprite", asetest.Animation(pictures, 100).Bytes()},
		{"Aseprite with 4 layers", layered.Bytes()},
		{"GIF", animatedGIF(b, img.Rect.Max, 0, patches)},
		{"APNG", animatedPNG(b, img.Rect.Max, 0, patches)},
		{"WebP", animatedWebP(b, img.Rect.Max, 0, patches)},
	} {
		b.Run(file.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(b, file.data)
			}
		})
	}
}
