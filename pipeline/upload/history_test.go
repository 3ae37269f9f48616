package upload_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/upload"
)

// veteran has published three releases, in which the bridge is 4, 5 and 6.
func (s *studio) veteran() artist {
	ann := s.founded()
	ann.draw(art{bridge: 5}).publish(options{})
	ann.draw(art{bridge: 6}).publish(options{})
	return ann
}

func (a artist) rollback(number int) error {
	_, err := pipeline.Rollback(a.t.Context(), a.dir, a.remote(), number)
	return err
}

func (a artist) wantHistory(want ...string) {
	a.t.Helper()
	history, err := pipeline.History(a.t.Context(), a.dir, a.remote())
	must(a.t, err)
	var got []string
	for _, r := range history {
		got = append(got, fmt.Sprint(r.Number, map[bool]string{true: " live"}[r.Live], map[bool]string{true: " aside"}[r.Aside]))
	}
	wantList(a.t, got, want...)
}

func (a artist) planPrune(keep upload.Retention) *upload.Prune {
	a.t.Helper()
	plan, err := pipeline.PlanPrune(a.t.Context(), a.dir, a.remote(), keep)
	must(a.t, err)
	return plan
}

func (a artist) prune(plan *upload.Prune) int {
	a.t.Helper()
	deleted, err := plan.Run(a.t.Context())
	must(a.t, err)
	return deleted
}

// newest keeps only releases. Its grace is below zero, since a server's clock
// may be a little ahead.
func newest(releases int) upload.Retention {
	return upload.Retention{Releases: releases, Grace: -time.Minute}
}

func TestRollbackWalksBackAndForth(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.veteran()
		for _, step := range []struct {
			number int
			shade  uint8
		}{{0, 5}, {0, 4}, {3, 6}, {2, 5}} {
			must(t, ann.rollback(step.number))
			s.wantLive(firstArt().with(art{bridge: step.shade}))
		}
		ann.wantHistory("3 aside", "2 live", "1")
		wantWords(t, ann.rollback(9), "no release 9")
	})
}

func TestRollbackIsOneWrite(t *testing.T) {
	s := fakeStudio(t)
	ann := s.veteran()
	s.writes()
	must(t, ann.rollback(1))
	wantList(t, s.writes(), "PUT manifest.json")
	wantWords(t, ann.rollback(0), "no release from before")
}

func TestRollbackRefusesAReleaseThatIsNotWhole(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	old := s.keysIn(bridge)
	ann.draw(art{bridge: 5}).publish(options{})
	must(t, s.bucket.Delete(t.Context(), old))
	wantWords(t, ann.rollback(1), "cannot be restored", bridge)
	s.wantLive(firstArt().with(art{bridge: 5}))
}

func TestRollbackMendsADamagedManifest(t *testing.T) {
	s := folderStudio(t)
	ann := s.veteran()
	must(t, s.bucket.Put(t.Context(), "manifest.json", []byte(`{"vers`)))
	ann.refused(options{}, "damaged", "kiln rollback")
	must(t, ann.rollback(0))
	s.wantLive(firstArt().with(art{bridge: 6}))
}

func TestRollbackDoesNotOverwriteAPublishThatCameBetween(t *testing.T) {
	s := fakeStudio(t)
	ann := s.veteran()
	s.before("PUT manifest.json", s.artist(art{tower: 7}).meanwhile)
	wantWords(t, ann.rollback(1), "Someone published")
	s.wantLive(firstArt().with(art{bridge: 6, tower: 7}))
}

func TestARollbackHoldsUntilTheArtIsPublishedAgain(t *testing.T) {
	s := folderStudio(t)
	ann := s.veteran()
	bob, cat := s.artist(art{tower: 7}).pullLock(ann), s.artist(art{"icons/coin": 8}).pullLock(ann)
	must(t, ann.rollback(0))
	wantWords(t, bob.publish(options{}).Problems, "were rolled back", bridge)
	cat.publish(options{})
	s.wantLive(firstArt().with(art{bridge: 5, tower: 7, "icons/coin": 8}))
	wantWords(t, ann.publish(options{}).Problems, "live again", bridge)
	s.wantLive(firstArt().with(art{bridge: 6, tower: 7, "icons/coin": 8}))
	ann.wantHistory("6 live", "5", "4", "3 aside", "2", "1")
}

func TestPruneDeletesOnlyOurFilesThatNoKeptReleaseNames(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		first := s.keysIn(bridge)
		ann.draw(art{bridge: 5}).publish(options{})
		ann.draw(art{bridge: 6}).publish(options{})
		hashed := func(stem string) string { return stem + "." + digest.Of([]byte("x")).Short() + ".png" }
		others := []string{"index.html", "logo.png", "assets/app.0123456789.png", "beta/manifest.json", hashed("beta/a")}
		for _, key := range append(others, hashed("artwork/interrupted")) {
			must(t, s.bucket.Put(t.Context(), key, []byte("x")))
		}
		if young := ann.planPrune(upload.Retention{Releases: 1, Grace: time.Hour}); len(young.Files) > 0 {
			t.Errorf("within the grace period it would delete %v", young.Files)
		}
		all := s.keysIn("")
		plan := ann.planPrune(newest(2))
		wantList(t, s.keysIn(""), all...)
		if deleted := ann.prune(plan); deleted != len(plan.Files) || len(s.keysIn("")) != len(all)-deleted || !slices.Equal(plan.Releases, []int{1}) {
			t.Errorf("deleted %d of %v", deleted, plan)
		}
		left := s.keysIn("")
		for _, key := range slices.Concat(first, others, []string{hashed("artwork/interrupted")}) {
			if slices.Contains(left, key) != slices.Contains(others, key) {
				t.Errorf("%s is wrongly kept or deleted", key)
			}
		}
		ann.wantHistory("3 live", "2")
		s.wantLive(firstArt().with(art{bridge: 6}))
		must(t, ann.rollback(2))
		ann.prune(ann.planPrune(newest(0)))
		s.wantLive(firstArt().with(art{bridge: 5}))
	})
}

func TestPruneSparesAnOldReleaseThatWasLiveLately(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	ann.draw(art{bridge: 5}).publish(options{})
	for _, key := range s.keysIn("") {
		must(t, os.Chtimes(filepath.Join(s.target.To, key), time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	ann.draw(art{bridge: 6}).publish(options{})
	ann.prune(ann.planPrune(upload.Retention{Releases: 1, Grace: time.Hour}))
	ann.wantHistory("3 live", "2")
	must(t, ann.rollback(2))
}

func TestPruneKnowsALiveFileListedInAnotherSpelling(t *testing.T) {
	s := fakeStudio(t)
	ann := s.artist(art{"artwork/caf\u00e9": 1})
	ann.publish(options{})
	for _, key := range s.keysIn("artwork/") {
		must(t, s.bucket.Put(t.Context(), norm.NFD.String(key), s.fetch(key)))
		must(t, s.bucket.Delete(t.Context(), []string{key}))
	}
	if plan, p := ann.planPrune(newest(1)), ann.publish(options{}); len(plan.Files)+len(p.Uploaded) > 0 {
		t.Errorf("it would delete %v, and uploaded %q", plan.Files, p.Uploaded)
	}
}

func TestPruneAndPublishDoNotUndercutEachOther(t *testing.T) {
	t.Run("a publish after the plan", func(t *testing.T) {
		ann := fakeStudio(t).veteran()
		plan := ann.planPrune(newest(1))
		ann.draw(art{bridge: 4}).publish(options{})
		ann.prune(plan)
		ann.wantLive(firstArt())
	})
	t.Run("a prune during the publish", func(t *testing.T) {
		ann := fakeStudio(t).veteran()
		plan := ann.planPrune(newest(1))
		ann.before("PUT releases/", func() {
			if _, err := plan.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
		ann.draw(art{bridge: 4}).publish(options{})
		ann.wantLive(firstArt())
	})
	t.Run("a publish during the deletes", func(t *testing.T) {
		ann := fakeStudio(t).veteran()
		refusal := make(chan error, 1)
		ann.draw(art{bridge: 4}).before("POST", func() {
			_, err := ann.try(options{})
			refusal <- err
		})
		ann.prune(ann.planPrune(newest(1)))
		wantWords(t, <-refusal, "A prune is deleting")
		ann.wantLive(firstArt().with(art{bridge: 6}))
		ann.publish(options{})
		ann.wantLive(firstArt())
	})
}
