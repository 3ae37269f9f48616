package pipeline_test

import (
	"strings"
	"testing"

	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
)

func TestSettingsThatNeedNoPixelsReachArtThatIsElsewhere(t *testing.T) {
	s := teamtest.InFake(t)
	bob := s.Artist(nil).PullLock(s.Founded())
	bob.Set(project.Set("export.pixi", true), project.Set("export.phaser", true), project.SetRule("units/elves", "anchor", []float64{0.5, 1}))
	s.Fake.Requests()
	p := bob.Publish(options{})
	for _, request := range s.Fake.Requests() {
		movesFile := strings.HasPrefix(request, "GET") || strings.HasPrefix(request, "PUT")
		if movesFile && !strings.HasSuffix(request, ".json") {
			t.Errorf("it moved pixels: %s", request)
		}
	}
	teamtest.WantList(t, p.Changes.Changed, project.SettingsFile)
	s.WantLive(teamtest.FirstArt())
	anchor, exports := s.Frame(archer).Anchor, s.Index("units/dwarves").Exports
	if p.Summary.Encoded > 0 || anchor == nil || *anchor != [2]float64{0.5, 1} || s.Frame(miner).Anchor != nil || exports == nil || exports.Phaser == "" {
		t.Errorf("it encoded %d, and published the anchor %v and the exports %+v", p.Summary.Encoded, anchor, exports)
	}
}

func TestAStaleSettingsFileDoesNotUndoATeammates(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob, cat := ann.Teammate(), ann.Clone()
	ann.Set(project.Set("export.pixi", true), project.SetRule("units/elves", "anchor", []float64{0.5, 1}))
	ann.Publish(options{})
	wantAnns := func() {
		t.Helper()
		if s.Frame(scout).Anchor == nil || s.Frame(archer).Anchor == nil || s.Index("units/dwarves").Exports == nil {
			t.Fatal("the anchors or the exports are gone")
		}
	}
	for _, stale := range []teamtest.Artist{bob.Draw(art{scout: 5}), cat, bob, cat} {
		teamtest.WantList(t, stale.Publish(options{}).Plan.Behind, project.SettingsFile)
		wantAnns()
	}
	bob.Set(project.Set("export.phaser", true))
	bob.Refused(options{}, project.SettingsFile, "both changed")

	bob.Write(project.SettingsFile, ann.Read(project.SettingsFile))
	teamtest.WantList(t, bob.Publish(options{}).Receipt.Uploaded)
	bob.Set(project.Set("export.pixi", false))
	bob.Publish(options{})
	if s.Index("units/dwarves").Exports != nil {
		t.Error("a change to the newest settings was not published")
	}
}
