package history_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
)

// details describes what a game is told beside the pixels, without any file's name.
func details(s *teamtest.Team) string {
	ent := s.Index("animations/elves").Units["elves/ent"]
	idle := ent.Animations["idle"]
	facts := []any{ent.Tiles, ent.Data, ent.Still.Source, idle.Grid, idle.FPS, idle.Frame, idle.Extents, s.Index("sounds/common").Media}
	for _, tier := range idle.Sheets[0].Tiers {
		facts = append(facts, tier.Scale, tier.Size, tier.Frame)
	}
	for _, sprite := range []string{archer, druid, miner} {
		exports := cmp.Or(s.Index(format.GroupOf(sprite)).Exports, &format.Exports{})
		facts = append(facts, s.Frame(sprite).Anchor, len(exports.Pixi), exports.Phaser != "")
	}
	text, _ := json.Marshal(facts)
	return string(text)
}

// wantDetails expects all that version 1 told a game but for its half-size tier, which
// blurred pixel art.
func wantDetails(t *testing.T, s stored, before string) {
	t.Helper()
	want := strings.Replace(before, `0.5,{"w":8,"h":8},{"w":4,"h":4},`, "", 1)
	if got := details(s.Team); got != want {
		t.Errorf("a game is told\n%s\nand was told\n%s", got, want)
	}
}

func TestHistoryAndRollbackCrossTheVersions(t *testing.T) {
	s := openStored(t)
	wantHistory(s.ann, "6 aside", "5 live", "4 aside", "3", "2", "1")
	s.cat.Draw(art{"icons/gem": 20}).Publish(options{})
	wantHistory(s.ann, "7 live", "6 aside", "5", "4 aside", "3", "2", "1")
	teamtest.Must(t, rollback(s.ann, 0))
	s.WantLive(storedRelease(5))
	for _, number := range []int{1, 2, 3, 4, 6} {
		teamtest.Must(t, rollback(s.bob, number))
		s.WantLive(storedRelease(number))
	}
	teamtest.Must(t, rollback(s.bob, 7))
	s.WantLive(storedRelease(5).With(art{"icons/gem": 20}))
}

func TestPruneReadsRecordsOfVersion1(t *testing.T) {
	s := openStored(t)
	prune(s.ann, planPrune(s.ann, newest(2)))
	wantHistory(s.ann, "6 aside", "5 live", "4 aside", "3")
	teamtest.WantList(t, s.KeysIn(tower))
	for _, number := range []int{3, 4, 6, 5} {
		teamtest.Must(t, rollback(s.ann, number))
		s.WantLive(storedRelease(number))
	}

	s.ann.Publish(options{})
	prune(s.ann, planPrune(s.ann, newest(0)))
	wantHistory(s.ann, "7 live")
	s.WantLive(storedRelease(5).With(art{scout: 0}))
	dan := s.Artist(nil)
	dan.Delete(project.SettingsFile)
	// Verify counts every file of the release but its record.
	if v := wantFindings(dan); v.Checked != len(s.KeysIn(""))-1 {
		t.Errorf("the release has %d files, and the target keeps %q", v.Checked, s.KeysIn(""))
	}
}

func TestAnUnchangedPublishOverVersion1GivesPlayersTheSameArt(t *testing.T) {
	s := openStored(t)
	before := details(s.Team)
	if !strings.Contains(before, "[0.5,1],1,true") || !strings.Contains(before, `0.5,{"w":8,"h":8}`) {
		t.Fatalf("the stored release lacks its anchors, exports or tier: %s", before)
	}
	p := s.bob.Publish(options{})
	s.WantLive(storedRelease(5))
	wantDetails(t, s, before)
	if p.Changes.Len() > 0 {
		t.Errorf("it reports %+v", p.Changes)
	}
	teamtest.WantList(t, p.Plan.Behind, bridge+".png", tower+".png", archer+".png")
	teamtest.WantList(t, s.bob.Publish(options{}).Receipt.Uploaded)

	manifest := s.solo.Read("published/manifest.json")
	if p := s.solo.Publish(options{}); p.Changes.Len() > 0 || manifest == "" {
		t.Errorf("it reports %+v", p.Changes)
	}
	s.solo.WantLive(art{archer: 1, bridge: 4})
}

func TestTheFirstEditAfterVersion1IsAskedAboutOnlyWithoutEvidence(t *testing.T) {
	edit := art{archer: 30, bridge: 31}
	t.Run("the cache shows the base", func(t *testing.T) {
		s := openStored(t)
		s.ann.Draw(edit).Publish(options{})
		s.bob.Draw(art{druid: 32}).Publish(options{})
		s.WantLive(storedRelease(5).With(edit).With(art{druid: 32, scout: 0}))
	})
	t.Run("the target is the project's own", func(t *testing.T) {
		s := openStored(t)
		s.solo.Draw(edit).Publish(options{})
		s.solo.WantLive(edit)
	})
	t.Run("nothing shows the base", func(t *testing.T) {
		s := openStored(t)
		s.ann.Delete(project.CacheDir)
		s.ann.Draw(edit).Refused(options{}, archer, bridge, "[choose-side]")
	})
	t.Run("the edit is of an earlier version", func(t *testing.T) {
		openStored(t).bob.Draw(edit).Refused(options{}, archer, bridge, "[choose-side]")
	})
}

func TestRollbacksAndRemovalsOfVersion1Hold(t *testing.T) {
	for _, order := range [][]int{{0, 1, 2}, {1, 2, 0}, {2, 0, 1}} {
		for _, buildFirst := range []bool{false, true} {
			s := openStored(t)
			artists := []teamtest.Artist{s.ann, s.bob, s.cat}
			want := storedRelease(5)
			for _, who := range slices.Concat(order, order) {
				if buildFirst {
					artists[who].MustBuild()
				}
				if who == 0 {
					delete(want, scout)
				}
				artists[who].Publish(options{})
				s.WantLive(want)
			}
		}
	}
}

func TestARollbackThatOnlyTheLiveRecordOfVersion1RemembersHolds(t *testing.T) {
	s := openStored(t)
	s.Lose("releases/000004")
	s.Lose("releases/000006")
	teamtest.WantList(t, s.ann.Publish(options{}).Plan.Behind, miner+".png")
	s.WantLive(storedRelease(5).With(art{scout: 0}))
}

func TestAMachineWithOnlyALockOfVersion1LosesNothing(t *testing.T) {
	s := openStored(t)
	before := details(s.Team)
	dan := s.Artist(nil).PullLock(s.cat)
	dan.Write(project.SettingsFile, s.ann.Read(project.SettingsFile))
	dan.MustBuild()
	if planned := dan.Publish(teamtest.DryRun()).Problems; !strings.Contains(planned.Error(), "under the new defaults") {
		t.Errorf("the plan does not say that published art is encoded again: %v", planned)
	}
	dan.Delete(project.CacheDir)
	// Version 1 did not record how it encoded, so its pictures compete once more.
	for _, encoded := range []int{6, 0} {
		if p := dan.Publish(options{}); p.Summary.Encoded != encoded || p.Changes.Len() > 0 {
			t.Errorf("it encoded %d, and reports %+v", p.Summary.Encoded, p.Changes)
		}
	}
	s.WantLive(storedRelease(5))
	wantDetails(t, s, before)
	dan.Draw(art{"units/elves/queen": 20}).Publish(options{})
	s.WantLive(storedRelease(5).With(art{"units/elves/queen": 20}))
	wantDetails(t, s, before)
}

func TestAnchorsAndExportsOfVersion1OutliveAMachineWithoutTheSettings(t *testing.T) {
	s := openStored(t)
	before := details(s.Team)
	dan := s.Artist(art{"icons/gem": 20}).PullLock(s.cat)
	dan.Delete(project.SettingsFile)
	dan.Refused(options{}, project.SettingsFile, "anchors or exports")
	dan.Set(project.Set("export.pixi", true), project.Set("export.phaser", true))
	dan.Refused(options{}, project.SettingsFile, "anchors or exports", "[overwrite]")
	dan.Delete(project.SettingsFile)
	s.bob.Publish(options{})
	dan.Publish(options{})
	s.WantLive(storedRelease(5).With(art{"icons/gem": 20}))
	wantDetails(t, s, before)

	// They can be dropped on purpose, and a project that never had any is not held up.
	s = openStored(t)
	s.cat.Set(project.Set("export.pixi", false))
	settingsOnly := teamtest.Overwrite()
	settingsOnly.Only = []string{project.SettingsFile}
	s.cat.Publish(settingsOnly)
	s.WantLive(storedRelease(5))
	teamtest.WantList(t, s.Index("units/elves").Exports.Pixi)
	s.solo.Delete(project.SettingsFile)
	s.solo.Publish(options{})
}

func TestAReleaseOfVersion1CanBePromotedAndFetchedFrom(t *testing.T) {
	s := openStored(t)
	production := teamtest.InFake(t)
	_, err := promote(s.cat, production, history.PromoteOptions{Number: 4})
	teamtest.Must(t, err)
	production.WantLive(storedRelease(4))
	if got, want := details(production), details(s.Team); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	teamtest.WantList(t, pathsOf(fetch(s.bob, 0)), bridge+".png", archer+".png")
	if s.bob.Read(archer+".png") != s.ann.Read(archer+".png") {
		t.Error("the archer is not the live one")
	}
}
