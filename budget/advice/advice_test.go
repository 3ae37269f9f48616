package advice_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

var duel = budget.Match{Factions: []string{"a", "b"}}

// duelStudio has 2.56 MB of idles in the match and 5.76 MB in all, besides a little for stills.
func duelStudio(t *testing.T) studio {
	s := newStudio(t)
	for _, unit := range []string{"A/[big] one", "b/other", "c/absent"} {
		s.write("animations/"+unit+"/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}, "attack": {"columns": 2, "rows": 1}}}`)
		s.save("animations/"+unit+"/idle.png", bake(2, 1, 400, 400, figure(image.Rect(30, 20, 330, 380), 9)))
		s.save("animations/"+unit+"/attack.png", bake(2, 1, 400, 400, figure(image.Rect(10, 20, 350, 380), 9)))
	}
	return s
}

// realBytes decodes what a device would hold, and trusts no recorded size.
func realBytes(s studio, r *pipeline.Result, scale float64) (total size.DecodedBytes) {
	for key, e := range r.Entries {
		if pictures := e.Pictures(); e.Encoded() && !strings.HasPrefix(key, "animations/c/") {
			for len(pictures) > 1 && pictures[0].Scale > scale {
				pictures = pictures[1:]
			}
			held := s.original(r, pictures[0]).Bounds()
			total += size.DecodedBytes(held.Dx() * held.Dy() * 4)
		}
	}
	return total
}

func TestAdviceSavesWhatItPredicts(t *testing.T) {
	s := duelStudio(t)
	r := s.pack()
	before := realBytes(s, r, 1)
	for _, c := range []struct {
		ceiling size.DecodedBytes
		want    string
	}{
		{5_000_000, "shrink! tight! shrink_to! shrink_to!"},
		{2_500_000, "shrink! tiers! shrink_to! shrink_to! tight!"},
		{700_000, "tight+shrink+tiers! tiers shrink shrink_to shrink_to tight"},
		{100_000, "tight+shrink+tiers tiers shrink shrink_to shrink_to tight"},
	} {
		device := budget.Device{Name: "test", Ceiling: c.ceiling}
		advice := r.Advise(duel, device)
		if got := sketch(advice); got != c.want {
			t.Errorf("ceiling %v: got %s, want %s", c.ceiling, got, c.want)
		}
		if !slices.IsSortedFunc(advice, func(a, b pipeline.Advice) int { return int(b.Saves - a.Saves) }) {
			t.Errorf("ceiling %v: not largest first: %+v", c.ceiling, advice)
		}
		for _, a := range advice {
			s.must(a.Apply(s.dir))
			rebuilt := s.pack()
			after := rebuilt.Library().Judge(duel, device)
			if saved := before - realBytes(s, rebuilt, after.Scale); saved != a.Saves || after.Text() != a.After.Text() || after.Better(a.Before) != a.Enough {
				t.Errorf("%s: predicted %d and %q, got %d and %q", a.Title, a.Saves, a.After.Text(), saved, after.Text())
			}
			s.must(os.Remove(filepath.Join(s.dir, project.SettingsFile)))
		}
	}
}

// sketch lists the keys that each advice changes, with ! if it is enough.
func sketch(advice []pipeline.Advice) string {
	var words []string
	for _, a := range advice {
		var keys []string
		for _, c := range a.Changes {
			keys = append(keys, strings.TrimPrefix(c.Key, "animations."))
		}
		words = append(words, strings.Join(keys, "+")+map[bool]string{true: "!"}[a.Enough])
	}
	return strings.Join(words, " ")
}

func TestNoAdviceWhenAllFitsOrNothingHelps(t *testing.T) {
	s := newStudio(t)
	s.save("units/a/x.png", bake(1, 1, 40, 40, figure(image.Rect(0, 0, 40, 40), 0)))
	if got := s.pack().Advise(duel, budget.Device{Ceiling: 100}); len(got) != 0 {
		t.Errorf("no setting shrinks an atlas: got %+v", got)
	}
	if got := duelStudio(t).pack().Advise(duel, budget.Reporting(4)); len(got) != 0 {
		t.Errorf("it all fits: got %+v", got)
	}
}

func TestAdviceLeavesArtThatIsNotHere(t *testing.T) {
	s := minerStudio(t)
	s.build("animations/dwarves")
	s.must(os.Remove(filepath.Join(s.dir, miner+"walk_sw_45.png")))
	r, match, device := s.pack(), budget.Match{Factions: []string{"dwarves"}}, budget.Device{Ceiling: 100_000}
	advice := r.Advise(match, device)
	if absent := r.Absent(r.Library().Report(match, device)); absent != 1 || len(advice) == 0 {
		t.Fatalf("got %d absent and %+v", absent, advice)
	}
	for _, a := range advice {
		s.must(a.Apply(s.dir))
		if got := s.pack().Library().Judge(match, device).Decoded; got != a.Before.Decoded-a.Saves {
			t.Errorf("%s: predicted %d, got %d", a.Title, a.Before.Decoded-a.Saves, got)
		}
		s.must(os.Remove(filepath.Join(s.dir, project.SettingsFile)))
	}
}

// BenchmarkBudget starts from a build's entries, as the window does after each change.
func BenchmarkBudget(b *testing.B) {
	r := pipeline.Result{Entries: lock.Entries{}}
	picture := func(scale float64, w, h int) lock.Picture {
		return lock.Picture{Scale: scale, Size: format.Size{W: w, H: h}, Format: "png", Files: map[string]digest.File{"png": {Bytes: 90_000}}}
	}
	for n := range 12_000 {
		unit, name := n*261/12_000, []string{"idle", "walk", "attack"}[n%3]
		r.Entries[fmt.Sprintf("animations/faction%d/unit%d/%s_%d.png", unit/13, unit, name, n)] = lock.Entry{
			Kind: lock.Baked, Animation: &lock.BakedFacts{Name: name}, Picture: picture(1, 1536, 2048), Tiers: []lock.Picture{picture(0.5, 768, 1024)},
		}
	}
	for b.Loop() {
		library := r.Library()
		worst := library.Pairings(nil, budget.Devices()).Worst()
		if report := library.Report(worst.Match, worst.Device); len(report.Units) != 26 || report.Outcome != budget.Over {
			b.Fatalf("got %d units: %s", len(report.Units), report.Text())
		}
	}
}

func TestLibraryDescribesWhatIsPublished(t *testing.T) {
	s := minerStudio(t)
	for i, name := range []string{"fighter", "fighter-die-1", "fighter-die-2", "fighter-king", "scout/run", "scout/sit", "walk_1", "walk_2"} {
		s.save("units/Dwarves/"+name+".png", bake(1, 1, 12, 12, figure(image.Rect(i, 0, i+4, 12), 0)))
	}
	match, device := budget.Match{Factions: []string{"dwarves"}}, budget.Reporting(0)
	if got := s.pack().Library().Report(match, device); got.Unencoded != 5 {
		t.Errorf("before a build, got %d sheets unencoded", got.Unencoded)
	}
	_, index := s.build("units/dwarves")
	s.must(os.RemoveAll(filepath.Join(s.dir, project.Animations)))
	report := s.pack().Library().Report(match, device)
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
	settings, err := project.ParseSettings([]byte("devices = [{name = 'TV', ceiling_mb = 120.5}, {name = 'Tablet', memory_gb = 3}]"))
	devices := pipeline.Devices(settings)
	if want := []budget.Device{{Name: "TV", Ceiling: 120_500_000}, {Name: "Tablet", Ceiling: 450_000_000}}; err != nil || !slices.Equal(devices[len(budget.Devices()):], want) {
		t.Errorf("got %v, %v", devices, err)
	}
}
