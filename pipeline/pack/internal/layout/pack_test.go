package layout

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPackKeepsTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sprites, rules := drawGroup(t)
		sheets := Pack(sprites, rules)
		checkSheets(t, sheets, sprites, rules)
		if last := sheets[len(sheets)-1].Number; last != len(sheets)-1 {
			t.Fatalf("the last of %d sheets has number %d", len(sheets), last)
		}
		for _, s := range sprites {
			checkTogether(t, sheets, sprites, s.Sequence, rules)
		}
	})
}

func TestPackIgnoresInputOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sprites, rules := drawGroup(t)
		shuffled := rapid.Permutation(sprites).Draw(t, "shuffled")
		if a, b := Pack(sprites, rules), Pack(shuffled, rules); !reflect.DeepEqual(a, b) {
			t.Fatalf("got %v, then %v", a, b)
		}
	})
}

func TestPackStoresEqualStillsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sprites, rules := drawGroup(t)
		sheets := Pack(inSequence("", sprites), rules)
		for _, s := range sprites {
			if on := sheetsOf(sheets, func(p Placed) bool { return p.Pixels == s.Pixels }); len(on) != 1 {
				t.Fatalf("%v is on sheets %v", s, on)
			}
		}
	})
}

func TestPackKeepsSequencesThatShareAFrameTogether(t *testing.T) {
	// Each alone fills a 256 px sheet, which would otherwise be the cheapest split.
	sprites := slices.Concat(inSequence("walk", alike("w", 4, 125, 125)), inSequence("run", alike("r", 4, 125, 125)), alike("still", 1, 500, 500))
	sprites[4].Pixels = sprites[0].Pixels
	sheets := Pack(sprites, plain(512))
	checkSheets(t, sheets, sprites, plain(512))
	if on := sheetsOf(sheets, func(p Placed) bool { return p.Sequence != "" }); len(on) != 1 {
		t.Errorf("the sequences are on sheets %v", on)
	}
}

func TestPackChoosesTheFewestBytes(t *testing.T) {
	for name, c := range map[string]struct {
		sprites []Sprite
		want    string
	}{
		"nothing":                {nil, ""},
		"one pixel":              {alike("s", 1, 1, 1), "8x8"},
		"exact fit":              {alike("s", 4, 61, 61), "128x128"},
		"one pixel too wide":     {alike("s", 1, 125, 124), "256x128"},
		"wide strip":             {alike("s", 1, 2044, 20), "2048x32"},
		"tall strip":             {alike("s", 1, 20, 1000), "32x1024"},
		"largest":                {alike("s", 2, 2044, 2044), "2048x2048 2048x2048"},
		"a split that saves":     {alike("s", 17, 250, 250), "1024x1024 256x256"},
		"a split that is petty":  {alike("s", 5, 28, 28), "128x64"},
		"a sequence stays whole": {inSequence("walk", alike("s", 17, 250, 250)), "2048x1024"},
		"a sequence too long":    {inSequence("walk", alike("s", 65, 250, 250)), "2048x2048 256x256"},
	} {
		sheets := Pack(c.sprites, plain(2048))
		checkSheets(t, sheets, c.sprites, plain(2048))
		if got := sizesOf(sheets); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// Thousands of sprites pass the limits on gaps, on the pool and on the search.
func TestPackFillsSheetsOfALargeGroup(t *testing.T) {
	sprites := generated(6000, 40)
	sheets := Pack(sprites, plain(512))
	checkSheets(t, sheets, sprites, plain(512))
	if got := occupancy(sheets); got < 0.9 {
		t.Errorf("sprites and gutters cover %.2f of %s", got, sizesOf(sheets))
	}
	sprites = generated(3000, 24)
	checkSheets(t, Pack(sprites, plain(1024)), sprites, plain(1024))
}
