package preview

import (
	"image"
	"testing"
)

func TestCropsOfCutAndPaddedSheetsWithTiersMatch(t *testing.T) {
	r := packed(t, map[string]any{
		"spritekiln.toml":   "[pack]\npower_of_two = false\npadding = 8\ntiers = [0.5]\n[[rules]]\npath = \"**\"\nlossless = false\n",
		"units/elves/a.png": figure(30, 30, image.Rect(3, 4, 20, 28)), "units/elves/b.png": speckled(12, 9),
	})
	got, err := CheckCrops(t.Context(), r, Sheets(r.Catalog), r.Sources, nil, func(int) {})
	if err != nil || got.Matched != 2 || r.Summary.Images != 2 {
		t.Errorf("got %+v, %v, of %d images", got, err, r.Summary.Images)
	}
}
