package aseprite

import (
	"errors"
	"image"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	ase "spritekiln/pipeline/internal/aseprite/asetest"
	"spritekiln/pipeline/problem"
)

func withFrames(file ase.File, n int, chunks ...[]byte) ase.File {
	for len(file.Frames) < n {
		file.Frames = append(file.Frames, ase.Frame{Chunks: chunks})
	}
	return file
}

func tagged(t *testing.T, tags ...ase.Tag) []Tag {
	t.Helper()
	return parse(t, withFrames(still(1, 1, ase.Tags(tags...)), 5)).Tags
}

func TestOrderOfPlay(t *testing.T) {
	for tag, want := range map[ase.Tag][]int{
		{From: 1, To: 3}:                                        {1, 2, 3},
		{From: 1, To: 3, Repeat: 1}:                             {1, 2, 3},
		{From: 1, To: 2, Direction: reverse, Repeat: 2}:         {2, 1, 2, 1},
		{From: 1, To: 4, Direction: pingPong}:                   {1, 2, 3, 4, 3, 2},
		{From: 1, To: 2, Direction: pingPong}:                   {1, 2},
		{From: 1, To: 1, Direction: pingPong}:                   {1},
		{From: 1, To: 3, Direction: pingPong, Repeat: 1}:        {1, 2, 3},
		{From: 1, To: 3, Direction: pingPong, Repeat: 3}:        {1, 2, 3, 2, 1, 2, 3},
		{From: 1, To: 3, Direction: pingPongReverse}:            {3, 2, 1, 2},
		{From: 1, To: 3, Direction: pingPongReverse, Repeat: 2}: {3, 2, 1, 2, 3},
		{From: 3, To: 9}:                                        {3, 4},
	} {
		if got := tagged(t, tag)[0]; !slices.Equal(got.Frames, want) || got.Loop != (tag.Repeat == 0) {
			t.Errorf("%+v plays as %v, want %v", tag, got, want)
		}
	}
}

func TestEachTagHasANameOfItsOwn(t *testing.T) {
	var names []string
	for _, tag := range tagged(t, ase.Tag{Name: "run"}, ase.Tag{Name: "run "}, ase.Tag{Name: "run-2"}, ase.Tag{}, ase.Tag{Name: "run"}) {
		names = append(names, tag.Name)
	}
	if want := []string{"run", "run-3", "run-2", "tag", "run-4"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestSlices(t *testing.T) {
	f := parse(t, withFrames(still(20, 10,
		ase.Slice("hitbox", 0, []int{0, 0, 0, 20, 10}),
		ase.Slice("hand", ase.Pivot, []int{1, 1, 1, 2, 2, 0, 1}),
		ase.Slice("body", ase.Centre|ase.Pivot, []int{2, 2, 1, 16, 8, 3, 2, 9, 2, 8, 9}, []int{4, 0, 0, 0, 0, 0, 0, 5, 5, 0, 0}),
		ase.Slice("Pivot", ase.Pivot, []int{3, 7, 7, 1, 1, -1, 0}, []int{4, 0, 0, 0, 0, 0, 0}),
	), 5))
	body := &[4]int{5, 3, 6, 5}
	for frame, want := range []struct {
		pivot   *image.Point
		borders *[4]int
	}{{nil, nil}, {&image.Point{1, 2}, nil}, {&image.Point{10, 10}, body}, {&image.Point{6, 7}, body}, {&image.Point{1, 2}, nil}} {
		if !reflect.DeepEqual(f.Pivot(frame), want.pivot) || !reflect.DeepEqual(f.Borders(frame), want.borders) {
			t.Errorf("frame %d has %v and %v, want %v and %v", frame, f.Pivot(frame), f.Borders(frame), want.pivot, want.borders)
		}
	}
}

func TestRefusalsNameTheirCauseBeforeAnyDrawing(t *testing.T) {
	external := ase.Tileset("grass", 2, 2, 2, nil)
	group := func(depth int) []byte { return ase.Layer{Kind: groupLayer, Depth: depth}.Chunk() }
	nested := still(8192, 8192, group(0), group(1), group(2))
	nested.Flags |= ase.SeparateGroups
	large := ase.Cel{}.Chunk(compressedCel, ase.Words(8192, 8192), make([]byte, 300_000))
	for cause, file := range map[string]ase.File{
		`"ground" uses the external tileset "grass"`: still(2, 2, external, tilemap, ase.Cel{}.Tilemap(1, 1)),
		`"glow" has a blend mode (number 19)`:        still(1, 1, ase.Layer{Name: "glow", Mode: 19}.Chunk()),
		`"words" has a type (number 3)`:              still(1, 1, ase.Layer{Name: "words", Kind: 3}.Chunk()),
		"a type of cel (number 4)":                   still(1, 1, plain, ase.Cel{}.Chunk(4)),
		`"run" has a direction`:                      still(1, 1, ase.Tags(ase.Tag{Name: "run", Direction: 4})),
		"2,048 layers":                               still(1, 1, slices.Repeat([][]byte{plain}, MaxLayers+1)...),
		"4,096 slices":                               still(1, 1, slices.Repeat([][]byte{ase.Slice("", ase.Pivot)}, MaxSlices+1)...),
		"counting repeats":                           withFrames(still(1, 1, ase.Tags(ase.Tag{To: 4, Repeat: 65535})), 5),
		"in its tilesets":                            still(1, 1, ase.Tileset("", 1<<32-1, 65535, 65535, []byte{0}), tilemap, ase.Cel{}.Tilemap(1, 1)),
		"nested groups":                              nested,
		"visible layers of all its frames":           withFrames(still(1, 1, plain, large), 33, ase.Cel{}.Link(0)),
	} {
		_, err := Parse(file.Bytes())
		if p, ok := errors.AsType[problem.Problem](err); !ok || p.Fix == "" || !strings.Contains(p.Text, cause) {
			t.Errorf("got %v, want a problem with a fix that says %q", err, cause)
		}
	}
	hidden := ase.Layer{Kind: tilemapLayer, Hidden: true, Mode: 19}.Chunk()
	shows(t, still(1, 1, external, hidden, ase.Cel{}.Tilemap(1, 1)), ".")
}

func read(data []byte) ([]*image.NRGBA, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return f.Draw()
}

func TestDamageIsAnError(t *testing.T) {
	badSum := line(ase.Cel{}, "rgb")
	badSum[len(badSum)-1]++
	for cause, file := range map[string]ase.File{
		"no layer":         still(1, 1, line(ase.Cel{}, "r")),
		"linked to one":    still(1, 1, plain, ase.Cel{}.Link(0)),
		"group":            still(1, 1, plain, ase.Layer{Depth: 1}.Chunk()),
		"lacks its pixels": still(1, 1, plain, ase.Cel{}.Image(9000, 9000, nil)),
		"no tileset":       still(1, 1, tilemap, ase.Cel{}.Tilemap(1, 1)),
		"incomplete":       still(1, 1, ase.Chunk(layerChunk)),
		"bad pixel":        still(1, 1, plain, ase.Cel{}.Image(2, 2, pixels("rgb"))),
		"bad pixel data":   still(1, 1, plain, badSum),
	} {
		if _, err := read(file.Bytes()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	whole := everything().Bytes()
	for n := range whole {
		if _, err := read(whole[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("%d of %d bytes give %v", n, len(whole), err)
		}
	}
}

// everything returns a file with each kind of chunk.
func everything() ase.File {
	file := still(4, 4,
		ase.Gamma(1), ase.Chunk(oldPaletteChunk, ase.Words(1), []byte{0, 1, 9, 9, 9}), ase.Palette(0, inks['r'], inks['h']), tiles,
		ase.Layer{Background: true}.Chunk(), ase.Layer{Kind: groupLayer, Mode: hue}.Chunk(), ase.Layer{Depth: 1, Fade: 9}.Chunk(), tilemap,
		ase.Tags(ase.Tag{Name: "run", To: 1, Direction: pingPong}), ase.Slice("s", ase.Centre|ase.Pivot, []int{0, 0, 0, 4, 4, 1, 1, 2, 2, 2, 4}),
		ase.Cel{}.Chunk(rawCel, ase.Words(2, 2), pixels("rgbw")), line(ase.Cel{Layer: 2, Z: 1}, "hqg"),
		ase.Cel{Layer: 3}.Tilemap(2, 1|ase.Transpose, 1),
	)
	file.Flags |= ase.SeparateGroups
	return withFrames(file, 2, ase.Cel{Layer: 3}.Link(0))
}

// Any bytes give an error, or frames and tags that agree with the header.
func FuzzRead(f *testing.F) {
	for _, depth := range []int{8, 16, 32} {
		file := everything()
		file.Depth = depth
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil || file.W*file.H*file.Frames > 1e5 {
			return
		}
		for _, tag := range file.Tags {
			if tag.Name == "" || slices.Max(tag.Frames) >= file.Frames {
				t.Fatalf("%v in %d frames", tag, file.Frames)
			}
		}
		images, err := file.Draw()
		if err == nil && len(images) != file.Frames {
			t.Fatalf("%d of %d frames", len(images), file.Frames)
		}
		for i := range images {
			b := file.Borders(i)
			if file.Millis(i) < 1 || b != nil && (slices.Min(b[:]) < 0 || b[0]+b[2] >= file.W || b[1]+b[3] >= file.H) {
				t.Fatalf("frame %d lasts %d ms, with borders %v and pivot %v", i, file.Millis(i), b, file.Pivot(i))
			}
		}
	})
}
