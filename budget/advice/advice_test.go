package advice_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

var duel = budget.Match{Factions: []string{"a", "b"}}

// duelProject has 2.56 MB of idles in the match and 5.76 MB in all, besides a little for stills.
func duelProject(t *testing.T) projecttest.Project {
	s := projecttest.New(t)
	for _, unit := range []string{"A/[big] one", "b/other", "c/absent"} {
		s.Write("animations/"+unit+"/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}, "attack": {"columns": 2, "rows": 1}}}`)
		s.Save("animations/"+unit+"/idle.png", projecttest.Bake(2, 1, 400, 400, projecttest.Figure(image.Rect(30, 20, 330, 380), 9)))
		s.Save("animations/"+unit+"/attack.png", projecttest.Bake(2, 1, 400, 400, projecttest.Figure(image.Rect(10, 20, 350, 380), 9)))
	}
	return s
}

func advise(t testing.TB, r *pipeline.Result, m budget.Match, d budget.Device) []advice.Advice {
	t.Helper()
	list, err := advice.SizesOf(r).Advise(t.Context(), m, d)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// realBytes decodes what a device would hold, and trusts no recorded size.
func realBytes(s projecttest.Project, r *pipeline.Result, scale float64) (total size.DecodedBytes) {
	for key, e := range r.Catalog.Pictures() {
		if pictures := e.Tiers; !strings.HasPrefix(key, "animations/c/") {
			for len(pictures) > 1 && pictures[0].Scale > scale {
				pictures = pictures[1:]
			}
			held := s.Original(r, pictures[0]).Bounds()
			total += size.DecodedBytes(held.Dx() * held.Dy() * 4)
		}
	}
	return total
}

func TestAdviceSavesWhatItPredicts(t *testing.T) {
	s := duelProject(t)
	r := s.Pack()
	before := realBytes(s, r, 1)
	for _, c := range []struct {
		ceiling size.DecodedBytes
		want    string
	}{
		{5_000_000, "tight! shrink! shrink_to! shrink_to!"},
		{2_500_000, "tight! tiers! shrink! shrink_to! shrink_to!"},
		{800_000, "tight tight+tiers! tiers shrink shrink_to shrink_to"},
		{700_000, "tight tiers tight+tiers+shrink! shrink shrink_to shrink_to"},
		{100_000, "tight tiers tight+tiers+shrink shrink shrink_to shrink_to"},
	} {
		device := budget.Device{Name: "test", Ceiling: c.ceiling}
		offered := advise(t, r, duel, device)
		if got := sketch(offered); got != c.want {
			t.Errorf("ceiling %v: got %s, want %s", c.ceiling, got, c.want)
		}
		for _, a := range offered {
			s.Must(a.Apply(s.Dir))
			rebuilt := s.Pack()
			after := advice.Library(rebuilt.Catalog).Judge(duel, device)
			if saved := before - realBytes(s, rebuilt, after.Scale); saved != a.Saves || after.Text() != a.After.Text() || after.Better(a.Before) != a.Enough {
				t.Errorf("%s: predicted %d and %q, got %d and %q", a.Title, a.Saves, a.After.Text(), saved, after.Text())
			}
			s.Delete(project.SettingsFile)
		}
	}
}

// sketch lists the keys that each advice changes, with ! if it is enough.
func sketch(offered []advice.Advice) string {
	var words []string
	for _, a := range offered {
		var keys []string
		for _, c := range a.Changes {
			keys = append(keys, strings.TrimPrefix(c.Key, "animations."))
		}
		words = append(words, strings.Join(keys, "+")+map[bool]string{true: "!"}[a.Enough])
	}
	return strings.Join(words, " ")
}

func TestNoAdviceWhenAllFitsOrNothingHelps(t *testing.T) {
	s := projecttest.New(t)
	s.Save("units/a/x.png", pixelArt(60, 60))
	if got := advise(t, s.Pack(), duel, budget.Device{Ceiling: 100}); len(got) != 0 {
		t.Errorf("no setting shrinks a full sheet of pixel art: got %+v", got)
	}
	if got := advise(t, duelProject(t).Pack(), duel, budget.Reporting(4)); len(got) != 0 {
		t.Errorf("it all fits: got %+v", got)
	}
}

func TestAMatchThatFitsSmallIsToldWhatSharpensItForNothing(t *testing.T) {
	s := duelProject(t)
	s.Set(project.Set("animations.tiers", []float64{1, 0.5}))
	offered := advise(t, s.Pack(), duel, budget.Device{Ceiling: 3_000_000})
	if sketch(offered) != "tight" || offered[0].Before.Outcome != budget.Fits || offered[0].Gain() != "Loads at full size, not 50% size" {
		t.Errorf("got %+v", offered)
	}
}

func TestOneAngleIsOfferedWithTheHardestAnglesFigures(t *testing.T) {
	var sheets []budget.Sheet
	for angle, w := range map[string]int{"20": 10, "40": 12, "60": 11} {
		sheets = append(sheets, budget.Sheet{
			Path: "idle_" + angle, Group: "animations/a", Kind: budget.Baked, Unit: "a/x", Animation: "idle", Angle: angle,
			Tiers: []budget.Tier{{Scale: 1, W: w, H: 25}},
		})
	}
	library := budget.NewLibrary(sheets)
	offer := func(m budget.Match, ceiling size.DecodedBytes) *advice.Advice {
		return advice.OneAngle(library, library.Judge(m, budget.Device{Ceiling: ceiling}))
	}
	got := offer(duel, 2000)
	if got == nil || got.Saves != 2100 || !got.Enough || got.Price != advice.Free || !slices.Equal(got.After.Match.Angles, []string{"40"}) {
		t.Fatalf("got %+v", got)
	}
	if again, roomy := offer(got.After.Match, 100), offer(duel, 5000); again != nil || roomy != nil {
		t.Errorf("with an angle chosen it offers %+v, and with room for all %+v", again, roomy)
	}

	for i, s := range sheets {
		sheets[i].Tiers = append(s.Tiers, budget.Tier{Scale: 0.5, W: 1, H: 25})
	}
	library = budget.NewLibrary(sheets)
	if got := offer(duel, 2000); got == nil || got.Before.Outcome != budget.Fits || got.Gain() != "Loads at full size, not 50% size" {
		t.Errorf("for a match that fits only at a small tier, got %+v", got)
	}
}

func TestAdviceLeavesArtThatIsNotHere(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Build("animations/dwarves")
	s.Delete(projecttest.Miner + "walk_sw_45.png")
	r, match, device := s.Pack(), budget.Match{Factions: []string{"dwarves"}}, budget.Device{Ceiling: 100_000}
	offered := advise(t, r, match, device)
	if absent := advice.Absent(r, advice.Library(r.Catalog).Report(match, device)); absent != 1 || len(offered) == 0 {
		t.Fatalf("got %d absent and %+v", absent, offered)
	}
	for _, a := range offered {
		s.Must(a.Apply(s.Dir))
		if got := advice.Library(s.Pack().Catalog).Judge(match, device).Decoded; got != a.Before.Decoded-a.Saves {
			t.Errorf("%s: predicted %d, got %d", a.Title, a.Before.Decoded-a.Saves, got)
		}
		s.Delete(project.SettingsFile)
	}
}

// BenchmarkBudget starts from a build's catalog, as the window does after each change.
func BenchmarkBudget(b *testing.B) {
	catalog := asset.Catalog{}
	tier := func(scale float64, w, h int) asset.Tier {
		file := asset.Variant{Format: "png", File: digest.File{Bytes: 90_000}}
		return asset.Tier{Scale: scale, Size: format.Size{W: w, H: h}, Original: file, Winner: &file}
	}
	for n := range 12_000 {
		unit, name := n*261/12_000, []string{"idle", "walk", "attack"}[n%3]
		path := fmt.Sprintf("animations/faction%d/unit%d/%s_%d.png", unit/13, unit, name, n)
		group := format.GroupOf(path)
		catalog.Edit(group).Sources[path] = asset.Source{Assets: []asset.Asset{{Kind: asset.KindBaked, Baked: &asset.Baked{Animation: name}}}}
		catalog.Edit(group).Pictures[path] = asset.Picture{Kind: asset.KindBaked, Group: group, Tiers: []asset.Tier{tier(1, 1536, 2048), tier(0.5, 768, 1024)}}
	}
	for b.Loop() {
		library := advice.Library(catalog)
		worst := library.Pairings(budget.Match{}, budget.Devices()).Worst()
		if report := library.Report(worst.Match, worst.Device); len(report.Units) != 26 || report.Outcome != budget.Over {
			b.Fatalf("got %d units: %s", len(report.Units), report.Text())
		}
	}
}

func TestLibraryDescribesWhatIsPublished(t *testing.T) {
	s := projecttest.WithMiner(t)
	for i, name := range []string{"fighter", "fighter-die-1", "fighter-die-2", "fighter-king", "scout/run", "scout/sit", "walk_1", "walk_2"} {
		s.Save("units/Dwarves/"+name+".png", projecttest.Bake(1, 1, 12, 12, projecttest.Figure(image.Rect(i, 0, i+4, 12), 0)))
	}
	match, device := budget.Match{Factions: []string{"dwarves"}}, budget.Reporting(0)
	if got := advice.Library(s.Pack().Catalog).Report(match, device); got.Unencoded != 5 {
		t.Errorf("before a build, got %d sheets unencoded", got.Unencoded)
	}
	_, index := s.Build("units/dwarves")
	s.Delete(project.Animations)
	report := advice.Library(s.Pack().Catalog).Report(match, device)
	// Each sprite is an eighth of the atlas. The miner, whose files are gone, has a still and nine cells.
	atlas := index.Atlases[0]
	eighth := atlas.Size.W * atlas.Size.H * 4 / 8
	got, want := map[string]int{}, map[string]int{
		"dwarves/miner": 10 * 64 * 48 * 4, "dwarves/fighter": 3 * eighth, "dwarves/fighter-king": eighth, "dwarves/scout": 2 * eighth, "dwarves/walk": 2 * eighth,
	}
	for _, u := range report.Units {
		got[u.Name] = int(u.Decoded)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if last := report.Sheets[len(report.Sheets)-1]; report.Unencoded != 0 || int64(last.Download) != atlas.Bytes {
		t.Errorf("got %+v with %d unencoded, and the index says %d bytes", last, report.Unencoded, atlas.Bytes)
	}
}

func TestDevicesFromTheSettings(t *testing.T) {
	settings, err := project.ParseSettings([]byte("devices = [{name = 'TV', ceiling_mb = 120.5, gpu = 'bc7'}, {name = 'Tablet', memory_gb = 3}]"))
	devices := advice.Devices(settings)
	if want := []budget.Device{{Name: "TV", Ceiling: 120_500_000, GPU: size.BC7}, {Name: "Tablet", Ceiling: 450_000_000}}; err != nil || !slices.Equal(devices[len(budget.Devices()):], want) {
		t.Errorf("got %v, %v", devices, err)
	}
}

func TestAdviceNeverScalesPixelArt(t *testing.T) {
	s := projecttest.New(t)
	for _, unit := range []string{"a/one", "b/other"} {
		s.Write("animations/"+unit+"/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}}}`)
		s.Save("animations/"+unit+"/idle.png", projecttest.Bake(2, 1, 400, 400, func(_ int, at image.Point) color.NRGBA {
			return color.NRGBA{R: uint8(at.X % 3 * 100), G: uint8(at.Y % 2 * 200), A: 255}
		}))
	}
	small := budget.Device{Name: "test", Ceiling: 2_000_000}
	if offered := advise(t, s.Pack(), duel, small); len(offered) > 0 {
		t.Errorf("got %s", sketch(offered))
	}
	s.Set(project.SetRule("animations", "lossless", false))
	if len(advise(t, s.Pack(), duel, small)) == 0 {
		t.Error("once it is let go there is still no advice")
	}
}
