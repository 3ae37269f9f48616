package project

import (
	"reflect"
	"testing"
)

func TestWhatARuleCovers(t *testing.T) {
	const file = "Units/Elves/archer [old]/walk_1.PNG"
	for pattern, want := range map[string]bool{
		file: true, "units": true, "UNITS/elves": true, "units/elves/archer [old]": true, "units/elves/archer [old]/walk_1": true,
		"**": true, "*.png": true, "walk_*": true, "walk_?": true, "units/*": true, "*/{elves,orcs}": true, "units/**/walk_1": true,
		"unit": false, "elves": false, "units/elves/archer": false, "units/elves/archer [old]/walk": false,
		"*.jpg": false, "units/*.png": false, "units/[": false, "units/{elves": false,
	} {
		if (Rule{Path: pattern}).Matches(file) != want {
			t.Errorf("%q: covered is not %v", pattern, want)
		}
	}
	if !(Rule{Path: "icons/ΟΔΟΣ"}).Matches("icons/ΟΔΟΣ.png") {
		t.Error("a Greek name does not cover its own file")
	}
}

func TestLaterRulesWinKeyByKey(t *testing.T) {
	s, err := ParseSettings([]byte(`rules = [
		{path = "icons", lossless = true, min_psnr = 40, quality = 80, anchor = [0, 1]},
		{path = "icons/big", lossless = false, min_score = 0, trim = false},
		{path = "*_height.png", data = true, trim = true},
		{path = "blend/plain.png", data = false},
	]`))
	if err != nil {
		t.Fatal(err)
	}
	foot := &[2]float64{0, 1}
	for path, want := range map[string]Treatment{
		"units/a.png":          {Trim: true, MinScore: 70},
		"icons/a.png":          {Trim: true, Lossless: true, Quality: 80, MinScore: 70, MinPSNR: 40, Anchor: foot},
		"icons/big/a.png":      {Lossy: true, Quality: 80, MinPSNR: 40, Anchor: foot},
		"terrain/a_height.png": {Data: true, MinScore: 70},
		"Blend/a.png":          {Data: true, MinScore: 70},
		"blend/plain.png":      {Trim: true, MinScore: 70},
		"blender/a.png":        {Trim: true, MinScore: 70},
	} {
		if got := s.Treatment(path); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", path, got)
		}
	}
}
