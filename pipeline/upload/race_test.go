package upload_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/teamtest"
)

func TestThePublishThatLosesARaceMergesAgain(t *testing.T) {
	for _, founded := range []bool{false, true} {
		s := teamtest.InFake(t)
		want := art{tower: 5, "icons/coin": 6}
		releases := 2
		if founded {
			s.Founded()
			want = want.With(teamtest.FirstArt())
			releases++
		}
		s.Before("PUT manifest.json", s.Artist(art{tower: 5}).Meanwhile)
		p := s.Artist(art{"icons/coin": 6}).Publish(options{})
		s.WantLive(want)
		teamtest.WantList(t, p.Changes.Added, "icons/coin.png")
		if kept := s.KeysIn("releases/"); len(kept) != releases {
			t.Errorf("release %d is live, and the history is %q", p.Receipt.Number, kept)
		}
	}
}

func TestLosingARaceOverOneFileIsAConflict(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Founded()
	bob := ann.Teammate().Draw(art{bridge: 11})
	s.Before("PUT manifest.json", ann.Draw(art{bridge: 10}).Meanwhile)
	_, err := bob.Try(options{})
	teamtest.WantWords(t, err, bridge, "both changed")
	bob.Refused(options{}, bridge, "both changed")
	s.WantLive(teamtest.FirstArt().With(art{bridge: 10}))
}

func TestRacingPublishersAllGetIn(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		want := teamtest.FirstArt()
		var racers []teamtest.Artist
		for i := range uint8(4) {
			own := art{fmt.Sprintf("units/f%d/grunt", i): 10 + i, fmt.Sprint("artwork/p", i): 20 + i}
			racers = append(racers, ann.Clone().Draw(own))
			want = want.With(own)
			racers[i].MustBuild()
		}
		var all sync.WaitGroup
		for _, racer := range racers {
			all.Go(racer.Meanwhile)
		}
		all.Wait()
		s.WantLive(want)
		releases, err := history.List(t.Context(), ann.Dir, s.Remote())
		if err != nil || !releases[0].Live || len(slices.DeleteFunc(releases, func(p history.ReleaseInfo) bool { return p.Aside })) != 5 {
			t.Errorf("the history is %+v: %v", releases, err)
		}
	})
}
