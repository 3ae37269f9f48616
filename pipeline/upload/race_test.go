package upload_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/upload"
)

// before runs something just before the fake first answers a request.
func (s *studio) before(request string, do func()) {
	var done atomic.Bool
	s.fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(s3test.Describe(r), request) && !done.Swap(true) {
			do()
		}
		next.ServeHTTP(w, r)
	})
}

// meanwhile publishes from another goroutine than the test's.
func (a artist) meanwhile() {
	if _, err := a.try(options{}); err != nil {
		a.t.Error(err)
	}
}

func TestThePublishThatLosesARaceMergesAgain(t *testing.T) {
	for _, founded := range []bool{false, true} {
		s, want, releases := fakeStudio(t), art{tower: 5, "icons/coin": 6}, 2
		if founded {
			s.founded()
			want, releases = want.with(firstArt()), 3
		}
		s.before("PUT manifest.json", s.artist(art{tower: 5}).meanwhile)
		p := s.artist(art{"icons/coin": 6}).publish(options{})
		s.wantLive(want)
		wantList(t, p.Changes.Added, "icons/coin.png")
		if kept := s.keysIn("releases/"); len(kept) != releases {
			t.Errorf("release %d is live, and the history is %q", p.Number, kept)
		}
	}
}

func TestLosingARaceOverOneFileIsAConflict(t *testing.T) {
	s := fakeStudio(t)
	ann := s.founded()
	bob := ann.clone().draw(art{bridge: 11})
	s.before("PUT manifest.json", ann.draw(art{bridge: 10}).meanwhile)
	_, err := bob.try(options{})
	wantWords(t, err, bridge, "both changed")
	bob.refused(options{}, bridge, "both changed")
	s.wantLive(firstArt().with(art{bridge: 10}))
}

func TestRacingPublishersAllGetIn(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann, want := s.founded(), firstArt()
		var racers []artist
		for i := range uint8(4) {
			own := art{fmt.Sprintf("units/f%d/grunt", i): 10 + i, fmt.Sprint("artwork/p", i): 20 + i}
			racers, want = append(racers, ann.clone().draw(own)), want.with(own)
			racers[i].build()
		}
		var all sync.WaitGroup
		for _, racer := range racers {
			all.Go(racer.meanwhile)
		}
		all.Wait()
		s.wantLive(want)
		history, err := pipeline.History(t.Context(), ann.dir, s.remote())
		if err != nil || !history[0].Live || len(slices.DeleteFunc(history, func(p upload.Past) bool { return p.Aside })) != 5 {
			t.Errorf("the history is %+v: %v", history, err)
		}
	})
}
