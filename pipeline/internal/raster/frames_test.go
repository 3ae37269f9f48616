package raster

import (
	"image"
	"testing"

	"pgregory.net/rapid"
)

// drawAnimation makes a baked sheet whose unused cells hold noise too.
func drawAnimation(t *rapid.T) (sheet *image.NRGBA, g Grid, frame image.Point) {
	cells, frame := drawPoint(t, "grid", 1, 3), drawPoint(t, "frame", 1, 20)
	g = Grid{cells.X, cells.Y, cells.X*cells.Y - rapid.IntRange(0, cells.X*cells.Y-1).Draw(t, "unused")}
	return drawImage(t, image.Pt(cells.X*frame.X, cells.Y*frame.Y)), g, frame
}

// cellsOf lists a sheet's cells row by row.
func cellsOf(sheet *image.NRGBA, frame image.Point) (cells []image.Rectangle) {
	for y := sheet.Rect.Min.Y; y < sheet.Rect.Max.Y; y += frame.Y {
		for x := sheet.Rect.Min.X; x < sheet.Rect.Max.X; x += frame.X {
			cells = append(cells, image.Rect(x, y, x+frame.X, y+frame.Y))
		}
	}
	return cells
}

func TestFrameBoxes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sheet, g, frame := drawAnimation(t)
		threshold := rapid.Byte().Draw(t, "threshold")
		boxes := FrameBoxes(sheet, g, threshold)
		if len(boxes) != g.Frames {
			t.Fatalf("got %d boxes for %v", len(boxes), g)
		}
		for i, cell := range cellsOf(sheet, frame)[:g.Frames] {
			if want := slowDrawn(sheet, cell, threshold).Sub(cell.Min); !boxes[i].Eq(want) {
				t.Fatalf("frame %d: got %v, want %v", i, boxes[i], want)
			}
		}
	})
}

func TestGatheredFramesLoseNoVisiblePixel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sheet, g, frame := drawAnimation(t)
		var from []image.Rectangle
		var to []image.Point
		size, cells := image.Pt(0, frame.Y), cellsOf(sheet, frame)
		for i, box := range FrameBoxes(sheet, g, 1) {
			from, to = append(from, box.Add(cells[i].Min)), append(to, image.Pt(size.X, 0))
			size.X += box.Dx()
		}
		gathered := Gather(sheet, from, to, size)
		for i, r := range from {
			for _, p := range points(cells[i]) {
				want := pixel(sheet, p)
				if !p.In(r) && want.A > 0 {
					t.Fatalf("frame %d lost %v", i, p)
				}
				if got := pixel(gathered, p.Sub(r.Min).Add(to[i])); p.In(r) && got != want {
					t.Fatalf("frame %d at %v: got %v, want %v", i, p, got, want)
				}
			}
		}
	})
}
