package layout

import (
	"cmp"
	"flag"
	"fmt"
	"image"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spritekiln/pipeline/asset"
)

// TestMain fixes the seed, so that every run tries the same cases unless
// -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// gutter is the space between sprites, and round a sheet, in the zero style.
const gutter = 2

func plain(maxSide int) Rules { return Rules{MaxSide: maxSide} }

func cut(maxSide int) Rules { return Rules{maxSide, asset.Style{Cut: true}} }

// ownSpace is what a sprite must have to itself: its extrusion, out to the next aligned lines.
func ownSpace(r image.Rectangle, style asset.Style) image.Rectangle {
	r = r.Inset(-max(style.Extrusion, 1))
	for style.Align > 0 && r.Max.X%style.Align != 0 {
		r.Max.X++
	}
	for style.Align > 0 && r.Max.Y%style.Align != 0 {
		r.Max.Y++
	}
	return r
}

func isInside(r image.Rectangle, w, h int, style asset.Style) bool {
	return ownSpace(r, style).Union(r.Inset(-gutter)).In(image.Rect(0, 0, w, h))
}

// checkSheets proves by brute force that sheets hold exactly sprites, by the rules.
func checkSheets(t rapid.TB, sheets []Sheet, sprites []Sprite, rules Rules) {
	t.Helper()
	var found []Sprite
	for i, sheet := range sheets {
		if sheet.Number < 0 || i > 0 && sheet.Number <= sheets[i-1].Number {
			t.Fatalf("sheet %d has number %d", i, sheet.Number)
		}
		checkSheet(t, sheet, rules)
		for _, p := range sheet.Sprites {
			found = append(found, p.Sprite)
		}
	}
	if !slices.Equal(sortedByName(found), sortedByName(sprites)) {
		t.Fatalf("placed %v, want %v", found, sprites)
	}
}

func checkSheet(t rapid.TB, sheet Sheet, rules Rules) {
	t.Helper()
	for _, side := range []int{sheet.W, sheet.H} {
		allowed := bits.OnesCount(uint(side)) == 1
		if rules.Cut {
			allowed = side%max(4, rules.Align) == 0
		}
		if side > rules.MaxSide || !allowed || sheet.Style != rules.Style {
			t.Fatalf("sheet %d is %d × %d", sheet.Number, sheet.W, sheet.H)
		}
	}
	if len(sheet.Sprites) == 0 || !slices.IsSortedFunc(sheet.Sprites, func(a, b Placed) int { return cmp.Compare(a.Name, b.Name) }) {
		t.Fatalf("sheet %d is empty or unsorted: %v", sheet.Number, sheet.Sprites)
	}
	for i, a := range sheet.Sprites {
		own := ownSpace(a.Rect(), rules.Style)
		if rules.Align > 0 && (own.Min.X%rules.Align != 0 || own.Min.Y%rules.Align != 0) {
			t.Fatalf("%v is not aligned", a)
		}
		if !isInside(a.Rect(), sheet.W, sheet.H, rules.Style) {
			t.Fatalf("%v is too near the edge of %d × %d", a, sheet.W, sheet.H)
		}
		for _, b := range sheet.Sprites[:i] {
			if a.Pixels == b.Pixels && a.Rect() != b.Rect() {
				t.Fatalf("%v and %v are equal but stored twice", a, b)
			}
			if a.Pixels != b.Pixels && own.Overlaps(ownSpace(b.Rect(), rules.Style)) {
				t.Fatalf("%v and %v are less than a gutter apart", a, b)
			}
		}
	}
}

// sheetsOf returns the numbers of the sheets that hold a sprite which matches.
func sheetsOf(sheets []Sheet, matches func(Placed) bool) (numbers []int) {
	for _, sheet := range sheets {
		if slices.ContainsFunc(sheet.Sprites, matches) {
			numbers = append(numbers, sheet.Number)
		}
	}
	return numbers
}

// checkTogether proves that a sequence is on one sheet if its frames would fit
// there in a plain grid.
func checkTogether(t rapid.TB, sheets []Sheet, sprites []Sprite, sequence string, rules Rules) {
	t.Helper()
	frames := slices.DeleteFunc(slices.Clone(sprites), func(s Sprite) bool { return s.Sequence != sequence })
	on := sheetsOf(sheets, func(p Placed) bool { return p.Sequence == sequence })
	if sequence != "" && len(on) > 1 && fitInGrid(frames, rules) {
		t.Fatalf("sequence %q is on sheets %v", sequence, on)
	}
}

// fitInGrid reports whether a sheet has a cell as large as the largest of sprites for each.
func fitInGrid(sprites []Sprite, rules Rules) bool {
	var w, h int
	for _, s := range sprites {
		w, h = max(w, s.W), max(h, s.H)
	}
	inside := rules.MaxSide - gutter
	return inside/rules.CellSide(w)*(inside/rules.CellSide(h)) >= len(sprites)
}

// alike returns n different sprites of one size.
func alike(prefix string, n, w, h int) []Sprite {
	sprites := make([]Sprite, n)
	for i := range sprites {
		name := fmt.Sprintf("%s%05d", prefix, i)
		sprites[i] = Sprite{Name: name, Pixels: name, W: w, H: h}
	}
	return sprites
}

func inSequence(name string, sprites []Sprite) []Sprite {
	for i := range sprites {
		sprites[i].Sequence = name
	}
	return sprites
}

func sizesOf(sheets []Sheet) string {
	var sizes []string
	for _, sheet := range sheets {
		sizes = append(sizes, fmt.Sprintf("%dx%d", sheet.W, sheet.H))
	}
	return strings.Join(sizes, " ")
}

// drawSprite makes a sprite that may be blank, a copy of one of others, or a frame.
func drawSprite(t *rapid.T, name string, others []Sprite, rules Rules) Sprite {
	longest := rules.Room(rules.MaxSide) / rapid.SampledFrom([]int{8, 8, 4, 4, 4, 2, 1}).Draw(t, "scale")
	side := rapid.IntRange(1, longest)
	s := Sprite{Name: name, W: side.Draw(t, "w"), H: side.Draw(t, "h")}
	s.Pixels = fmt.Sprintln(name, s.W, s.H)
	switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
	case kind == 7:
		s.Pixels, s.W, s.H = Blank, 1, 1
	case kind > 7 && len(others) > 0:
		twin := rapid.SampledFrom(others).Draw(t, "twin")
		s.Pixels, s.W, s.H = twin.Pixels, twin.W, twin.H
	}
	s.Sequence = rapid.SampledFrom([]string{"", "", "", "a", "b", "c", "d", "e", "f", "g"}).Draw(t, "sequence")
	return s
}

func drawStyle(t *rapid.T) asset.Style {
	style := rapid.SampledFrom([]asset.Style{{}, {}, {Extrusion: 2, Align: 2}, {Extrusion: 4, Align: 4}, {Extrusion: 4, Align: 8}, {Extrusion: 16, Align: 32}}).Draw(t, "style")
	style.Cut = rapid.Bool().Draw(t, "cut")
	return style
}

func drawGroup(t *rapid.T) (sprites []Sprite, rules Rules) {
	rules.MaxSide = rapid.SampledFrom([]int{64, 256, 2048}).Draw(t, "maxSide")
	rules.Style = drawStyle(t)
	for i := range 61 - rapid.IntRange(1, 60).Draw(t, "fewer") {
		sprites = append(sprites, drawSprite(t, fmt.Sprint("s", i), sprites, rules))
	}
	return sprites, rules
}
