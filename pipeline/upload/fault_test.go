package upload_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"spritekiln/pipeline/internal/bucket"
)

// A fault answers one request. It may return a write for the server to make later.
type fault func(w http.ResponseWriter, r *http.Request, next http.Handler) (late func())

func status(code int) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) func() {
		w.WriteHeader(code)
		return nil
	}
}

func hangUp(w http.ResponseWriter) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.Close()
	}
}

func reset(w http.ResponseWriter, _ *http.Request, _ http.Handler) func() {
	hangUp(w)
	return nil
}

// cutBody does what was asked, and sends half of the answer.
func cutBody(w http.ResponseWriter, r *http.Request, next http.Handler) func() {
	whole := httptest.NewRecorder()
	next.ServeHTTP(whole, r)
	if body := whole.Body.Bytes(); len(body) > 0 {
		maps.Copy(w.Header(), whole.Header())
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.WriteHeader(whole.Code)
		_, _ = w.Write(body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
	}
	hangUp(w)
	return nil
}

// landLate says nothing until the client has given up.
func landLate(_ http.ResponseWriter, r *http.Request, next http.Handler) func() {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil
	}
	<-r.Context().Done()
	held := r.Clone(context.Background())
	held.Body = io.NopCloser(bytes.NewReader(body))
	return func() { next.ServeHTTP(httptest.NewRecorder(), held) }
}

// failNth puts a fault on one request. The result waits for it to be over, and
// says whether there were that many.
func (s *studio) failNth(n int, f fault) (over func() (struck bool, late func())) {
	var count atomic.Int64
	var busy sync.Mutex
	late := func() {}
	s.fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if count.Add(1) != int64(n) {
			next.ServeHTTP(w, r)
			return
		}
		busy.Lock()
		defer busy.Unlock()
		if write := f(w, r, next); write != nil {
			late = write
		}
	})
	return func() (bool, func()) {
		s.fake.Intercept(nil)
		busy.Lock()
		defer busy.Unlock()
		return count.Load() >= int64(n), late
	}
}

// fork returns a copy of an artist, with a copy of their target in a new fake.
func (a artist) fork(t *testing.T) artist {
	s := fakeStudio(t)
	for _, key := range a.keysIn("") {
		data, _, err := a.bucket.Get(t.Context(), key)
		must(t, err)
		must(t, s.bucket.Put(t.Context(), key, data))
	}
	return a.copyTo(s)
}

func (s *studio) wantEither(before, after art) {
	s.t.Helper()
	if got := s.play(); !maps.Equal(got, before) && !maps.Equal(got, after) {
		s.t.Fatalf("players see %v, which is neither %v nor %v", got, before, after)
	}
}

func TestAFaultAtAnyRequestLeavesAWholeRelease(t *testing.T) {
	faults := []struct {
		name string
		fault
		silence time.Duration
	}{
		{"500", status(http.StatusInternalServerError), 0}, {"429", status(http.StatusTooManyRequests), 0},
		{"reset", reset, 0}, {"cut body", cutBody, 0}, {"late write", landLate, 300 * time.Millisecond},
	}
	for name, before := range map[string]art{"first": {}, "later": {archer: 1, miner: 2}} {
		s := folderStudio(t)
		ann := s.artist(before)
		if len(before) > 0 {
			ann.publish(options{})
		}
		after := before.with(art{archer: 10})
		ann = ann.clone().draw(after)
		ann.publish(options{DryRun: true})
		for seed, f := range faults {
			t.Run(name+"/"+f.name, func(t *testing.T) {
				t.Parallel()
				random, n := rand.New(rand.NewPCG(uint64(seed), 6)), 1
				for ; survives(ann.fork(t), n, f.fault, f.silence, random, before, after); n++ {
				}
				if n < 10 {
					t.Errorf("only %d requests were failed", n-1)
				}
			})
		}
	}
}

// survives fails one request of a publish, and reports whether there may be more.
func survives(ann artist, n int, f fault, silence time.Duration, random *rand.Rand, before, after art) bool {
	remote := ann.remote()
	remote.RetryPolicy = bucket.RetryPolicy{Tries: 1, Silence: silence}
	over := ann.failNth(n, f)
	_, err := ann.try(options{Remote: remote})
	struck, late := over()
	if !struck && err == nil {
		return false
	}
	if ann.wantEither(before, after); err == nil {
		ann.wantLive(after)
	}
	landsFirst := random.IntN(2) == 0
	if landsFirst {
		late()
		ann.wantEither(before, after)
	}
	// The artist may well have gone on working.
	if random.IntN(2) == 0 {
		after = after.with(art{archer: 11})
		ann.draw(after)
	}
	ann.publish(options{})
	if !landsFirst {
		late()
	}
	ann.wantLive(after)
	wantList(ann.t, ann.publish(options{}).Uploaded)
	return n < 100
}

func TestOneFaultAtAnyRequestIsOvercome(t *testing.T) {
	ann := folderStudio(t).founded().draw(art{bridge: 10})
	ann.publish(options{DryRun: true})
	for name, f := range map[string]fault{"503": status(http.StatusServiceUnavailable), "cut body": cutBody} {
		for n, struck := 1, true; struck; n++ {
			twin := ann.fork(t)
			remote := twin.remote()
			remote.RetryPolicy.Pause = time.Millisecond
			over := twin.failNth(n, f)
			p := twin.publish(options{Remote: remote})
			struck, _ = over()
			twin.wantLive(firstArt().with(art{bridge: 10}))
			if p.Number != 2 || p.Changes.Len() != 1 || len(twin.keysIn("releases/")) != 2 || len(p.Uploaded) != 6 {
				t.Errorf("%s at request %d: release %d with %v, of %q", name, n, p.Number, p.Changes, p.Uploaded)
			}
		}
	}
}

func TestAnInterruptedUploadResumes(t *testing.T) {
	s := fakeStudio(t)
	ann := s.artist(firstArt())
	s.fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && r.Header.Get("Content-Type") == "application/json" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	_, err := ann.try(options{})
	wantWords(t, err, "no permission to write")
	pictures := len(s.keysIn(""))
	s.fake.Intercept(nil)
	if p := ann.publish(options{}); pictures < 6 || p.Unchanged != pictures || p.Summary.Encoded > 0 {
		t.Errorf("of %d pictures %d were kept, and %d encoded again", pictures, p.Unchanged, p.Summary.Encoded)
	}
}
