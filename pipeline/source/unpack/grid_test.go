package unpack

import (
	"image"
	"image/color"
	"testing"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/arttest"
)

// discs draws a disc that bobs up and down, in frames of 24 px.
func discs(g format.Grid, radius int, background func(x, y int) color.NRGBA) *image.NRGBA {
	const side = 24
	return arttest.Draw(side*g.Columns, side*g.Rows, func(x, y int) color.NRGBA {
		frame := y/side*g.Columns + x/side
		dx, dy := 2*(x%side)+1-side, 2*(y%side+frame%2)+1-side
		if frame < g.Frames && dx*dx+dy*dy <= 4*radius*radius {
			return color.NRGBA{200, uint8(100 + dx), 30, 255}
		}
		return background(x%side, y%side)
	})
}

func nothing(_, _ int) color.NRGBA { return color.NRGBA{} }
func magenta(_, _ int) color.NRGBA { return color.NRGBA{255, 0, 255, 255} }
func scenery(x, y int) color.NRGBA { return color.NRGBA{0, uint8(9 * x), uint8(9 * y), 255} }

func grid(columns, rows, frames int) format.Grid {
	return format.Grid{Columns: columns, Rows: rows, Frames: frames}
}

func TestGridsAreGuessed(t *testing.T) {
	check := func(kind string, want format.Grid, img *image.NRGBA) {
		t.Helper()
		if got, ok := GuessGrid(img); !ok || got != want {
			t.Errorf("%s: got %v, %v, want %v", kind, got, ok, want)
		}
	}
	for _, g := range []format.Grid{grid(2, 1, 2), grid(8, 1, 8), grid(1, 6, 6), grid(4, 4, 16), grid(4, 3, 9), grid(3, 4, 7)} {
		check("gaps", g, discs(g, 8, nothing))
		check("touching", g, discs(g, 12, nothing))
		check("flat background", g, discs(g, 8, magenta))
	}
	check("no background", grid(4, 2, 8), discs(grid(4, 2, 8), 8, scenery))
}

func TestOnePictureIsNoSheet(t *testing.T) {
	for name, img := range map[string]*image.NRGBA{
		"sprite": arttest.Sprite(96, 96), "painting": arttest.Painting(96, 64), "noise": arttest.Noise(64, 64),
		"blank": arttest.Draw(64, 64, nothing), "flat": arttest.Draw(64, 64, magenta), "dot": arttest.Draw(1, 1, magenta),
		"one frame": discs(grid(4, 1, 1), 8, nothing),
	} {
		if g, ok := GuessGrid(img); ok {
			t.Errorf("%s: got %v", name, g)
		}
	}
}
