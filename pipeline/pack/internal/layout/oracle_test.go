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
)

// TestMain fixes the seed, so that every run tries the same cases unless
// -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// checkSheets proves by brute force that sheets hold exactly sprites, by the rules.
func checkSheets(t rapid.TB, sheets []Sheet, sprites []Sprite, maxSide int) {
	t.Helper()
	var found []Sprite
	for i, sheet := range sheets {
		if sheet.Number < 0 || i > 0 && sheet.Number <= sheets[i-1].Number {
			t.Fatalf("sheet %d has number %d", i, sheet.Number)
		}
		checkSheet(t, sheet, maxSide)
		for _, p := range sheet.Sprites {
			found = append(found, p.Sprite)
		}
	}
	if !slices.Equal(sortedByName(found), sortedByName(sprites)) {
		t.Fatalf("placed %v, want %v", found, sprites)
	}
}

func checkSheet(t rapid.TB, sheet Sheet, maxSide int) {
	t.Helper()
	for _, side := range []int{sheet.W, sheet.H} {
		if side > maxSide || bits.OnesCount(uint(side)) != 1 {
			t.Fatalf("sheet %d is %d × %d", sheet.Number, sheet.W, sheet.H)
		}
	}
	if len(sheet.Sprites) == 0 || !slices.IsSortedFunc(sheet.Sprites, func(a, b Placed) int { return cmp.Compare(a.Name, b.Name) }) {
		t.Fatalf("sheet %d is empty or unsorted: %v", sheet.Number, sheet.Sprites)
	}
	for i, a := range sheet.Sprites {
		if !a.Rect().Inset(-Gutter).In(image.Rect(0, 0, sheet.W, sheet.H)) {
			t.Fatalf("%v is too near the edge of %d × %d", a, sheet.W, sheet.H)
		}
		for _, b := range sheet.Sprites[:i] {
			if a.Pixels == b.Pixels && a.Rect() != b.Rect() {
				t.Fatalf("%v and %v are equal but stored twice", a, b)
			}
			if a.Pixels != b.Pixels && a.Rect().Inset(-Gutter).Overlaps(b.Rect()) {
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
func checkTogether(t rapid.TB, sheets []Sheet, sprites []Sprite, sequence string, maxSide int) {
	t.Helper()
	frames := slices.DeleteFunc(slices.Clone(sprites), func(s Sprite) bool { return s.Sequence != sequence })
	on := sheetsOf(sheets, func(p Placed) bool { return p.Sequence == sequence })
	if sequence != "" && len(on) > 1 && fitInGrid(frames, maxSide) {
		t.Fatalf("sequence %q is on sheets %v", sequence, on)
	}
}

// fitInGrid reports whether a sheet has a cell as large as the largest of sprites for each.
func fitInGrid(sprites []Sprite, maxSide int) bool {
	var w, h int
	for _, s := range sprites {
		w, h = max(w, s.W), max(h, s.H)
	}
	return (maxSide-Gutter)/(w+Gutter)*((maxSide-Gutter)/(h+Gutter)) >= len(sprites)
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
func drawSprite(t *rapid.T, name string, others []Sprite, maxSide int) Sprite {
	longest := Room(maxSide) / rapid.SampledFrom([]int{8, 8, 4, 4, 4, 2, 1}).Draw(t, "scale")
	side := rapid.IntRange(1, longest)
	s := Sprite{Name: name, W: side.Draw(t, "w"), H: side.Draw(t, "h")}
	s.Pixels = fmt.Sprint(name, s.W, s.H)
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

func drawGroup(t *rapid.T) (sprites []Sprite, maxSide int) {
	maxSide = rapid.SampledFrom([]int{64, 256, 2048}).Draw(t, "maxSide")
	for i := range 61 - rapid.IntRange(1, 60).Draw(t, "fewer") {
		sprites = append(sprites, drawSprite(t, fmt.Sprint("s", i), sprites, maxSide))
	}
	return sprites, maxSide
}
