package raster

import (
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"
)

// slowResize is one pixel, premultiplied, of a cell scaled to size with a triangle
// filter. It sees nothing outside the cell.
func slowResize(sheet *image.NRGBA, cell image.Rectangle, size, at image.Point) (sum [4]float64) {
	triangle := func(s, d, from, to int) float64 {
		scale := float64(from) / float64(to)
		return max(0, 1-math.Abs(float64(s)+0.5-(float64(d)+0.5)*scale)/max(scale, 1))
	}
	total := 0.0
	for _, p := range points(cell.Sub(cell.Min)) {
		weight := triangle(p.X, at.X, cell.Dx(), size.X) * triangle(p.Y, at.Y, cell.Dy(), size.Y)
		for i, level := range premultiplied(pixel(sheet, p.Add(cell.Min))) {
			sum[i] += weight * level
		}
		total += weight
	}
	return [4]float64{sum[0] / total, sum[1] / total, sum[2] / total, sum[3] / total}
}

func premultiplied(c color.NRGBA) [4]float64 {
	v := channels(c)
	return [4]float64{v[0] * v[3] / 255, v[1] * v[3] / 255, v[2] * v[3] / 255, v[3]}
}

func TestResizeFramesFiltersEachFrameAlone(t *testing.T) {
	const rounding = 1.02 // half a level each for colour and alpha
	rapid.Check(t, func(t *rapid.T) {
		sheet, g, from := drawAnimation(t)
		to := drawPoint(t, "to", 1, 12)
		resized := ResizeFrames(sheet, g, to)
		if want := image.Rect(0, 0, g.Columns*to.X, g.Rows*to.Y); resized.Rect != want {
			t.Fatalf("got bounds %v, want %v", resized.Rect, want)
		}
		sources := cellsOf(sheet, from)
		for i, cell := range cellsOf(resized, to) {
			for _, p := range points(cell) {
				var want [4]float64
				if i < g.Frames {
					want = slowResize(sheet, sources[i], to, p.Sub(cell.Min))
				}
				for c, got := range premultiplied(pixel(resized, p)) {
					if math.Abs(got-want[c]) > rounding {
						t.Fatalf("frame %d at %v: got %v, want %v premultiplied", i, p, pixel(resized, p), want)
					}
				}
			}
		}
	})
}

func TestResizeFramesMakesNoFringe(t *testing.T) {
	want := color.NRGBA{R: 250, G: 160, B: 30}
	rapid.Check(t, func(t *rapid.T) {
		sheet, g, _ := drawAnimation(t)
		paint(sheet, want)
		resized := ResizeFrames(sheet, g, drawPoint(t, "to", 1, 20))
		for _, p := range points(resized.Rect) {
			got := pixel(resized, p)
			if want.A = got.A; got.A > 0 && got != want {
				t.Fatalf("at %v: got %v, want %v", p, got, want)
			}
		}
	})
}

func TestScaledBoxIsWhatTheFilterReaches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, to := drawPoint(t, "from", 1, 24), drawPoint(t, "to", 1, 16)
		frame := image.NewNRGBA(image.Rectangle{Max: from})
		box := image.Rectangle{Max: drawPoint(t, "size", 0, 12)}.Add(drawPoint(t, "corner", 0, 12)).Intersect(frame.Rect)
		for _, p := range points(box) {
			frame.SetNRGBA(p.X, p.Y, color.NRGBA{A: 255})
		}
		var want image.Rectangle
		for _, p := range points(image.Rectangle{Max: to}) {
			if slowResize(frame, frame.Rect, to, p)[3] > 1e-9 {
				want = want.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
			}
		}
		resized := ResizeFrames(frame, Grid{1, 1, 1}, to)
		if got, drawn := ScaledBox(box, from, to), slowDrawn(resized, resized.Rect, 1); got != want || !drawn.In(got) {
			t.Fatalf("got %v, want %v, with %v drawn", got, want, drawn)
		}
	})
}
