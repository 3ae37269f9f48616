package history_test

import (
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/target"
)

func pin(a teamtest.Artist, number int) (history.ReleaseInfo, error) {
	return history.Pin(a.T.Context(), a.Dir, a.Remote(), number)
}

func unpin(a teamtest.Artist, number int) {
	a.T.Helper()
	_, err := history.Unpin(a.T.Context(), a.Dir, a.Remote(), number)
	teamtest.Must(a.T, err)
}

// wantPinned ends the test unless a game that opens a link sees just this art.
func wantPinned(t *testing.T, s *teamtest.Team, link target.Link, want art) {
	t.Helper()
	mirror := teamtest.InFolder(t)
	for key, content := range s.Files() {
		mirror.Put(key, content)
	}
	mirror.Put("manifest.json", string(s.Fetch(link.Manifest)))
	mirror.WantLive(want)
}

func TestEachReleaseHasAnImmutableManifestBeforeItIsLive(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Artist(teamtest.FirstArt())
	first := ann.Publish(options{}).Receipt.Link
	s.Writes()
	if planned := ann.Draw(art{bridge: 5}).Publish(teamtest.DryRun()).Receipt.Link; planned.Manifest != "" {
		t.Errorf("a dry run offers %v, which is not there", planned)
	}
	second := ann.Publish(options{}).Receipt.Link
	writes := s.Writes()
	if at := slices.Index(writes, "PUT "+second.Manifest); at < 0 || at > slices.Index(writes, "PUT manifest.json") {
		t.Errorf("it wrote %q", writes)
	}
	headers, err := s.Bucket.Headers(t.Context(), second.Manifest)
	if err != nil || !strings.Contains(headers.CacheControl, "immutable") {
		t.Errorf("it is stored with %+v (%v)", headers, err)
	}
	wantPinned(t, s, first, teamtest.FirstArt())
	wantPinned(t, s, second, teamtest.FirstArt().With(art{bridge: 5}))

	if again := ann.Publish(options{}).Receipt.Link; again != second {
		t.Errorf("an unchanged publish gives %v for %v", again, second)
	}
	teamtest.WantList(t, s.Writes())
}

func TestALostImmutableManifestIsFoundAndPublishedAgain(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt())
	link := ann.Publish(options{}).Receipt.Link
	s.Lose(link.Manifest)
	v, err := history.Verify(t.Context(), ann.Dir, history.VerifyOptions{Remote: ann.Remote()})
	teamtest.Must(t, err)
	teamtest.WantWords(t, v.Problems(), link.Manifest)
	teamtest.WantList(t, ann.Publish(options{}).Receipt.Uploaded, link.Manifest)
}

func TestAPruneSparesAPinnedReleaseAndNamesTheManifestsThatItTakes(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := veteran(s)
		releases, err := history.List(t.Context(), ann.Dir, ann.Remote())
		teamtest.Must(t, err)
		pinned, err := pin(ann, 1)
		teamtest.Must(t, err)
		plan := planPrune(ann, newest(1))
		if !slices.Equal(plan.Links, []target.Link{releases[1].Link}) {
			t.Errorf("it would take %v of %+v", plan.Links, releases)
		}
		prune(ann, plan)
		wantHistory(ann, "3 live", "1")
		teamtest.WantWords(t, rollback(ann, 0), "no release from before")
		wantPinned(t, s, pinned.Link, teamtest.FirstArt())

		unpin(ann, 1)
		prune(ann, planPrune(ann, newest(1)))
		teamtest.WantList(t, s.KeysIn("manifest."), slices.Sorted(slices.Values([]string{releases[0].Manifest, "manifest.json"}))...)
	})
}

func TestAPruneKeepsAManifestThatALaterReleaseShares(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := veteran(s)
	link := ann.Draw(art{bridge: 4}).Publish(options{}).Receipt.Link
	plan := planPrune(ann, newest(1))
	if len(plan.Releases) != 3 || len(plan.Links) != 2 || slices.Contains(plan.Links, link) {
		t.Errorf("it would take releases %v, and %v", plan.Releases, plan.Links)
	}
	prune(ann, plan)
	wantPinned(t, s, link, teamtest.FirstArt())
}

func TestAPinAndAPruneDoNotUndercutEachOther(t *testing.T) {
	t.Run("a pin after the plan", func(t *testing.T) {
		ann := veteran(teamtest.InFake(t))
		plan := planPrune(ann, newest(1))
		pinned, err := pin(ann, 1)
		teamtest.Must(t, err)
		prune(ann, plan)
		wantPinned(t, ann.Team, pinned.Link, teamtest.FirstArt())
	})
	t.Run("a pin during the deletes", func(t *testing.T) {
		ann := veteran(teamtest.InFake(t))
		refusal := make(chan error, 1)
		ann.Before("POST", func() {
			_, err := pin(ann, 1)
			refusal <- err
		})
		prune(ann, planPrune(ann, newest(1)))
		teamtest.WantWords(t, <-refusal, "A prune is deleting")
		teamtest.WantList(t, ann.KeysIn("releases/pin"))
	})
}

func TestAReleaseThatIsNotWholeCannotBePinned(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := veteran(s)
	s.Lose(bridge)
	_, err := pin(ann, 1)
	teamtest.WantWords(t, err, "cannot be pinned", bridge)
	teamtest.WantList(t, s.KeysIn("releases/pin"))
}

func TestAPruneStopsAtAPinnedReleaseWhoseRecordIsDamaged(t *testing.T) {
	s := teamtest.InFolder(t)
	_, err := pin(veteran(s), 1)
	teamtest.Must(t, err)
	s.Put(s.KeysIn("releases/000001")[0], "{}")
	bob := s.Artist(nil)
	_, err = history.PlanPrune(t.Context(), bob.Dir, bob.Remote(), newest(1))
	teamtest.WantWords(t, err, "Release 1 is pinned")
	unpin(bob, 1)
	planPrune(bob, newest(1))
}

func TestAReleaseOfVersion1GetsItsManifestFromAPinOrARollback(t *testing.T) {
	s := openStored(t)
	releases, err := history.List(t.Context(), s.ann.Dir, s.ann.Remote())
	if err != nil || releases[0].Manifest != "" {
		t.Errorf("the history offers %+v (%v)", releases[0], err)
	}
	pinned, err := pin(s.ann, 1)
	teamtest.Must(t, err)
	restored, err := history.Rollback(t.Context(), s.ann.Dir, s.ann.Remote(), 3)
	teamtest.Must(t, err)
	prune(s.ann, planPrune(s.ann, newest(0)))
	wantPinned(t, s.Team, pinned.Link, storedRelease(1))
	wantPinned(t, s.Team, restored.Link, storedRelease(3))
}
