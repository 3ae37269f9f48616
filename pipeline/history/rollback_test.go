package history_test

import (
	"fmt"
	"testing"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/teamtest"
)

// veteran has published three releases, in which the bridge is 4, 5 and 6.
func veteran(s *teamtest.Team) teamtest.Artist {
	ann := s.Founded()
	ann.Draw(art{bridge: 5}).Publish(options{})
	ann.Draw(art{bridge: 6}).Publish(options{})
	return ann
}

func rollback(a teamtest.Artist, number int) error {
	_, err := history.Rollback(a.T.Context(), a.Dir, a.Remote(), number)
	return err
}

func wantHistory(a teamtest.Artist, want ...string) {
	a.T.Helper()
	releases, err := history.List(a.T.Context(), a.Dir, a.Remote())
	teamtest.Must(a.T, err)
	var got []string
	for _, r := range releases {
		got = append(got, fmt.Sprint(r.Number, map[bool]string{true: " live"}[r.Live], map[bool]string{true: " aside"}[r.Aside]))
	}
	teamtest.WantList(a.T, got, want...)
}

func TestRollbackWalksBackAndForth(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := veteran(s)
		for _, step := range []struct {
			number int
			shade  uint8
		}{{0, 5}, {0, 4}, {3, 6}, {2, 5}} {
			teamtest.Must(t, rollback(ann, step.number))
			s.WantLive(teamtest.FirstArt().With(art{bridge: step.shade}))
		}
		wantHistory(ann, "3 aside", "2 live", "1")
		teamtest.WantWords(t, rollback(ann, 9), "no release 9")
	})
}

func TestRollbackWritesOnlyItsMarkAndTheManifest(t *testing.T) {
	s := teamtest.InFake(t)
	ann := veteran(s)
	s.Writes()
	teamtest.Must(t, rollback(ann, 1))
	writes := s.Writes()
	teamtest.WantList(t, writes, "PUT "+s.KeysIn(format.RollbacksDir)[0], "PUT manifest.json")
	teamtest.WantWords(t, rollback(ann, 0), "no release from before")
}

func TestRollbackRefusesAReleaseThatIsNotWhole(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	old := s.KeysIn(bridge)
	ann.Draw(art{bridge: 5}).Publish(options{})
	teamtest.Must(t, s.Bucket.Delete(t.Context(), old))
	teamtest.WantWords(t, rollback(ann, 1), "cannot be restored", bridge)
	s.WantLive(teamtest.FirstArt().With(art{bridge: 5}))
}

func TestRollbackMendsADamagedManifest(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := veteran(s)
	teamtest.Must(t, s.Bucket.Put(t.Context(), "manifest.json", []byte(`{"vers`)))
	ann.Refused(options{}, "damaged", "[roll-back]")
	teamtest.Must(t, rollback(ann, 0))
	s.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
}

func TestRollbackDoesNotOverwriteAPublishThatCameBetween(t *testing.T) {
	s := teamtest.InFake(t)
	ann := veteran(s)
	s.Before("PUT manifest.json", s.Artist(art{tower: 7}).Meanwhile)
	teamtest.WantWords(t, rollback(ann, 1), "Someone published")
	s.WantLive(teamtest.FirstArt().With(art{bridge: 6, tower: 7}))
}

func TestARollbackHoldsUntilTheArtIsPublishedAgain(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := veteran(s)
	bob := s.Artist(art{tower: 7}).PullLock(ann)
	cat := s.Artist(art{"icons/coin": 8}).PullLock(ann)
	teamtest.Must(t, rollback(ann, 0))
	bob.Publish(options{})
	cat.Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{bridge: 5, tower: 7, "icons/coin": 8}))
	teamtest.WantWords(t, ann.Publish(options{}).Problems, "rolled back, and stays so", bridge, "[overwrite]")
	s.WantLive(teamtest.FirstArt().With(art{bridge: 5, tower: 7, "icons/coin": 8}))
	ann.Publish(teamtest.Overwrite())
	s.WantLive(teamtest.FirstArt().With(art{bridge: 6, tower: 7, "icons/coin": 8}))
	wantHistory(ann, "6 live", "5", "4", "3 aside", "2", "1")
}
