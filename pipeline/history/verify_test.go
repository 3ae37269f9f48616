package history_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// meddling is what an edge does to a file on its way. Nil is a 404.
type meddling func(path string, header http.Header, body []byte) []byte

// withCDN puts a CDN in front of the target, and returns what it has been asked for.
func withCDN(t *testing.T, s *teamtest.Team, meddle meddling) (asked func() []string) {
	var mu sync.Mutex
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := strings.TrimPrefix(r.URL.Path, "/art/")
		mu.Lock()
		paths = append(paths, path)
		mu.Unlock()
		body, _, err := s.Bucket.Get(r.Context(), path)
		if err != nil {
			t.Errorf("the edge was asked for %s, and would remember the 404", path)
		}
		stored, _ := s.Bucket.Headers(r.Context(), path)
		w.Header().Set("Content-Type", stored.ContentType)
		w.Header().Set("Cache-Control", stored.CacheControl)
		if r.Header.Get("Origin") != "" {
			w.Header().Set("Access-Control-Allow-Origin", "*")
		}
		if meddle != nil {
			body = meddle(path, w.Header(), body)
		}
		if body == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	s.Settings.PublicURL = server.URL + "/art/"
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Sorted(slices.Values(paths))
	}
}

func verify(a teamtest.Artist, o history.VerifyOptions) *history.Verified {
	a.T.Helper()
	o.Remote = a.Remote()
	o.Remote.Retry = bucket.RetryPolicy{Tries: 1}
	v, err := history.Verify(a.T.Context(), a.Dir, o)
	teamtest.Must(a.T, err)
	return v
}

// wantFindings takes each as "fault path".
func wantFindings(a teamtest.Artist, want ...string) *history.Verified {
	a.T.Helper()
	v := verify(a, history.VerifyOptions{})
	var got []string
	for _, f := range v.Findings {
		got = append(got, fmt.Sprint(f.Fault, " ", f.Path))
	}
	teamtest.WantList(a.T, got, want...)
	return v
}

func TestVerifyFindsNothingWrongWithASoundRelease(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Artist(teamtest.FirstArt().With(art{"artwork/caf\u00e9 + 100% #1": 5, "animations/elves/ent/idle": 6}))
		ann.Write("animations/elves/ent/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 2}}}`)
		ann.Publish(options{})
		withCDN(t, s, nil)
		for _, a := range []teamtest.Artist{ann, ann.Clone(), s.Artist(nil)} {
			if v := wantFindings(a); v.Checked != len(s.KeysIn(""))-1 || v.Number != 1 {
				t.Errorf("checked %d files of release %d", v.Checked, v.Number)
			}
		}
	})
}

func TestVerifyComparesTheLocalArt(t *testing.T) {
	s := teamtest.InFolder(t)
	wantFindings(s.Artist(nil), "never-uploaded manifest.json")
	ann := s.Founded()
	ann.Teammate().Draw(art{miner: 9}).Publish(options{})
	ann.Draw(art{tower: 5, archer: 6}).Write("artwork/empty.png", "")
	wantFindings(ann, "never-uploaded "+tower+".png", "origin-differs "+archer+".png", "origin-differs "+miner+".png", "never-uploaded artwork/empty.png")
	if v := verify(ann, history.VerifyOptions{Names: []string{bridge}}); len(v.Findings) > 0 || v.Checked != 5 {
		t.Errorf("for the bridge alone: %+v", v)
	}
}

func TestVerifyComparesTheTarget(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		withCDN(t, s, nil)
		lost, damaged := s.KeysIn(miner)[0], s.KeysIn(archer)[0]
		teamtest.Must(t, s.Bucket.Delete(t.Context(), []string{lost}))
		teamtest.Must(t, s.Bucket.Put(t.Context(), damaged, make([]byte, len(s.Fetch(damaged)))))
		wantFindings(ann, "never-uploaded "+lost, "origin-differs "+damaged)
		ann.Publish(options{})
		wantFindings(ann)
	})
}

func TestVerifyDiagnosesTheEdge(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	picture := s.KeysIn(miner)[0]
	for _, c := range []struct {
		path, header, value string
		body                []byte
		fault               target.Fault
		words               string
	}{
		{"manifest.json", "Age", "9", []byte("{}"), target.EdgeDiffers, "stale"},
		{picture, "Content-Type", "image/webp", []byte("RIFF"), target.EdgeDiffers, "Polish"},
		{picture, "Age", "9", nil, target.EdgeDiffers, "404"},
		{"manifest.json", "Cache-Control", "max-age=14400", []byte{}, target.WrongHeaders, "max-age=14400"},
		{picture, "Content-Type", "text/plain", []byte{}, target.WrongHeaders, "text/plain"},
		{picture, "Access-Control-Allow-Origin", "", []byte{}, target.NoCORS, "CORS"},
	} {
		withCDN(t, s, func(path string, header http.Header, body []byte) []byte {
			if path != c.path {
				return body
			}
			header.Set(c.header, c.value)
			if c.body != nil && len(c.body) == 0 {
				return body
			}
			return c.body
		})
		teamtest.WantWords(t, wantFindings(ann, fmt.Sprint(c.fault, " ", c.path)).Problems(), c.words)
	}
}

func TestAPolicyThatNamesTheGamesSiteIsEnough(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	withCDN(t, s, func(_ string, header http.Header, body []byte) []byte {
		header.Set("Access-Control-Allow-Origin", "https://play.example.com")
		return body
	})
	if problems := verify(ann, history.VerifyOptions{}).Problems(); len(problems) != 1 {
		t.Errorf("one fault of every file is told as %v", problems)
	} else {
		teamtest.WantWords(t, problems, "give the target that site", "other files")
	}
	s.Settings.GameOrigin = "https://Play.example.com/lobby"
	wantFindings(ann)
}

func TestVerifyRepairsHeadersInTheBucket(t *testing.T) {
	s := teamtest.InFake(t)
	s.Fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "manifest.json") {
			r.Header.Set("Cache-Control", "max-age=60")
		}
		next.ServeHTTP(w, r)
	})
	ann := s.Founded()
	s.Fake.Intercept(nil)
	teamtest.WantWords(t, wantFindings(ann, "wrong-headers manifest.json").Problems(), "[repair]")
	verify(ann, history.VerifyOptions{Repair: true})
	wantFindings(ann)
}

func TestAPublishEndsByCheckingWhatItChanged(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Founded()
	old, _, err := s.Bucket.Get(t.Context(), "manifest.json")
	teamtest.Must(t, err)
	asked := withCDN(t, s, func(path string, _ http.Header, body []byte) []byte {
		if path == "manifest.json" {
			return old
		}
		return body
	})
	p := ann.Draw(art{bridge: 5}).Publish(options{})
	teamtest.WantList(t, asked(), slices.DeleteFunc(slices.Clone(p.Receipt.Uploaded), func(path string) bool { return strings.HasPrefix(path, "re") })...)
	teamtest.WantWords(t, p.Problems, "manifest.json", "stale")
	if p.Problems.Count(problem.Warning) != 1 {
		t.Error(p.Problems)
	}
}
