package aseprite

import (
	"bytes"
	"slices"
	"testing"

	ase "spritekiln/pipeline/internal/aseprite/asetest"
)

// Pictures in these tests are strings with a letter for each pixel.
var inks = map[rune]pixel{
	'.': {},
	'r': {255, 0, 0, 255},
	'g': {0, 255, 0, 255},
	'b': {0, 0, 255, 255},
	'w': {255, 255, 255, 255},
	'k': {0, 0, 0, 255},
	'h': {255, 0, 0, 128},
	'q': {255, 0, 0, 64},
}

func pixels(picture string) (out []byte) {
	for _, letter := range picture {
		ink := inks[letter]
		out = append(out, ink[:]...)
	}
	return out
}

func line(c ase.Cel, picture string) []byte { return c.Image(len(picture), 1, pixels(picture)) }

func still(w, h int, chunks ...[]byte) ase.File {
	return ase.File{W: w, H: h, Depth: 32, Flags: ase.LayerOpacity, Frames: []ase.Frame{{Chunks: chunks}}}
}

func parse(t testing.TB, file ase.File) *File {
	t.Helper()
	f, err := Parse(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func drawn(t testing.TB, file ase.File) (frames [][]byte) {
	t.Helper()
	images, err := parse(t, file).Draw()
	if err != nil {
		t.Fatal(err)
	}
	for _, img := range images {
		frames = append(frames, img.Pix)
	}
	return frames
}

func shows(t testing.TB, file ase.File, want ...string) {
	t.Helper()
	got := drawn(t, file)
	if !slices.EqualFunc(got, want, func(frame []byte, picture string) bool { return bytes.Equal(frame, pixels(picture)) }) {
		t.Errorf("got %v, want %q", got, want)
	}
}

var plain = ase.Layer{}.Chunk()

func TestCelsAreClippedToTheCanvas(t *testing.T) {
	square := pixels("rgbw")
	shows(t, still(3, 2, plain, ase.Cel{X: -1, Y: -1}.Image(2, 2, square)), "w.....")
	shows(t, still(3, 2, plain, ase.Cel{X: 2, Y: 1}.Image(2, 2, square)), ".....r")
	shows(t, still(3, 2, plain, ase.Cel{X: 3}.Image(2, 2, square)), "......")
	shows(t, still(3, 2, plain, ase.Cel{X: 1}.Chunk(rawCel, ase.Words(2, 2), square)), ".rg.bw")
}

func TestOnlyVisibleLayersShow(t *testing.T) {
	shows(t, still(5, 1,
		ase.Layer{Hidden: true}.Chunk(),
		ase.Layer{Reference: true}.Chunk(),
		ase.Layer{Kind: groupLayer, Hidden: true}.Chunk(),
		ase.Layer{Kind: groupLayer, Depth: 1}.Chunk(),
		ase.Layer{Depth: 2}.Chunk(),
		ase.Layer{Kind: groupLayer}.Chunk(),
		ase.Layer{Depth: 1}.Chunk(),
		plain,
		line(ase.Cel{Layer: 0}, "r"), line(ase.Cel{Layer: 1}, ".r"), line(ase.Cel{Layer: 4}, "..r"),
		line(ase.Cel{Layer: 7}, "....b"), line(ase.Cel{Layer: 6}, "...gg"),
	), "...gb")
}

func TestOpacity(t *testing.T) {
	file := still(1, 1, ase.Layer{Fade: 127}.Chunk(), line(ase.Cel{Fade: 127}, "r"))
	shows(t, file, "q")
	file.Flags = 0 // The oldest files have none for layers.
	shows(t, file, "h")
	shows(t, still(1, 1, ase.Layer{Fade: 255, Background: true}.Chunk(), line(ase.Cel{}, "r")), "r")
}

func TestGroupsBlendAsOneOnlyIfTheFileSaysSo(t *testing.T) {
	file := still(3, 1,
		plain,
		ase.Layer{Kind: groupLayer, Mode: difference}.Chunk(), ase.Layer{Depth: 1}.Chunk(), ase.Layer{Depth: 1}.Chunk(),
		ase.Layer{Kind: groupLayer, Fade: 127}.Chunk(), ase.Layer{Kind: groupLayer, Depth: 1}.Chunk(), ase.Layer{Depth: 2}.Chunk(),
		line(ase.Cel{}, "ww"), line(ase.Cel{Layer: 2}, "g"), line(ase.Cel{Layer: 3}, "w"), line(ase.Cel{Layer: 6}, "..r"),
	)
	shows(t, file, "wwr")
	file.Flags |= ase.SeparateGroups
	shows(t, file, "kwh")
}

func TestZIndex(t *testing.T) {
	stack := func(bottom ase.Layer, z ...int) ase.File {
		return still(3, 1, bottom.Chunk(), plain, plain,
			line(ase.Cel{Z: z[0]}, "rr."), line(ase.Cel{Layer: 1, Z: z[1]}, "g.g"), line(ase.Cel{Layer: 2, Z: z[2]}, ".bb"))
	}
	shows(t, stack(ase.Layer{}, 0, 0, 0), "gbb")
	shows(t, stack(ase.Layer{}, 1, 0, 0), "rbb")
	shows(t, stack(ase.Layer{}, 2, 0, 0), "rrb")
	shows(t, stack(ase.Layer{}, 0, 0, -1), "gbg")
	shows(t, stack(ase.Layer{Background: true}, 0, 0, -9), "gbg")
}

func TestLinkedCels(t *testing.T) {
	file := still(2, 1, plain, line(ase.Cel{}, "r"))
	file.Frames = append(file.Frames,
		ase.Frame{}, ase.Frame{Chunks: [][]byte{ase.Cel{}.Link(0)}}, ase.Frame{Chunks: [][]byte{ase.Cel{X: 1, Fade: 127}.Link(2)}})
	shows(t, file, "r.", "..", "r.", ".h")
}

func TestGrey(t *testing.T) {
	file := still(2, 1, plain, ase.Layer{Mode: hue}.Chunk(),
		ase.Cel{}.Image(2, 1, []byte{10, 255, 70, 30}), ase.Cel{Layer: 1}.Image(1, 1, []byte{200, 255}))
	file.Depth = 16
	if got := drawn(t, file)[0]; !bytes.Equal(got, []byte{200, 200, 200, 255, 70, 70, 70, 30}) {
		t.Errorf("got %v", got)
	}
}

func TestPalettes(t *testing.T) {
	indexedFile := func(l ase.Layer, palettes ...[]byte) ase.File {
		file := still(3, 1, append(palettes, l.Chunk(), ase.Cel{}.Image(3, 1, []byte{0, 1, 2}))...)
		file.Depth = 8
		file.Transparent = 1
		return file
	}
	colours := ase.Palette(0, inks['h'], inks['g'], inks['b'])
	old := ase.Chunk(oldPaletteChunk, ase.Words(2), []byte{0, 1, 255, 0, 0}, []byte{1, 1, 255, 255, 255})
	shows(t, indexedFile(ase.Layer{}, colours), "h.b")
	shows(t, indexedFile(ase.Layer{Background: true}, colours), "hgb")
	shows(t, indexedFile(ase.Layer{}, old), "r.w")
	shows(t, indexedFile(ase.Layer{}, colours, old), "h.b")
	shows(t, indexedFile(ase.Layer{}, ase.Chunk(sixBitPaletteChunk, ase.Words(1), []byte{0, 3, 63, 0, 0, 0, 0, 0, 0, 63, 0})), "r.g")
	shows(t, indexedFile(ase.Layer{}, ase.Chunk(oldPaletteChunk, ase.Words(1), []byte{0, 0}, bytes.Repeat([]byte{255}, 768))), "w.w")

	cycling := indexedFile(ase.Layer{}, colours)
	link := ase.Cel{}.Link(0)
	cycling.Frames = append(cycling.Frames, ase.Frame{Chunks: [][]byte{ase.Palette(2, inks['k']), link}}, ase.Frame{Chunks: [][]byte{link}})
	shows(t, cycling, "h.b", "h.k", "h.k")
}

var (
	tilemap = ase.Layer{Name: "ground", Kind: tilemapLayer}.Chunk()
	tiles   = ase.Tileset("grass", 2, 2, 2, pixels("....rgbw"))
)

func TestTilemaps(t *testing.T) {
	for flips, want := range map[int]string{
		0:                                     "rgbw",
		ase.FlipX:                             "grwb",
		ase.FlipY:                             "bwrg",
		ase.FlipX | ase.FlipY:                 "wbgr",
		ase.Transpose:                         "rbgw",
		ase.Transpose | ase.FlipX:             "brwg", // a quarter turn clockwise
		ase.Transpose | ase.FlipY:             "gwrb",
		ase.Transpose | ase.FlipX | ase.FlipY: "wgbr",
	} {
		shows(t, still(2, 2, tiles, tilemap, ase.Cel{}.Tilemap(1, 1|flips)), want)
	}
	shows(t, still(4, 2, tiles, tilemap, ase.Cel{X: -1, Y: -1}.Tilemap(3, 1, 0, 1, 9, 1|ase.FlipX, 1)), "w..b"+".grr")
	shows(t, still(2, 1, ase.Tileset("", 2, 2, 1, pixels("..rg")), tilemap, ase.Cel{}.Tilemap(1, 1|ase.Transpose)), "r.")
}
