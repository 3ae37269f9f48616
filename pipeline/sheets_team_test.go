package pipeline_test

import (
	"maps"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
)

var tighterSheets = []project.Change{
	project.Set("pack.power_of_two", false), project.Set("pack.padding", 8), project.Set("pack.tiers", []float64{1, 0.5}),
}

func wantTighterSheets(t *testing.T, c asset.Catalog, tiers int) {
	t.Helper()
	for key, p := range c.Pictures() {
		styled := p.Kind != asset.KindSheet || p.Style.Cut && p.Style.Align == 8
		if !styled || len(p.Tiers) != tiers || !p.Encoded() {
			t.Errorf("%s has %d tiers, want %d, and the style %+v", key, len(p.Tiers), tiers, p.Style)
		}
	}
}

func TestPackSettingsReachArtThatIsOnlyOnTheTarget(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := s.Artist(nil).PullLock(ann)
	bob.Set(tighterSheets...)
	wantTighterSheets(t, bob.Publish(options{}).Catalog, 2)
	s.WantLive(teamtest.FirstArt())

	// She has all the art, and the old settings.
	p := ann.Draw(art{archer: 9}).Publish(options{})
	wantTighterSheets(t, p.Catalog, 2)
	s.WantLive(teamtest.FirstArt().With(art{archer: 9}))
	if p.Summary.Encoded != 2 {
		t.Errorf("one edit encoded %d pictures, want its sheet and that sheet's tier", p.Summary.Encoded)
	}
}

func TestAChangeOfTiersEncodesOnlyTheNewOnes(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt())
	ann.Set(tighterSheets...)
	pictures := len(maps.Collect(ann.Publish(options{}).Catalog.Pictures()))
	bob := s.Artist(nil).PullLock(ann)
	bob.Write(project.SettingsFile, ann.Read(project.SettingsFile))
	for _, step := range []struct {
		tiers   []float64
		encoded int
	}{{[]float64{1, 0.5, 0.25}, pictures}, {[]float64{1}, 0}} {
		bob.Delete(project.CacheDir)
		bob.Set(project.Set("pack.tiers", step.tiers))
		p := bob.Publish(options{})
		wantTighterSheets(t, p.Catalog, len(step.tiers))
		s.WantLive(teamtest.FirstArt())
		if p.Summary.Encoded != step.encoded {
			t.Errorf("the tiers %v encoded %d, want %d", step.tiers, p.Summary.Encoded, step.encoded)
		}
	}
}

func TestABuildUnderStaleSettingsDoesNotUnsettleTheLiveSheets(t *testing.T) {
	for _, change := range tighterSheets {
		s := teamtest.InFolder(t)
		ann := s.Founded()
		bob := ann.Clone()
		bob.Publish(options{})
		ann.Set(change)
		ann.Publish(options{})
		// A sprite that arrives later lies where no fresh layout would put it.
		const first = "units/elves/aaa"
		live := ann.Draw(art{first: 7}).Publish(options{}).Catalog
		bob.Draw(art{first: 7, archer: 9}).MustBuild()
		_, got, _ := bob.Publish(options{}).Catalog.SheetOf(first)
		if _, want, _ := live.SheetOf(first); got != want {
			t.Errorf("under %+v it moved from %v to %v", change, want.Rect, got.Rect)
		}
	}
}
