package pipeline_test

import (
	"fmt"
	"os"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/workdir"
)

func TestAStaleLockNeitherDropsNorReverts(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		bob := ann.Teammate()
		ann.Draw(art{archer: 10, bridge: 11, tower: 12}).Publish(options{})
		want := teamtest.FirstArt().With(art{archer: 10, bridge: 11, tower: 12, miner: 13})
		teamtest.WantWords(t, bob.Draw(art{miner: 13}).Publish(options{}).Problems, "their work stays live", bridge)
		s.WantLive(want)
		for _, a := range []teamtest.Artist{bob, ann, bob} {
			a.MustBuild()
			teamtest.WantList(t, a.Publish(options{}).Receipt.Uploaded)
		}
	})
}

func TestAFreshLockBesideStaleArtRevertsOnlyOnRequest(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Founded()
	bob := ann.Teammate()
	ann.Draw(art{archer: 10, bridge: 11}).Publish(options{})
	bob.PullLock(ann).Draw(art{druid: 12})
	teamtest.WantList(t, bob.Publish(teamtest.AllowRemovals()).Plan.Behind, bridge+".png", archer+".png")
	teamtest.WantWords(t, bob.Publish(options{}).Problems, "is behind", "[fetch]")
	s.WantLive(teamtest.FirstArt().With(art{archer: 10, bridge: 11, druid: 12}))
	bob.Publish(teamtest.Overwrite())
	s.WantLive(teamtest.FirstArt().With(art{druid: 12}))
	teamtest.WantList(t, ann.Publish(options{}).Receipt.Uploaded)
}

func TestAnArtistMayUndoTheirOwnEdit(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(art{"animations/elves/ent/idle": 5})
	for _, version := range []uint8{1, 2, 1} {
		ann.Write("animations/elves/ent/unit.json", fmt.Sprintf(`{"animations": {"idle": {"columns": 2, "rows": 2, "fps": %d}}}`, version))
		p := ann.Draw(art{archer: version, bridge: version}).Publish(options{})
		s.WantLive(art{archer: version, bridge: version})
		if fps := ann.Asset(p.Result, "animations/elves/ent/unit.json").Unit.Animations["idle"].FPS; fps != float64(version) {
			t.Errorf("fps is %g, want %d", fps, version)
		}
	}
}

func TestBothChangingAFileStopsUntilOneIsChosen(t *testing.T) {
	for keep, shade := range map[merge.Side]uint8{merge.Mine: 11, merge.Theirs: 10} {
		for _, name := range []string{bridge, archer} {
			s := teamtest.InFolder(t)
			ann := s.Founded()
			bob := ann.Teammate().Draw(art{name: 11, tower: 12})
			ann.Draw(art{name: 10}).Publish(options{})
			bob.Refused(options{}, name+".png", "both changed", "[choose-side]")
			bob.Publish(teamtest.Keep(keep))
			ann.Publish(options{})
			s.WantLive(teamtest.FirstArt().With(art{name: shade, tower: 12}))
		}
	}
}

func TestTheSameChangeOnBothSidesIsNoConflict(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := ann.Teammate()
	ann.Draw(art{archer: 10, bridge: 11}).Publish(options{})
	teamtest.WantList(t, bob.Draw(art{archer: 10, bridge: 11}).Publish(options{}).Receipt.Uploaded)
}

func TestChangesToDifferentSpritesOfOneSheetMerge(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		const queen = "units/elves/queen"
		ann := s.Founded()
		bob := ann.Teammate().Draw(art{scout: 11, druid: 0})
		bob.Remove(druid)
		ann.Draw(art{archer: 10, queen: 12}).Publish(options{})
		bob.Publish(options{})
		s.WantLive(teamtest.FirstArt().With(art{archer: 10, scout: 11, queen: 12, druid: 0}))
		teamtest.WantList(t, bob.Publish(options{}).Receipt.Uploaded)
		teamtest.WantList(t, ann.Publish(options{}).Receipt.Uploaded)
	})
}

func TestOnlyTheFileThatBothChangedIsAskedAbout(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := ann.Teammate().Draw(art{scout: 11, bridge: 21})
	ann.Draw(art{archer: 10, bridge: 20}).Publish(options{})
	if asked := bob.Refused(options{}, bridge).Plan.Questions; len(asked) != 1 {
		t.Errorf("it asked %+v", asked)
	}
	bob.Publish(teamtest.Keep(merge.Mine))
	s.WantLive(teamtest.FirstArt().With(art{archer: 10, scout: 11, bridge: 21}))
}

func TestTwoSheetsOfOneAtlasChangeApart(t *testing.T) {
	const one, two = "units/elves/big-oak", "units/elves/big-ash"
	s := teamtest.InFolder(t)
	ann := s.Artist(art{one: 1, two: 2})
	ann.Publish(options{})
	bob := ann.Teammate()
	ann.Draw(art{one: 3}).Publish(options{})
	bob.Draw(art{two: 4}).Publish(options{})
	s.WantLive(art{one: 3, two: 4})
}

func TestAMachineWithNoneOfTheArtAddsAGroup(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		if p := s.Artist(art{"units/orcs/grunt": 5}).PullLock(ann).Publish(options{}); p.Summary.Encoded != 1 || p.Summary.Sprites != 4 {
			t.Errorf("got %+v", p.Summary)
		}
		s.Artist(art{"units/men/knight": 6}).Publish(options{})
		s.WantLive(teamtest.FirstArt().With(art{"units/orcs/grunt": 5, "units/men/knight": 6}))
	})
}

func TestOneFileInAGroupThatIsNotHereJoinsItsSprites(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		s.Artist(art{scout: 5}).PullLock(s.Founded()).Publish(options{})
		cat := s.Artist(art{"units/elves/queen": 6})
		cat.MustBuild()
		cat.Publish(options{Options: pipeline.Options{Repack: true}})
		s.WantLive(teamtest.FirstArt().With(art{scout: 5, "units/elves/queen": 6}))
	})
}

func TestALostSheetIsDrawnAgainFromItsSingleSprites(t *testing.T) {
	s := teamtest.InFake(t)
	bob := s.Artist(art{scout: 5}).PullLock(s.Founded())
	s.Lose("atlases/units-elves")
	bob.Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{scout: 5}))
}

func TestDroppingSpritesThatCannotBeCarriedNeedsAYes(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		bob := s.Artist(art{scout: 5}).PullLock(s.Founded())
		s.Lose("atlases/units-elves")
		s.Lose("units/elves/")
		if lost := bob.Refused(options{}, archer, druid, "[allow-removals]").Removals; len(lost) != 2 {
			t.Errorf("it would lose %+v", lost)
		}
		teamtest.WantList(t, bob.Publish(teamtest.AllowRemovals()).Changes.Removed, archer+".png", druid+".png")
		s.WantLive(teamtest.FirstArt().With(art{scout: 5, archer: 0, druid: 0}))
	})
}

func TestAnotherFileOfTheSameNameIsNotReplacedUnasked(t *testing.T) {
	s := teamtest.InFolder(t)
	s.Founded()
	s.Artist(art{bridge: 9}).Refused(options{}, bridge, "both changed")
	s.Artist(art{archer: 9}).Refused(options{}, archer, "both changed")
	s.Artist(art{"artwork/Bridge": 9}).Refused(options{}, bridge, "same name")
}

func TestADeletedLockDoesNotMakeAnArtistTheirOwnRival(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded().Draw(art{archer: 10, bridge: 11})
	teamtest.Must(t, os.Remove(ann.Path(lock.File)))
	ann.Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{archer: 10, bridge: 11}))
}

func TestAFileStaysPublishedUntilItIsRemoved(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		stale := ann.Clone()
		_, err := workdir.Remove(t.Context(), ann.Dir, []string{bridge})
		teamtest.WantWords(t, err, "still in this folder")
		_, err = workdir.Remove(t.Context(), ann.Dir, []string{"artwork/brige"})
		teamtest.WantWords(t, err, "artwork/brige", "no art of that name")

		teamtest.WantList(t, ann.Draw(art{archer: 0, miner: 0, bridge: 0}).Publish(options{}).Receipt.Uploaded)
		ann.Remove(archer, `.\units\Dwarves\`, ann.Path(bridge+".png"))
		ann.Publish(options{})
		s.WantLive(art{druid: 2})
		stale.Publish(options{})
		s.WantLive(art{druid: 2})
	})
}

func TestRemovingNeedsNoArt(t *testing.T) {
	s := teamtest.InFake(t)
	bob := s.Artist(nil).PullLock(s.Founded())
	bob.Remove(archer)
	bob.Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{archer: 0}))
}

func TestRemovingWhatAnotherHasSinceChangedStops(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := s.Artist(nil).PullLock(ann)
	ann.Draw(art{bridge: 9}).Publish(options{})
	bob.Remove(bridge)
	bob.Refused(options{}, bridge, "someone else has changed it")
}

func TestArtThatWasOnlyBuiltDoesNotTravelWithTheLock(t *testing.T) {
	teamtest.OnEveryTarget(t, func(_ *testing.T, s *teamtest.Team) {
		ann := s.Founded().Draw(art{tower: 5})
		ann.MustBuild()
		s.Artist(art{"icons/coin": 6}).PullLock(ann).Publish(options{})
		s.WantLive(teamtest.FirstArt().With(art{"icons/coin": 6}))
	})
}

func TestAnEarlierUnitFileDoesNotUndoTheTeams(t *testing.T) {
	const unit = projecttest.Miner + "unit.json"
	const earlier = `{"animations": {"idle": {"columns": 2, "rows": 1, "fps": 5}}}`
	s := teamtest.InFolder(t)
	wantIdle := func(columns int, fps float64) {
		t.Helper()
		if idle := s.Index("animations/dwarves").Units["dwarves/miner"].Animations["idle"]; idle.Columns != columns || idle.FPS != fps {
			t.Fatalf("players get %d columns at %g fps", idle.Columns, idle.FPS)
		}
	}
	ann := s.Artist(art{projecttest.Miner + "idle": 1})
	ann.Write(unit, earlier)
	ann.Publish(options{})
	bob := ann.Teammate()
	ann.Write(unit, `{"animations": {"idle": {"columns": 4, "rows": 1, "fps": 20}}}`)
	ann.Publish(options{})
	bob.Write(unit, earlier+"\r\n")
	for range 3 {
		teamtest.WantList(t, bob.Publish(options{}).Plan.Behind, unit)
		wantIdle(4, 20)
		bob.PullLock(ann).MustBuild()
	}
	bob.Publish(teamtest.Overwrite())
	wantIdle(2, 5)
}
