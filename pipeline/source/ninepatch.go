package source

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
)

// A nine-patch has a border of one pixel. Black marks along its top and left say which
// part stretches. The other marks, for padding and optical bounds, are dropped.
var (
	stretchMark = color.NRGBA{A: 255}
	boundsMark  = color.NRGBA{R: 255, A: 255}
	// Some tools fill the border with white.
	unmarked = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
)

func namedNinePatch(path string) bool { return strings.HasSuffix(format.Stem(path), ".9") }

// withoutGuides turns a nine-patch's border into borders. A picture with no such
// border, such as the ninth frame walk.9.png, is returned as it is.
func withoutGuides(frame codec.Frame) (_ codec.Frame, isPatch bool, err error) {
	img := frame.Image
	inner := img.Rect.Inset(1)
	if inner.Empty() || !hasGuides(img) {
		return frame, false, nil
	}
	across := marks(img, image.Rect(inner.Min.X, 0, inner.Max.X, 1))
	down := marks(img, image.Rect(0, inner.Min.Y, 1, inner.Max.Y))
	if !slices.Contains(across, true) && !slices.Contains(down, true) {
		return frame, false, nil
	}
	left, right, oneAcross := fixedEnds(across)
	top, bottom, oneDown := fixedEnds(down)
	if !oneAcross || !oneDown {
		return frame, true, problem.Refusal("", "Cannot be used: its guides mark several parts that stretch, and a nine-slice has one each way.",
			"Join the black marks along its top, and along its left side.")
	}
	frame.Image = raster.Crop(img, inner)
	frame.Borders = &[4]int{left, top, right, bottom}
	return frame, true, nil
}

// hasGuides reports whether the border holds nothing but marks, and none in a corner.
func hasGuides(img *image.NRGBA) bool {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	for y := range h {
		step := w - 1
		if y == 0 || y == h-1 {
			step = 1
		}
		for x := 0; x < w; x += step {
			c := img.NRGBAAt(x, y)
			corner := step == 1 && (x == 0 || x == w-1)
			if c.A != 0 && c != unmarked && (corner || c != stretchMark && c != boundsMark) {
				return false
			}
		}
	}
	return true
}

// marks says which pixels of a row or column of the border are black.
func marks(img *image.NRGBA, line image.Rectangle) (black []bool) {
	for y := line.Min.Y; y < line.Max.Y; y++ {
		for x := line.Min.X; x < line.Max.X; x++ {
			black = append(black, img.NRGBAAt(x, y) == stretchMark)
		}
	}
	return black
}

// fixedEnds counts the pixels before and after the marks, and reports whether those are one run.
func fixedEnds(black []bool) (before, after int, oneRun bool) {
	before = slices.Index(black, true)
	if before < 0 {
		return 0, 0, true
	}
	run := slices.Index(append(slices.Clone(black[before:]), false), false)
	return before, len(black) - before - run, !slices.Contains(black[before+run:], true)
}
