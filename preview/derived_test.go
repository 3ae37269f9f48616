package preview

import (
	"image"
	"image/color"
	"slices"
	"testing"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/source/sourcetest"
)

// derived packs files that give many sprites or sheets, or a changed one.
func derived(t *testing.T) *pipeline.Result {
	panel := figure(12, 12, image.Rect(1, 1, 11, 11))
	panel.SetNRGBA(5, 0, color.NRGBA{A: 255})
	panel.SetNRGBA(0, 5, color.NRGBA{A: 255})
	return packed(t, map[string]any{
		"spritekiln.toml":                       "[sources]\nworking_files = true\n[[rules]]\npath = 'icons/coin.png'\ngrid = {columns = 3}\nfps = 4\n",
		"units/elves/hero.aseprite":             string(sourcetest.Aseprite()),
		"icons/coin.png":                        string(sourcetest.Sheet(3, 1)),
		"icons/panel.9.png":                     panel,
		"animations/elves/archer.aseprite":      string(sourcetest.Aseprite()),
		"animations/elves/bat/walk.gif":         string(sourcetest.GIF(5, 20, 5)),
		"animations/elves/mage/walk/n/0001.png": sourcetest.Frame(1),
		"animations/elves/mage/walk/n/0002.png": sourcetest.Frame(2),
	})
}

func TestEveryKindPlaysWithItsOwnTiming(t *testing.T) {
	r := derived(t)
	const ms = time.Millisecond
	type shown struct {
		frame int
		left  time.Duration
	}
	after260 := map[string]shown{
		"animations/elves/archer/walk": {1, 40 * ms}, "animations/elves/archer/die": {1, 0}, "animations/elves/bat/walk": {2, 40 * ms},
		"animations/elves/mage/walk": {0, 40 * ms}, "units/elves/hero/walk": {1, 40 * ms}, "units/elves/hero/die": {1, 0}, "icons/coin": {1, 240 * ms},
	}
	all := Animations(r.Catalog, r.Project.Settings)
	for _, a := range all {
		if frame, left := a.Takes[0].After(0, 260*ms); (shown{frame, left}) != after260[a.Name] || a.MayBeVariants() {
			t.Errorf("%s shows frame %d for %v", a.Name, frame, left)
		}
	}
	if len(all) != len(after260) {
		t.Errorf("there are %d animations", len(all))
	}
}

func TestTheCropsOfOneFilesSpritesAreChecked(t *testing.T) {
	r := derived(t)
	sheets := Sheets(r.Catalog)
	if got, err := CheckCrops(t.Context(), r, sheets, r.Sources, nil, func(int) {}); err != nil || got.Matched != 10 || len(got.Faults) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	coins := sheets[0].Sprites
	coins[1].Cut = coins[0].Cut
	if got, _ := CheckCrops(t.Context(), r, sheets, r.Sources, nil, func(int) {}); len(got.Faults) != 1 || got.Faults[0].Path != "icons/coin_2" {
		t.Errorf("with a wrong crop: %+v", got)
	}
}

func TestAThumbnailShowsOneFrameOfTheRightArt(t *testing.T) {
	r := derived(t)
	for key, frame := range map[string]int{
		"icons/coin.png": 0, "icons/coin_3": 2, "units/elves/hero.aseprite": 0, "units/elves/hero/die_2": 5,
		"animations/elves/archer/die.png": 4, "animations/elves/mage/walk_n.png": 1,
	} {
		got, err := await(t, NewThumbnails(size.MB), SubjectIn(r, key), sourcetest.Side)
		if err != nil || got.RGBAAt(12, 12) != color.RGBA(sourcetest.Ink(frame)) {
			t.Errorf("%s does not show frame %d: %v", key, frame, err)
		}
	}
}

func TestAPartOfAFileLeadsToThatFile(t *testing.T) {
	r := derived(t)
	for key, file := range map[string]string{"units/elves/hero/die_2": "hero.aseprite", "animations/elves/archer/die.png": "archer.aseprite"} {
		if got := Scopes(r.Catalog, r.Project.Settings, key)[0].Name; got != file {
			t.Errorf("a rule for %s would be for %s", key, got)
		}
		if got := Clips(ArtAt(r.Catalog, key).Source); !slices.Equal(got, []Clip{{"walk", 4}, {"die", 2}}) {
			t.Errorf("%s has the clips %v", file, got)
		}
	}
}
