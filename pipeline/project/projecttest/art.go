package projecttest

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"iter"
	"math/rand/v2"
	"testing"

	"spritekiln/pipeline/format"
)

const (
	// SmallSheets is settings under which a build is quick.
	SmallSheets = "effort = \"fast\"\n[pack]\nsheet_size = 128\n"
	// Miner is the folder of the unit in [WithMiner].
	Miner = "animations/dwarves/miner/"
)

// Bake draws a sheet. Paint colours a pixel of a frame.
func Bake(columns, rows, w, h int, paint func(frame int, at image.Point) color.NRGBA) *image.NRGBA {
	sheet := image.NewNRGBA(image.Rect(0, 0, columns*w, rows*h))
	for y := range rows * h {
		for x := range columns * w {
			sheet.SetNRGBA(x, y, paint(y/h*columns+x/w, image.Pt(x%w, y%h)))
		}
	}
	return sheet
}

// Figure paints a box that moves right by step each frame, and has a faint left edge.
func Figure(box image.Rectangle, step int) func(int, image.Point) color.NRGBA {
	return func(frame int, at image.Point) color.NRGBA {
		at.X -= frame * step
		if !at.In(box) {
			return color.NRGBA{}
		}
		return color.NRGBA{R: uint8(at.X), G: uint8(at.Y), B: uint8(40 * frame), A: uint8(min(255, 20+100*(at.X-box.Min.X)))}
	}
}

// Points yields each pixel of a frame.
func Points(size format.Size) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range size.W * size.H {
			if !yield(image.Pt(i%size.W, i/size.W)) {
				return
			}
		}
	}
}

// Blot draws a noisy w × h picture, with soft edges, inside a clear margin.
func Blot(seed uint64, w, h, margin int) *image.NRGBA {
	random := rand.New(rand.NewPCG(seed, 1))
	img := image.NewNRGBA(image.Rect(0, 0, w+2*margin, h+2*margin))
	for at := range Points(format.Size{W: w, H: h}) {
		c := color.NRGBA{R: uint8(3*at.X + random.IntN(16)), G: uint8(3 * at.Y), B: uint8(seed * 37), A: 255}
		if at.X == 0 || at.Y == h-1 {
			c.A = uint8(1 + random.IntN(254))
		}
		img.SetNRGBA(at.X+margin, at.Y+margin, c)
	}
	return img
}

// Village is a project with a little of everything.
func Village(t testing.TB) Project {
	p := New(t)
	p.Write("spritekiln.toml", SmallSheets)
	for i, path := range []string{"units/elves/a.png", "units/elves/b.png", "icons/coin.png", "artwork/map.png", "blend/height.png"} {
		p.Save(path, Blot(uint64(i), 48, 48, 3))
	}
	var photo bytes.Buffer
	p.Must(jpeg.Encode(&photo, Blot(9, 64, 64, 0), nil))
	p.Write("artwork/photo.jpg", photo.String())
	p.Write("sounds/horn.ogg", "toot")
	return p
}

// WithMiner has a unit of 64 × 48 frames, with two walks that reach different ways.
func WithMiner(t testing.TB) Project {
	p := New(t)
	p.Write(Miner+"unit.json", `{"tiles": 2, "world": {"height": 1.80, "id": 12345678901234567890}, "animations": {
		"idle": {"columns": 1, "rows": 1},
		"walk": {"columns": 2, "rows": 2, "frames": 3, "fps": 12.5, "angles": [30, 45]}}}`)
	p.Save(Miner+"idle.png", Bake(1, 1, 64, 48, Figure(image.Rect(20, 8, 40, 40), 0)))
	p.Save(Miner+"walk_ne_30.png", Bake(2, 2, 64, 48, Figure(image.Rect(16, 12, 32, 40), 4)))
	noisy := Bake(2, 2, 64, 48, Figure(image.Rect(20, 4, 28, 20), 0))
	noisy.SetNRGBA(2, 46, color.NRGBA{R: 255, A: 7})
	p.Save(Miner+"walk_sw_45.png", noisy)
	return p
}
