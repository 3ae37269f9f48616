package budget_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spritekiln/budget"
	"spritekiln/budget/size"
)

func one(w, h int, download size.FileBytes) []budget.Tier {
	return []budget.Tier{{Scale: 1, W: w, H: h, Download: download}}
}

func baked(unit, animation string, n int, tiers []budget.Tier) budget.Sheet {
	faction, _, _ := strings.Cut(unit, "/")
	return budget.Sheet{
		Path: fmt.Sprintf("animations/%s/%s_%d.png", unit, animation, n), Group: "animations/" + faction,
		Kind: budget.Baked, Unit: unit, Animation: animation, Tiers: tiers,
	}
}

func part(name string, decoded size.DecodedBytes, download size.FileBytes, preloaded size.DecodedBytes) budget.Part {
	return budget.Part{Name: name, Cost: budget.Cost{Decoded: decoded, Held: decoded, Download: download}, Preloaded: preloaded}
}

func TestReportAccountsForEveryByte(t *testing.T) {
	library := budget.NewLibrary([]budget.Sheet{
		{Path: "atlases/units-a-0.png", Group: "units/a", Kind: budget.Atlas, Tiers: one(10, 10, 100), Sprites: []budget.Sprite{
			{Path: "units/a/x.png", Unit: "a/x", Area: 10}, {Path: "units/a/y_1.png", Unit: "a/y", Area: 10}, {Path: "units/a/y_2.png", Unit: "a/y", Area: 10},
		}},
		{Path: "animations/a/x/still.png", Group: "animations/a", Kind: budget.Still, Unit: "a/x", Tiers: one(5, 5, 7)},
		baked("a/x", "attack", 0, []budget.Tier{{Scale: 1, W: 10, H: 25, Download: 50, Unencoded: true}}),
		baked("a/x", "idle", 0, one(10, 5, 20)), baked("a/x", "idle", 1, one(10, 5, 30)),
		baked("b/z", "idle", 0, one(1, 1, 1)), baked("c/idler", "idle", 0, one(99, 99, 99)),
		{Path: "atlases/terrain-sand-0.png", Group: "terrain/sand", Kind: budget.Atlas, Tiers: one(2048, 2048, 140_000)},
		{Path: "artwork/title.png", Group: "artwork/common", Kind: budget.Loose, Tiers: one(10, 10, 5)},
	})
	r := library.Report(budget.Match{Factions: []string{"b", "a"}}, budget.Reporting(4))
	if want := []budget.Part{part("a", 1900, 207, 900), part("b", 4, 1, 4)}; !reflect.DeepEqual(r.Factions, want) {
		t.Errorf("factions: got %+v", r.Factions)
	}
	if r.Shared != part("shared", 16_777_216, 140_000, 16_777_216) || r.Decoded != 16_779_120 || r.Download != 140_208 || r.Unencoded != 1 {
		t.Errorf("the terrain counts once and the artwork not at all: got %+v of %+v, %d unencoded", r.Shared, r.Cost, r.Unencoded)
	}
	x, y := r.Units[0], r.Units[1]
	got := []budget.Part{x.Part, x.Packed, x.Still, x.Animations[0].Part, x.Animations[1].Part, y.Part}
	want := []budget.Part{
		part("a/x", 1633, 140, 633), part("packed sprites", 133, 33, 133), part("still", 100, 7, 100),
		part("attack", 1000, 50, 0), part("idle", 400, 50, 400), part("a/y", 267, 67, 267),
	}
	if !slices.Equal(got, want) || x.Picture != "animations/a/x/still.png" || y.Picture != "units/a/y_1.png" {
		t.Errorf("units: got %+v, shown by %s and %s", got, x.Picture, y.Picture)
	}
	art := library.Report(budget.Match{Shared: []string{"artwork"}}, budget.Reporting(4))
	if art.Decoded != 400 || art.Preload.Bytes != 0 {
		t.Errorf("loose images count when named, and never preload: got %d and %d", art.Decoded, art.Preload.Bytes)
	}
	if f, s := library.Factions(), library.Shared(); fmt.Sprint(f, s) != "[a b c] [artwork/common terrain/sand]" {
		t.Errorf("got %v and %v", f, s)
	}
}

func TestVerdictTexts(t *testing.T) {
	tiers := []budget.Tier{{Scale: 1, W: 10_000, H: 10_000}, {Scale: 0.5, W: 5000, H: 5000}}
	library := budget.NewLibrary([]budget.Sheet{baked("a/x", "attack", 0, tiers), baked("a/x", "idle", 0, tiers), baked("a/x", "walk", 0, tiers)})
	for ceiling, want := range map[size.DecodedBytes]string{
		1200: "It all fits: the match takes 1,200 MB of the 1,200 MB ceiling.",
		1100: "The preload fits and the rest streams: the match takes 1,200 MB and the ceiling is 1,100 MB.",
		400:  "It all fits at 50% size: the match takes 300 MB of the 400 MB ceiling.",
		200:  "The idles fit at 50% size and the rest streams, some walks included: the match takes 300 MB and the ceiling is 200 MB.",
		100:  "Even the idles do not fit the 100 MB ceiling at 50% size: with the atlases and stills they take 100 MB, which is 20.0 MB more than the 80% of it that is preloaded.",
	} {
		if got := library.Judge(budget.Match{Factions: []string{"a"}}, budget.Device{Ceiling: ceiling * size.MB}).Text(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestACeilingIsSpokenOfAsItWasTyped(t *testing.T) {
	for mb, want := range map[float64]string{0.3: "0.3 MB", 5: "5 MB", 100: "100 MB", 120.5: "120.5 MB", 1100.025: "1,100.025 MB"} {
		d := budget.Limited("own", mb)
		if verdict := budget.NewLibrary(nil).Judge(budget.Match{}, d); !strings.Contains(verdict.Text(), "the "+want+" ceiling") || !strings.Contains(d.PreloadText(), "the "+want+" ceiling") {
			t.Errorf("%v: got %q and %q", mb, verdict.Text(), d.PreloadText())
		}
	}
}

func TestWorstPairing(t *testing.T) {
	// c is the largest faction, but it is b and d whose idles are too much.
	library := budget.NewLibrary([]budget.Sheet{
		baked("a/x", "idle", 0, one(10, 25, 0)), baked("b/x", "idle", 0, one(50, 25, 0)),
		baked("c/x", "attack", 0, one(900, 25, 0)), baked("d/x", "idle", 0, one(60, 25, 0)),
	})
	grid := library.Pairings(budget.Match{}, []budget.Device{{Name: "large", Ceiling: 20_000}, {Name: "small", Ceiling: 7000}})
	if w := grid.Worst(); len(grid) != 6 || w.Match.String() != "b v d" || w.Device.Name != "small" || w.Over != 5400 {
		t.Errorf("got %d pairings, and %+v", len(grid), w)
	}
	if w := library.Pairings(budget.Match{}, []budget.Device{{Ceiling: 1e6}}).Worst(); w.Match.String() != "c v d" || w.Outcome != budget.Fits {
		t.Errorf("when all fit, the fullest is the worst: got %+v", w)
	}
	if grid := budget.NewLibrary(nil).Pairings(budget.Match{}, budget.Devices()); len(grid) != 1 || grid.Worst().Outcome != budget.Fits {
		t.Errorf("an empty library: got %+v", grid)
	}
}

// largeMatch has 54 units of 512 px frames, in 8 directions and 3 angles. An idle has
// 4 frames, and a walk and an attack have 6.
func largeMatch() (sheets []budget.Sheet) {
	for n := range 54 {
		unit := fmt.Sprintf("%c/unit%02d", "ab"[n/27], n)
		still := baked(unit, "still", 0, one(128, 128, 0))
		still.Kind, still.Animation = budget.Still, ""
		sheets = append(sheets, still)
		for i, animation := range []string{"attack", "idle", "walk"} {
			var tiers []budget.Tier
			for side := 512; side >= 64; side /= 2 {
				tiers = append(tiers, budget.Tier{Scale: float64(side) / 512, W: []int{3, 2, 3}[i] * side, H: 2 * side})
			}
			for view := range 8 * 3 {
				s := baked(unit, animation, view, tiers)
				s.Direction, s.Angle = fmt.Sprint("d", view/3), fmt.Sprint(30+15*(view%3))
				sheets = append(sheets, s)
			}
		}
	}
	return sheets
}

func TestAnglesAndUnitsLetAPhoneLoadALargerTier(t *testing.T) {
	library := budget.NewLibrary(largeMatch())
	army := library.BakedUnits(budget.Match{Factions: []string{"a", "b"}})[21:33]
	for _, c := range []struct {
		angles, units []string
		// The preload is a still for each unit, and ten frames for each view.
		playing, views, side int
	}{
		{nil, nil, 54, 24, 64},
		{[]string{"45"}, nil, 54, 8, 128},
		{[]string{"45"}, army, 12, 8, 256},
	} {
		r := library.Report(budget.Match{Factions: []string{"a", "b"}, Angles: c.angles, Units: c.units}, budget.Reporting(2))
		want := size.DecodedBytes(c.playing * (128*128 + c.views*10*c.side*c.side) * 4)
		if r.Scale != float64(c.side)/512 || r.Preload.Bytes != want || len(r.Units) != c.playing {
			t.Errorf("%v and %d units: got %d bytes at %v, want %d at %d px", c.angles, len(r.Units), r.Preload.Bytes, r.Scale, want, c.side)
		}
		t.Logf("%v, %d units: %s preloaded. %s", c.angles, c.playing, r.Preload.Bytes, r.Text())
	}
}

func TestPairingsAgreeWithTheirReports(t *testing.T) {
	library := budget.NewLibrary(append(largeMatch(), baked("c/x", "idle", 0, one(10, 10, 0))))
	for _, row := range library.Pairings(budget.Match{Angles: []string{"30"}, Units: []string{"a/unit03", "c"}}, budget.Devices()) {
		if r := library.Report(row[0].Match, row[0].Device); !reflect.DeepEqual(r.Verdict, row[0]) || len(r.Units) > 2 {
			t.Errorf("the grid has %+v, and the report %+v with %d units", row[0], r.Verdict, len(r.Units))
		}
	}
}

func TestOwnDevicesJoinOrReplaceThePresets(t *testing.T) {
	got := budget.Devices(budget.Device{Name: "TV", Ceiling: 1}, budget.Device{Name: "safari or firefox", Ceiling: 300 * size.MB})
	const want = "[{2 GB phone 400 MB astc} {4 GB phone 600 MB astc} {safari or firefox 300 MB } {8 GB phone or desktop 1,100 MB either} {TV 1 B }]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func drawSheets(t *rapid.T) (sheets []budget.Sheet) {
	for n := range rapid.IntRange(0, 40).Draw(t, "sheets") {
		unit := rapid.SampledFrom([]string{"a/x", "a/y", "b/x", "c/x"}).Draw(t, "unit")
		w := rapid.IntRange(4, 60).Draw(t, "w")
		s := baked(unit, rapid.SampledFrom([]string{"idle", "walk", "attack", ""}).Draw(t, "animation"), n, one(w, 7, size.FileBytes(w)))
		if s.Animation == "" {
			s.Kind, s.Unit, s.Sprites = budget.Atlas, "", []budget.Sprite{{Unit: unit, Area: w}, {Unit: unit + "2", Area: 13}, {Unit: unit}}
		} else if scale := rapid.SampledFrom([]float64{1, 0.5, 0.25}).Draw(t, "tier"); scale < 1 {
			s.Tiers = append(s.Tiers, budget.Tier{Scale: scale, W: int(float64(w) * scale), H: 3})
		}
		sheets = append(sheets, s)
	}
	return sheets
}

func TestFiguresAgreeWithEachOther(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	rapid.Check(t, func(t *rapid.T) {
		ceiling := rapid.Int64Range(0, 20_000).Draw(t, "ceiling")
		r := budget.NewLibrary(drawSheets(t)).Report(budget.Match{Factions: []string{"a", "b"}}, budget.Device{Ceiling: size.DecodedBytes(ceiling)})
		var all, planned, ofUnits size.DecodedBytes
		var idleLeftOut, walkPlanned bool
		for _, s := range r.Sheets {
			all += size.DecodedBytes(s.W * s.H * 4)
			if s.Preloaded {
				planned += size.DecodedBytes(s.W * s.H * 4)
			}
			idleLeftOut = idleLeftOut || !s.Preloaded && (s.Animation == "idle" || s.Kind == budget.Atlas)
			walkPlanned = walkPlanned || s.Preloaded && s.Animation == "walk"
		}
		for _, u := range r.Units {
			ofUnits += u.Decoded
		}
		switch {
		case r.Decoded != all || ofUnits != all || r.Preload.Bytes != planned:
			t.Fatalf("sheets come to %d and units to %d, with %d planned: %+v", all, ofUnits, planned, r)
		case int64(planned)*5 > ceiling*4:
			t.Fatalf("%d is past 80%% of %d", planned, ceiling)
		case idleLeftOut && walkPlanned:
			t.Fatalf("a walk went before an idle: %v", r.Preload.Sheets)
		case r.Outcome != budget.Fits && idleLeftOut != (r.Outcome == budget.Over):
			t.Fatalf("the plan contradicts the verdict: %+v", r)
		}
	})
}

// BenchmarkRecompute is all that the Budget view needs after a build, for 261
// units in 12,000 sheets. The report's match holds every one of them.
func BenchmarkRecompute(b *testing.B) {
	sheets := make([]budget.Sheet, 12_000)
	for n := range sheets {
		unit := n * 261 / len(sheets)
		sheets[n] = baked(fmt.Sprintf("faction%d/unit%d", unit/13, unit), []string{"idle", "walk", "attack"}[n%3], n,
			[]budget.Tier{{Scale: 1, W: 1536, H: 2048}, {Scale: 0.5, W: 768, H: 1024}})
	}
	for b.Loop() {
		library := budget.NewLibrary(sheets)
		library.Pairings(budget.Match{}, budget.Devices()).Worst()
		if r := library.Report(budget.Match{Factions: library.Factions()}, budget.Device{Ceiling: 40_000 * size.MB}); len(r.Units) != 261 || len(r.Preload.Sheets) != 8000 {
			b.Fatalf("got %d units and a plan of %d", len(r.Units), len(r.Preload.Sheets))
		}
	}
}
