package layout

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestACutSheetIsAboutWhatItHolds(t *testing.T) {
	for name, c := range map[string]struct {
		sprites []Sprite
		want    string
	}{
		"one pixel":    {alike("s", 1, 1, 1), "8x8"},
		"one portrait": {alike("s", 1, 635, 726), "640x732"},
		"a row":        {alike("s", 3, 598, 1000), "1804x1004"},
		"largest":      {alike("s", 2, 2044, 2044), "2048x2048 2048x2048"},
		"two strips":   {slices.Concat(alike("wide", 1, 1500, 100), alike("tall", 1, 96, 1500)), "1504x104 100x1504"},
	} {
		sheets := Pack(c.sprites, cut(2048))
		checkSheets(t, sheets, c.sprites, cut(2048))
		if got := sizesOf(sheets); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestCutSheetsAreFullWhateverTheCount(t *testing.T) {
	for _, n := range []int{40, 70, 150, 333, 1100} {
		sprites := generated(n, 60)
		sheets := Pack(sprites, cut(512))
		checkSheets(t, sheets, sprites, cut(512))
		if got := occupancy(sheets); got < 0.9 {
			t.Errorf("%d sprites and their gutters cover %.2f of %s", n, got, sizesOf(sheets))
		}
	}
}

func TestACutSheetGrowsAndShrinksWithNothingElseMoved(t *testing.T) {
	sprites := generated(200, 60)
	before := Pack(sprites, cut(2048))
	grown := checkUpdate(t, before, slices.Concat(sprites, alike("z", 1, 300, 9)), cut(2048))
	if len(grown) != 1 || sizesOf(grown) == sizesOf(before) || !slices.Equal(grown[0].Sprites[:200], before[0].Sprites) {
		t.Fatalf("%s became %s, or a sprite moved", sizesOf(before), sizesOf(grown))
	}
	if after := checkUpdate(t, grown, sprites, cut(2048)); !reflect.DeepEqual(after, before) {
		t.Errorf("%s went back to %s, or a sprite moved", sizesOf(before), sizesOf(after))
	}
}

func TestCutSheetsStayFullAsSpritesArriveOneByOne(t *testing.T) {
	all := generated(120, 100)
	sheets := Pack(all[:20], cut(2048))
	for n := 21; n <= len(all); n++ {
		sheets = Update(sheets, all[:n], cut(2048))
	}
	checkSheets(t, sheets, all, cut(2048))
	if len(sheets) > 2 || occupancy(sheets) < 0.85 {
		t.Errorf("they cover %.2f of %s", occupancy(sheets), sizesOf(sheets))
	}
}

func TestAnotherStyleIsLaidOutAfresh(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sprites, rules := drawGroup(t)
		earlier := plain(rules.MaxSide)
		earlier.Cut = !rules.Cut
		if got, want := Update(Pack(sprites, earlier), sprites, rules), Pack(sprites, rules); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
