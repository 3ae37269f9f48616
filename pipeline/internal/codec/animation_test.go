package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/aseprite/asetest"
)

// lettered returns a row with a pixel for each letter.
func lettered(letters string) *image.NRGBA {
	inks := map[byte]color.NRGBA{
		'r': {255, 0, 0, 255}, 'g': {0, 255, 0, 255}, 'b': {0, 0, 255, 255},
		'R': {255, 0, 0, 128}, 'B': {0, 0, 255, 128}, 'p': {127, 0, 128, 255}, 'P': {85, 0, 170, 192}, 'f': {201, 77, 13, 1},
	}
	return arttest.Draw(len(letters), 1, func(x, _ int) color.NRGBA { return inks[letters[x]] })
}

func laid(x int, letters string, after disposal) testPatch {
	return testPatch{img: lettered(letters), at: image.Pt(x, 0), millis: 50, blend: true, disposal: after}
}

func plays(t testing.TB, s Source, want ...Clip) {
	t.Helper()
	if !reflect.DeepEqual(s.Clips, want) {
		t.Errorf("got the clips %v, want %v", s.Clips, want)
	}
}

func TestPatchesAreComposed(t *testing.T) {
	replacing := laid(2, ".B", keepPatch)
	replacing.blend = false
	for name, c := range map[string]struct {
		formats string
		patches []testPatch
		want    []string
	}{
		"kept": {"GIF PNG WebP", []testPatch{laid(0, "rrr.", keepPatch), laid(2, ".g", keepPatch), laid(0, "b...", keepPatch)},
			[]string{"rrr.", "rrrg", "brrg"}},
		"cleared": {"GIF PNG WebP", []testPatch{laid(0, "rrrr", keepPatch), laid(2, "g", clearPatch), laid(0, "b", keepPatch)},
			[]string{"rrrr", "rrgr", "br.r"}},
		"undone": {"GIF PNG", []testPatch{laid(0, "rrrr", keepPatch), laid(3, "b", clearPatch), laid(1, "ggg", undoPatch), laid(0, "b", keepPatch)},
			[]string{"rrrr", "rrrb", "rggg", "brr."}},
		"first undone": {"GIF PNG", []testPatch{laid(0, "rrrr", undoPatch), laid(0, "b", keepPatch)}, []string{"rrrr", "b..."}},
		"first small":  {"GIF PNG WebP", []testPatch{laid(2, "r", keepPatch), laid(0, "b", keepPatch)}, []string{"..r.", "b.r."}},
		"only one":     {"GIF PNG WebP", []testPatch{laid(2, "r", keepPatch)}, []string{"..r."}},
		"soft":         {"PNG WebP", []testPatch{laid(0, "rR.f", keepPatch), laid(0, "BBf.", keepPatch)}, []string{"rR.f", "pPff"}},
		"replaced":     {"PNG WebP", []testPatch{laid(0, "rrrr", keepPatch), replacing}, []string{"rrrr", "rr.B"}},
	} {
		for format := range strings.FieldsSeq(c.formats) {
			t.Run(name+" "+format, func(t *testing.T) {
				s := read(t, animators[format](t, image.Pt(4, 1), forever, c.patches))
				if s.Plain || len(s.Frames) != len(c.want) || s.Image != s.Frames[0].Image || (s.Clips == nil) != (len(c.want) == 1) {
					t.Fatalf("got %+v", s)
				}
				for i, want := range c.want {
					within(t, 0, s.Frames[i].Image, lettered(want))
				}
			})
		}
	}
}

func TestTimingIsABrowsers(t *testing.T) {
	patches := slices.Repeat([]testPatch{laid(0, "r", keepPatch)}, 4)
	for i, millis := range []int{0, 10, 20, 1230} {
		patches[i].millis = millis
	}
	once := []int{0, 1, 2, 3}
	for name, animate := range animators {
		t.Run(name, func(t *testing.T) {
			file := func(count int) Source { return read(t, animate(t, image.Pt(1, 1), count, patches)) }
			var millis []int
			for _, frame := range file(forever).Frames {
				millis = append(millis, frame.Millis)
			}
			if want := []int{100, 100, 20, 1230}; !slices.Equal(millis, want) {
				t.Errorf("got %v ms, want %v", millis, want)
			}
			plays(t, file(forever), Clip{"", once, true})
			plays(t, file(1), Clip{"", once, false})
			plays(t, file(3), Clip{"", slices.Repeat(once, 3), false})
			plays(t, file(65535), Clip{"", once, true})
		})
	}
}

func TestAPNGWithoutItsAnimationChunkIsAStill(t *testing.T) {
	file := animatedPNG(t, image.Pt(1, 1), forever, []testPatch{laid(0, "r", keepPatch), laid(0, "g", keepPatch)})
	s := read(t, bytes.Replace(file, chunk("acTL", be32(2, forever)), nil, 1))
	within(t, 0, s.Image, lettered("r"))
	plays(t, s)
}

// Optimisers store only what changes, with whichever disposal and blending is smallest.
func TestOptimisedAnimationsGiveBackTheirFrames(t *testing.T) {
	for command, c := range map[string]struct {
		edge   uint8
		levels int
	}{
		"convert -dispose Background * -layers Optimize GIF:out": {255, 0},
		"convert -dispose Previous * -interlace GIF GIF:out":     {255, 0},
		"img2webp * -o out":               {100, 0},
		"img2webp -lossy -q 100 * -o out": {100, 8},
	} {
		t.Run(command, func(t *testing.T) {
			files := map[string][]byte{}
			var names []string
			var want []*image.NRGBA
			for i := range 5 {
				names = append(names, fmt.Sprintf("%d.png", i))
				want = append(want, fallingSquare(i, c.edge))
				files[names[i]] = EncodePNG(want[i])
			}
			words := strings.Fields(strings.Replace(command, "*", strings.Join(names, " "), 1))
			s := read(t, arttest.Run(t, files, "out", words[0], words[1:]...))
			if len(s.Frames) != len(want) {
				t.Fatalf("got %d frames", len(s.Frames))
			}
			for i, frame := range s.Frames {
				for p := range slices.Chunk(frame.Image.Pix, 4) {
					if p[3] == 0 {
						clear(p)
					}
				}
				within(t, c.levels, frame.Image, want[i])
			}
		})
	}
}

// fallingSquare returns one step of a fall to the ground, in greys, which lossy WebP keeps well.
func fallingSquare(step int, edge uint8) *image.NRGBA {
	square := image.Rect(0, 0, 16, 16).Add(image.Pt(5*step, 5*step))
	return arttest.Draw(40, 40, func(x, y int) color.NRGBA {
		switch p := image.Pt(x, y); {
		case y > 30:
			return color.NRGBA{60, 60, 60, 255}
		case p.In(square.Inset(2)):
			return color.NRGBA{200, 200, 200, 255}
		case p.In(square):
			return color.NRGBA{150, 150, 150, edge}
		}
		return color.NRGBA{}
	})
}

func TestFrameLimitsAreHeldFromTheHeader(t *testing.T) {
	for cause, c := range map[string]struct{ side, frames int }{
		"4,097 frames and the limit is 4,096":                                {1, MaxFrames + 1},
		"512 × 512 px in each of 1,025 frames, and the limit is 268 million": {512, 1025},
	} {
		files := [][]byte{asetest.File{W: c.side, H: c.side, Depth: 32, Frames: make([]asetest.Frame, c.frames)}.Bytes()}
		canvas := image.Pt(c.side, c.side)
		two := []testPatch{laid(0, "r", keepPatch), laid(0, "r", keepPatch)}
		// Each file's last frame is repeated, up to the bytes that end the file.
		grow := func(file []byte, frameStart string, before, after int) []byte {
			start := bytes.LastIndex(file, []byte(frameStart)) - before
			end := len(file) - after
			return slices.Concat(file[:end], bytes.Repeat(file[start:end], c.frames-len(two)), file[end:])
		}
		webp := grow(animatedWebP(t, canvas, forever, two), "ANMF", 0, 0)
		binary.LittleEndian.PutUint32(webp[4:], uint32(len(webp)-8))
		files = append(files, webp, grow(animatedGIF(t, canvas, forever, two), "!\xf9\x04", 0, 1), grow(animatedPNG(t, canvas, forever, two), "fcTL", 4, 12))
		for _, file := range files {
			if n := allocated(func() { refused(t, file, cause) }); n > 1e6 {
				t.Errorf("refusing %q took %d bytes", file[:6], n)
			}
		}
	}
	if err := (Header{"gif", 256, 256, MaxFrames}).withinLimits(0); err != nil {
		t.Error(err)
	}
}

func TestAFrameOffTheCanvasIsRefused(t *testing.T) {
	patches := []testPatch{laid(0, "rrr", keepPatch), laid(2, "gg", keepPatch)}
	refused(t, animatedPNG(t, image.Pt(3, 1), forever, patches), "outside the picture")
	refused(t, animatedWebP(t, image.Pt(3, 1), forever, patches), "outside the picture")
}

func animationSeeds(t testing.TB) [][]byte {
	patches := []testPatch{laid(0, "rRb.", keepPatch), laid(2, "Bg", clearPatch), laid(0, "g", keepPatch)}
	size := image.Pt(4, 1)
	return [][]byte{
		animatedGIF(t, size, 2, patches), animatedPNG(t, size, 2, patches), animatedPNG(t, size, 0, patches[1:]), animatedWebP(t, size, 2, patches),
		asetest.Animation([]*image.NRGBA{lettered("rg"), lettered("RB")}, 50, asetest.Tags(asetest.Tag{To: 1}), asetest.Gamma(1)).Bytes(),
	}
}

func FuzzAnimations(f *testing.F) {
	for _, seed := range animationSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(checkAnyBytes)
}
