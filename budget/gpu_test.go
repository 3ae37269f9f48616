package budget_test

import (
	"fmt"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/size"
)

type textures = map[size.GPUFormat]budget.Texture

var factionA = budget.Match{Factions: []string{"a"}}

func TestAPhoneOrDesktopGetsTheWorseOfTheTwo(t *testing.T) {
	astc, bc7 := budget.Texture{BlockW: 8, BlockH: 8, Download: 30}, budget.Texture{BlockW: 4, BlockH: 4, Download: 70}
	for _, c := range []struct {
		has  textures
		want string
	}{
		{textures{size.ASTC: astc, size.BC7: bc7}, "bc7 6400 70"},
		{textures{size.ASTC: {Stays: "floor"}, size.BC7: bc7}, "astc 25600 10"},
		{textures{size.ASTC: astc}, " 25600 10"},
	} {
		library := budget.NewLibrary([]budget.Sheet{baked("a/x", "idle", 0, []budget.Tier{{Scale: 1, W: 80, H: 80, Download: 10, GPU: c.has}})})
		r := library.Report(factionA, budget.Reporting(0))
		if got := fmt.Sprintf("%s %d %d", r.GPU, r.Held, r.Download); got != c.want || r.Decoded != 25600 || r.Units[0].Cost != r.Cost || r.Preload.Bytes != r.Held {
			t.Errorf("got %q, want %q: %+v", got, c.want, r)
		}
	}
}

func TestAVerdictRestsOnTheEstimatesThatChoseItsTier(t *testing.T) {
	tiers := func(estimated ...bool) (list []budget.Tier) {
		for i, side := range []int{80, 40, 20} {
			texture := budget.Texture{BlockW: 4, BlockH: 4, Estimated: estimated[i]}
			list = append(list, budget.Tier{Scale: float64(side) / 80, W: side, H: side, GPU: textures{size.ASTC: texture}})
		}
		return list
	}
	// The idle fits at half size.
	phone := budget.Device{Ceiling: 4000, GPU: size.ASTC}
	for want, sheets := range map[string][2][]budget.Tier{
		"false 0": {tiers(false, false, true), tiers(true, false, true)},
		"true 1":  {tiers(true, false, true), tiers(true, false, true)},
		"true 2":  {tiers(false, true, false), tiers(false, true, false)},
	} {
		library := budget.NewLibrary([]budget.Sheet{baked("a/x", "idle", 0, sheets[0]), baked("a/x", "attack", 0, sheets[1])})
		if got := fmt.Sprint(library.Judge(factionA, phone).Estimated, len(library.Guesses(factionA, phone))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
