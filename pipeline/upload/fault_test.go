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
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/teamtest"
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
func failNth(s teamtest.Artist, n int, f fault) (over func() (struck bool, late func())) {
	var count atomic.Int64
	var busy sync.Mutex
	late := func() {}
	s.Fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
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
		s.Fake.Intercept(nil)
		busy.Lock()
		defer busy.Unlock()
		return count.Load() >= int64(n), late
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
		after := before.With(art{archer: 10})
		for seed, f := range faults {
			t.Run(name+"/"+f.name, func(t *testing.T) {
				t.Parallel()
				ann := teamtest.InFake(t).Artist(before)
				if len(before) > 0 {
					ann.Publish(options{})
				}
				rewind := checkpoint(ann.Draw(after))
				random := rand.New(rand.NewPCG(uint64(seed), 6))
				n := 1
				for survives(rewind(), n, f.fault, f.silence, random, before, after) {
					n++
				}
				if n < 10 {
					t.Errorf("only %d requests were failed", n-1)
				}
			})
		}
	}
}

// survives fails one request of a publish, and reports whether there may be more.
func survives(ann teamtest.Artist, n int, f fault, silence time.Duration, random *rand.Rand, before, after art) bool {
	remote := ann.Remote()
	remote.Retry = bucket.RetryPolicy{Tries: 1, Silence: silence}
	over := failNth(ann, n, f)
	_, err := ann.Try(options{Remote: remote})
	struck, late := over()
	if !struck && err == nil {
		return false
	}
	ann.WantEither(before, after)
	if err == nil {
		ann.WantLive(after)
	}
	landsFirst := random.IntN(2) == 0
	if landsFirst {
		late()
		ann.WantEither(before, after)
	}
	// The artist may well have gone on working.
	if random.IntN(2) == 0 {
		after = after.With(art{archer: 11})
		ann.Draw(after)
	}
	ann.Publish(options{})
	if !landsFirst {
		late()
	}
	ann.WantLive(after)
	teamtest.WantList(ann.T, ann.Publish(options{}).Receipt.Uploaded)
	return n < 100
}

func TestOneFaultAtAnyRequestIsOvercome(t *testing.T) {
	rewind := checkpoint(teamtest.InFake(t).Founded().Draw(art{bridge: 10}))
	for name, f := range map[string]fault{"503": status(http.StatusServiceUnavailable), "cut body": cutBody} {
		for n, struck := 1, true; struck; n++ {
			twin := rewind()
			remote := twin.Remote()
			remote.Retry.Pause = time.Millisecond
			over := failNth(twin, n, f)
			p := twin.Publish(options{Remote: remote})
			struck, _ = over()
			twin.WantLive(teamtest.FirstArt().With(art{bridge: 10}))
			if p.Receipt.Number != 2 || p.Changes.Len() != 1 || len(twin.KeysIn("releases/")) != 2 || len(p.Receipt.Uploaded) != 7 {
				t.Errorf("%s at request %d: release %d with %v, of %q", name, n, p.Receipt.Number, p.Changes, p.Receipt.Uploaded)
			}
		}
	}
}

func TestAnInterruptedUploadResumes(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Artist(teamtest.FirstArt())
	s.Fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, ".json") && !strings.Contains(r.URL.Path, format.UploadsDir) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	_, err := ann.Try(options{})
	teamtest.WantWords(t, err, "no permission to write")
	pictures := len(s.KeysIn("")) - len(s.KeysIn(format.UploadsDir))
	s.Fake.Intercept(nil)
	// A write that was cancelled may still reach the server, so more than the pictures may be there.
	if p := ann.Publish(options{}); pictures < 6 || p.Receipt.Unchanged < pictures || p.Summary.Encoded > 0 {
		t.Errorf("of %d pictures %d were kept, and %d encoded again", pictures, p.Receipt.Unchanged, p.Summary.Encoded)
	}
}

// checkpoint encodes an artist's work. Each call of the result puts the target back
// as it is now, and returns a copy of the artist as they are now.
func checkpoint(a teamtest.Artist) (rewind func() teamtest.Artist) {
	a.Publish(teamtest.DryRun())
	files := a.Files()
	return func() teamtest.Artist {
		a.Lose("")
		for key, content := range files {
			a.Put(key, content)
		}
		return a.CopyTo(a.Team)
	}
}
