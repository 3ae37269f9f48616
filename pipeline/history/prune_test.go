package history_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project/projecttest"
)

func planPrune(a teamtest.Artist, keep history.Retention) *history.Prune {
	a.T.Helper()
	plan, err := history.PlanPrune(a.T.Context(), a.Dir, a.Remote(), keep)
	teamtest.Must(a.T, err)
	return plan
}

func prune(a teamtest.Artist, plan *history.Prune) int {
	a.T.Helper()
	deleted, err := plan.Run(a.T.Context())
	teamtest.Must(a.T, err)
	return deleted
}

// newest keeps only releases. Its grace is below zero, since a server's clock
// may be a little ahead.
func newest(releases int) history.Retention {
	return history.Retention{Releases: releases, Grace: -time.Minute}
}

func TestPruneDeletesOnlyOurFilesThatNoKeptReleaseNames(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		first := s.KeysIn(bridge)
		ann.Draw(art{bridge: 5}).Publish(options{})
		ann.Draw(art{bridge: 6}).Publish(options{})
		hashed := func(stem string) string { return stem + "." + digest.Of([]byte("x")).Short() + ".png" }
		others := []string{
			"index.html", "logo.png", "assets/app.0123456789.png", "beta/manifest.json", hashed("beta/a"), hashed("static/logo"), hashed("artwork/other"),
			"shards/map." + digest.Of([]byte("x")).Short() + ".json",
			"records/scores." + digest.Of([]byte("x")).Short() + ".json", "uploads/avatar." + digest.Of([]byte("x")).Short() + ".json",
		}
		for _, key := range others {
			teamtest.Must(t, s.Bucket.Put(t.Context(), key, []byte("x")))
		}
		teamtest.WantList(t, ann.Publish(options{}).Receipt.Uploaded)
		if young := planPrune(ann, history.Retention{Releases: 1, Grace: time.Hour}); len(young.Files) > 0 {
			t.Errorf("within the grace period it would delete %v", young.Files)
		}
		all := s.KeysIn("")
		plan := planPrune(ann, newest(2))
		teamtest.WantList(t, s.KeysIn(""), all...)
		if deleted := prune(ann, plan); deleted != len(plan.Files) || len(s.KeysIn("")) != len(all)-deleted || !slices.Equal(plan.Releases, []int{1}) {
			t.Errorf("deleted %d of %v", deleted, plan)
		}
		left := s.KeysIn("")
		for _, key := range slices.Concat(first, others) {
			if slices.Contains(left, key) != slices.Contains(others, key) {
				t.Errorf("%s is wrongly kept or deleted", key)
			}
		}
		wantHistory(ann, "3 live", "2")
		s.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
		teamtest.Must(t, rollback(ann, 2))
		prune(ann, planPrune(ann, newest(0)))
		s.WantLive(teamtest.FirstArt().With(art{bridge: 5}))
	})
}

func TestPruneSparesAnOldReleaseThatWasLiveLately(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	ann.Draw(art{bridge: 5}).Publish(options{})
	for _, key := range s.KeysIn("") {
		teamtest.Must(t, os.Chtimes(filepath.Join(s.Settings.To, key), time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	ann.Draw(art{bridge: 6}).Publish(options{})
	prune(ann, planPrune(ann, history.Retention{Releases: 1, Grace: time.Hour}))
	wantHistory(ann, "3 live", "2")
	teamtest.Must(t, rollback(ann, 2))
}

func TestPruneKnowsALiveFileListedInAnotherSpelling(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Artist(art{"artwork/caf\u00e9": 1})
	ann.Publish(options{})
	for _, key := range s.KeysIn("artwork/") {
		teamtest.Must(t, s.Bucket.Put(t.Context(), norm.NFD.String(key), s.Fetch(key)))
		teamtest.Must(t, s.Bucket.Delete(t.Context(), []string{key}))
	}
	if plan, p := planPrune(ann, newest(1)), ann.Publish(options{}); len(plan.Files)+len(p.Receipt.Uploaded) > 0 {
		t.Errorf("it would delete %v, and uploaded %q", plan.Files, p.Receipt.Uploaded)
	}
}

func TestPruneAndPublishDoNotUndercutEachOther(t *testing.T) {
	t.Run("a publish after the plan", func(t *testing.T) {
		ann := veteran(teamtest.InFake(t))
		plan := planPrune(ann, newest(1))
		ann.Draw(art{bridge: 4}).Publish(options{})
		prune(ann, plan)
		ann.WantLive(teamtest.FirstArt())
	})
	t.Run("a prune during the publish", func(t *testing.T) {
		ann := veteran(teamtest.InFake(t))
		plan := planPrune(ann, newest(1))
		ann.Before("PUT releases/", func() {
			if _, err := plan.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
		ann.Draw(art{bridge: 4}).Publish(options{})
		ann.WantLive(teamtest.FirstArt())
	})
	t.Run("a publish during the deletes", func(t *testing.T) {
		ann := veteran(teamtest.InFake(t))
		refusal := make(chan error, 1)
		ann.Draw(art{bridge: 4}).Before("POST", func() {
			_, err := ann.Try(options{})
			refusal <- err
		})
		prune(ann, planPrune(ann, newest(1)))
		teamtest.WantWords(t, <-refusal, "A prune is deleting")
		ann.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
		ann.Publish(options{})
		ann.WantLive(teamtest.FirstArt())
	})
}

func TestPruneCollectsAnInterruptedUpload(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Founded()
	before := s.KeysIn("")
	s.Fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(s3test.Describe(r), "PUT indexes/") {
			s3test.Refuse(w, http.StatusForbidden, "AccessDenied")
			return
		}
		next.ServeHTTP(w, r)
	})
	_, err := ann.Draw(art{tower: 5}).Try(options{})
	teamtest.WantWords(t, err, "no permission to write")
	s.Fake.Intercept(nil)
	if young := planPrune(ann, history.DefaultRetention()); len(young.Files) > 0 || len(s.KeysIn(tower)) == 0 {
		t.Errorf("of the fresh upload %q it would delete %v", s.KeysIn(tower), young.Files)
	}
	prune(ann, planPrune(ann, newest(1)))
	teamtest.WantList(t, s.KeysIn(""), before...)
}

func TestPruneSparesLiveFilesOnADiskThatIgnoresCapitals(t *testing.T) {
	site := projecttest.New(t)
	site.Write("Artwork/readme.txt", "It is listed under this first spelling.")
	if site.Read("artwork/readme.txt") == "" {
		site.Link("artwork", "Artwork")
	}
	s := teamtest.At(t, site.Dir)
	ann := s.Artist(art{bridge: 4, tower: 6})
	ann.Publish(options{})
	first := s.KeysIn("Artwork/bridge")
	ann.Draw(art{bridge: 5}).Publish(options{})
	prune(ann, planPrune(ann, newest(1)))
	s.WantLive(art{bridge: 5, tower: 6})
	if len(first) == 0 || site.Read(first[0]) != "" {
		t.Errorf("the first release's %q was not deleted", first)
	}
}

// A disk that ignores capitals has one file for both names.
func TestPruneSparesAFileThatWasRenamedOnlyInItsCapitals(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	files := s.KeysIn(bridge)
	ann.Draw(art{bridge: 0}).Draw(art{"artwork/Bridge": 4}).Publish(teamtest.AllowRemovals())
	for _, planned := range planPrune(ann, newest(1)).Files {
		if slices.Contains(files, planned.Key) {
			t.Errorf("it would delete %s", planned.Key)
		}
	}
}
