package upload_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
)

func TestAStaleLockNeitherDropsNorReverts(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		bob := ann.clone()
		ann.draw(art{archer: 10, bridge: 11, tower: 12}).publish(options{})
		want := firstArt().with(art{archer: 10, bridge: 11, tower: 12, miner: 13})
		wantWords(t, bob.draw(art{miner: 13}).publish(options{}).Problems, "their work stays live", bridge)
		s.wantLive(want)
		for _, a := range []artist{bob, ann, bob} {
			a.build()
			wantList(t, a.publish(options{}).Uploaded)
		}
	})
}

func TestAFreshLockBesideStaleArtRevertsOnlyOnRequest(t *testing.T) {
	s := fakeStudio(t)
	ann := s.founded()
	bob := ann.clone()
	ann.draw(art{archer: 10, bridge: 11}).publish(options{})
	bob.pullLock(ann).draw(art{druid: 12})
	bob.refused(options{AllowRemovals: true}, "earlier version", bridge)
	wantWords(t, bob.publish(options{}).Problems, "earlier version", "--overwrite")
	s.wantLive(firstArt().with(art{archer: 10, bridge: 11, druid: 12}))
	bob.publish(options{Overwrite: true})
	s.wantLive(firstArt().with(art{druid: 12}))
	wantList(t, ann.publish(options{}).Uploaded)
}

func TestAnArtistMayUndoTheirOwnEdit(t *testing.T) {
	s := folderStudio(t)
	ann := s.artist(art{"animations/elves/ent/idle": 5})
	for _, version := range []uint8{1, 2, 1} {
		ann.write("animations/elves/ent/unit.json", fmt.Sprintf(`{"animations": {"idle": {"columns": 2, "rows": 2, "fps": %d}}}`, version))
		p := ann.draw(art{archer: version, bridge: version}).publish(options{})
		s.wantLive(art{archer: version, bridge: version})
		if fps := p.Release.Entries["animations/elves/ent/unit.json"].Unit.Animations["idle"].FPS; fps != float64(version) {
			t.Errorf("fps is %g, want %d", fps, version)
		}
	}
}

func TestBothChangingAFileStopsUntilOneIsChosen(t *testing.T) {
	for keep, shade := range map[lock.Side]uint8{lock.Mine: 11, lock.Theirs: 10} {
		for _, name := range []string{bridge, archer} {
			s := folderStudio(t)
			ann := s.founded()
			bob := ann.clone().draw(art{name: 11, tower: 12})
			ann.draw(art{name: 10}).publish(options{})
			bob.refused(options{}, name+".png", "both changed", "--keep mine")
			bob.refused(options{Keep: lock.Both}, name+".png")
			bob.publish(options{Keep: keep})
			ann.publish(options{})
			s.wantLive(firstArt().with(art{name: shade, tower: 12}))
		}
	}
}

func TestTheSameChangeOnBothSidesIsNoConflict(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	bob := ann.clone()
	ann.draw(art{archer: 10, bridge: 11}).publish(options{})
	wantList(t, bob.draw(art{archer: 10, bridge: 11}).publish(options{}).Uploaded)
}

func TestBothChangingASheetStopsUntilTheyAreJoined(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		const queen = "units/elves/queen"
		ann := s.founded()
		bob := ann.clone().draw(art{scout: 11, druid: 0})
		bob.remove(druid)
		ann.draw(art{archer: 10, queen: 12}).publish(options{})
		p := bob.refused(options{}, "atlases/units-elves-0.png", scout, queen, "--keep both")
		if len(p.Conflicts) != 1 || !p.Conflicts[0].Joinable() {
			t.Errorf("conflicts are %+v", p.Conflicts)
		}
		wantList(t, bob.refused(options{Keep: lock.Mine}, "--allow-removals").Removals, queen+".png")
		bob.publish(options{Keep: lock.Both})
		s.wantLive(firstArt().with(art{archer: 10, scout: 11, queen: 12, druid: 0}))
		wantList(t, bob.publish(options{}).Uploaded)
		wantList(t, ann.publish(options{}).Uploaded)
	})
}

func TestJoiningASheetLeavesOtherConflictsToASecondAnswer(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	bob := ann.clone().draw(art{scout: 11, bridge: 21})
	ann.draw(art{archer: 10, bridge: 20}).publish(options{})
	bob.refused(options{Keep: lock.Both}, bridge, "--keep both,mine")
	bob.publish(options{Keep: lock.Both, Rest: lock.Mine})
	s.wantLive(firstArt().with(art{archer: 10, scout: 11, bridge: 21}))
}

func TestTwoSheetsOfOneAtlasChangeApart(t *testing.T) {
	const one, two = "units/elves/big-oak", "units/elves/big-ash"
	s := folderStudio(t)
	ann := s.artist(art{one: 1, two: 2})
	ann.publish(options{})
	bob := ann.clone()
	ann.draw(art{one: 3}).publish(options{})
	bob.draw(art{two: 4}).publish(options{})
	s.wantLive(art{one: 3, two: 4})
}

func TestAMachineWithNoneOfTheArtAddsAGroup(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		if p := s.artist(art{"units/orcs/grunt": 5}).pullLock(ann).publish(options{}); p.Summary.Encoded != 1 || p.Summary.Sprites != 4 {
			t.Errorf("got %+v", p.Summary)
		}
		s.artist(art{"units/men/knight": 6}).publish(options{})
		s.wantLive(firstArt().with(art{"units/orcs/grunt": 5, "units/men/knight": 6}))
	})
}

func TestOneFileInAGroupThatIsNotHereJoinsItsSprites(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		s.artist(art{scout: 5}).pullLock(s.founded()).publish(options{})
		cat := s.artist(art{"units/elves/queen": 6})
		cat.build()
		cat.publish(options{Repack: true})
		s.wantLive(firstArt().with(art{scout: 5, "units/elves/queen": 6}))
	})
}

func TestDroppingSpritesThatCannotBeCarriedNeedsAYes(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		bob := s.artist(art{scout: 5}).pullLock(s.founded())
		must(t, s.bucket.Delete(t.Context(), s.keysIn("atlases/units-elves")))
		wantList(t, bob.refused(options{}, archer, druid, "--allow-removals").Removals, archer+".png", druid+".png")
		wantList(t, bob.publish(options{AllowRemovals: true}).Changes.Removed, archer+".png", druid+".png")
		s.wantLive(firstArt().with(art{scout: 5, archer: 0, druid: 0}))
	})
}

func TestAnotherFileOfTheSameNameIsNotReplacedUnasked(t *testing.T) {
	s := folderStudio(t)
	s.founded()
	s.artist(art{bridge: 9}).refused(options{}, bridge, "both changed")
	s.artist(art{archer: 9}).refused(options{}, archer, "both changed")
	s.artist(art{"artwork/Bridge": 9}).refused(options{}, bridge, "same name")
}

func TestADeletedLockDoesNotMakeAnArtistTheirOwnRival(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded().draw(art{archer: 10, bridge: 11})
	must(t, os.Remove(ann.path(lock.File)))
	ann.publish(options{})
	s.wantLive(firstArt().with(art{archer: 10, bridge: 11}))
}

func TestAFileStaysPublishedUntilItIsRemoved(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		stale := ann.clone()
		_, err := pipeline.Remove(t.Context(), ann.dir, []string{bridge})
		wantWords(t, err, "still in this folder")
		_, err = pipeline.Remove(t.Context(), ann.dir, []string{"artwork/brige"})
		wantWords(t, err, "artwork/brige", "no art of that name")

		wantList(t, ann.draw(art{archer: 0, miner: 0, bridge: 0}).publish(options{}).Uploaded)
		ann.remove(archer, `.\units\Dwarves\`, ann.path(bridge+".png"))
		ann.publish(options{})
		s.wantLive(art{druid: 2})
		stale.publish(options{})
		s.wantLive(art{druid: 2})
	})
}

func TestRemovingNeedsNoArt(t *testing.T) {
	s := fakeStudio(t)
	bob := s.artist(nil).pullLock(s.founded())
	bob.remove(archer)
	bob.publish(options{})
	s.wantLive(firstArt().with(art{archer: 0}))
}

func TestRemovingWhatAnotherHasSinceChangedStops(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	bob := s.artist(nil).pullLock(ann)
	ann.draw(art{bridge: 9}).publish(options{})
	bob.remove(bridge)
	bob.refused(options{}, bridge, "both changed")
}

func TestAReleaseThatNamesAFileFoundNowhereIsRefused(t *testing.T) {
	onEveryTarget(t, func(_ *testing.T, s *studio) {
		ann := s.founded().draw(art{tower: 5})
		ann.build()
		s.artist(art{"icons/coin": 6}).pullLock(ann).refused(options{}, tower, "neither on this machine nor in the target")
	})
}

// Three artists draw, remove, pull and publish at random. Whatever they do, a
// publish brings in only new work, and takes out only what was removed.
func TestNobodysWorkDisappears(t *testing.T) {
	names := []string{archer, druid, scout, "units/elves/big-oak", miner, bridge, tower}
	published := 0
	for seed := range uint64(seeds) {
		random, s := rand.New(rand.NewPCG(seed, 1)), folderStudio(t)
		ann := s.founded()
		artists := []artist{ann, ann.clone(), s.artist(nil)}
		// unsent holds each artist's drawings since their last publish.
		unsent, removed, been := []art{{}, {}, {}}, map[string]bool{}, map[uint8]bool{1: true, 2: true, 3: true, 4: true}
		live, story := firstArt(), []string{fmt.Sprint("seed ", seed)}
		for step := range uint8(40) {
			who, name := random.IntN(3), names[random.IntN(len(names))]
			a, act := artists[who], []string{"draw", "draw", "draw", "publish", "publish", "join", "join", "build", "pull", "remove"}[random.IntN(10)]
			story = append(story, fmt.Sprint(who, " ", act, " ", name))
			switch act {
			case "draw":
				a.draw(art{name: 10 + step})
				unsent[who][name] = 10 + step
			case "build":
				_, err := pipeline.Build(t.Context(), a.dir, pipeline.Options{})
				must(t, err)
			case "pull":
				if from := artists[random.IntN(3)]; len(unsent[who]) == 0 && from.settled() {
					a.pullLock(from)
				}
			case "remove":
				_ = os.Remove(a.path(name + ".png"))
				if _, err := pipeline.Remove(t.Context(), a.dir, []string{name}); err == nil {
					removed[name] = true
				}
				delete(unsent[who], name)
			default:
				p, err := a.try(options{Keep: map[string]lock.Side{"join": lock.Both}[act]})
				next := s.play()
				if err != nil {
					if p == nil || len(p.Conflicts) == 0 && len(p.Removals) == 0 || !maps.Equal(next, live) {
						t.Fatalf("%q: %v", story, err)
					}
					continue
				}
				for _, name := range names {
					was, is := live[name], next[name]
					if mine, drew := unsent[who][name]; drew && is != mine || is != was && (is == 0 && !removed[name] || been[is] && !removed[name]) {
						t.Fatalf("%q: %s went from %d to %d; unsent %v\n%v", story, name, was, is, unsent[who], p.Problems)
					}
				}
				for shade := range maps.Values(next) {
					been[shade] = true
				}
				live, unsent[who], published = next, art{}, published+1
			}
		}
	}
	if published < 5*seeds {
		t.Errorf("only %d publishes went through", published)
	}
}

const seeds = 8

// settled reports whether an artist has a lock with nothing in it to publish.
func (a artist) settled() bool {
	entries, err := lock.Read(a.dir)
	return err == nil && len(entries) > 0 && entries.Pending().Len() == 0
}
