package layout

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"spritekiln/pipeline/asset"
)

func TestTightKeepsFramesApartAndInside(t *testing.T) {
	const maxSide = 1024 // room for 60 of the largest frame
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) image.Point {
			return image.Pt(rapid.IntRange(0, 60).Draw(t, "w"), rapid.IntRange(0, 60).Draw(t, "h"))
		}), 0, 60).Draw(t, "sizes")
		style := drawStyle(t)
		size, at, ok := Tight(sizes, maxSide, style)
		if !ok || len(at) != len(sizes) || min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide {
			t.Fatalf("got %v, %v, %v", size, at, ok)
		}
		var placed []image.Rectangle
		for i, s := range sizes {
			r := image.Rectangle{Max: s}.Add(at[i])
			if r.Empty() {
				continue
			}
			own := ownSpace(r, style)
			if style.Align > 0 && (own.Min.Mod(image.Rect(0, 0, style.Align, style.Align)) != image.Point{} || !own.In(image.Rectangle{Max: size})) {
				t.Fatalf("%v is not aligned inside %v", r, size)
			}
			if !r.In(image.Rectangle{Max: size}) || slices.ContainsFunc(placed, own.Overlaps) {
				t.Fatalf("%v is outside %v or too near one of %v", r, size, placed)
			}
			placed = append(placed, own)
		}
	})
}

func TestTightWastesLittle(t *testing.T) {
	var sizes []image.Point
	cells := 0
	for _, s := range generated(100, 20) {
		sizes = append(sizes, image.Pt(50+s.W, 70+s.H))
		cells += (50 + s.W + gutter) * (70 + s.H + gutter)
	}
	if size, _, _ := Tight(sizes, 2048, asset.Style{}); size.X*size.Y > cells*108/100 {
		t.Errorf("frames of %d px take %v", cells, size)
	}
}

func TestTightRefusesWhatDoesNotFit(t *testing.T) {
	four := slices.Repeat([]image.Point{{49, 49}}, 4)
	if size, _, ok := Tight(four, 100, asset.Style{}); !ok || size != image.Pt(100, 100) {
		t.Errorf("an exact fit gave %v, %v", size, ok)
	}
	for _, sizes := range [][]image.Point{four, {{100, 1}}, {{1, 100}}} {
		if size, _, ok := Tight(sizes, 99, asset.Style{}); ok {
			t.Errorf("%v went on %v", sizes, size)
		}
	}
}
