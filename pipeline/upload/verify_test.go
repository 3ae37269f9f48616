package upload_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/upload"
)

// meddling is what an edge does to a file on its way. Nil is a 404.
type meddling func(path string, header http.Header, body []byte) []byte

// withEdge puts a CDN in front of the target, and returns what it has been asked for.
func (s *studio) withEdge(meddle meddling) (asked func() []string) {
	var mu sync.Mutex
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := strings.TrimPrefix(r.URL.Path, "/art/")
		mu.Lock()
		paths = append(paths, path)
		mu.Unlock()
		body, _, err := s.bucket.Get(r.Context(), path)
		if err != nil {
			s.t.Errorf("the edge was asked for %s, and would remember the 404", path)
		}
		stored, _ := s.bucket.Headers(r.Context(), path)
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
	s.t.Cleanup(server.Close)
	s.target.PublicURL = server.URL + "/art/"
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Sorted(slices.Values(paths))
	}
}

func (a artist) verify(o pipeline.VerifyOptions) *pipeline.Verified {
	a.t.Helper()
	o.Remote = a.remote()
	o.Remote.RetryPolicy = bucket.RetryPolicy{Tries: 1}
	v, err := pipeline.Verify(a.t.Context(), a.dir, o)
	must(a.t, err)
	return v
}

// wantFindings takes each as "fault path".
func (a artist) wantFindings(want ...string) *pipeline.Verified {
	a.t.Helper()
	v := a.verify(pipeline.VerifyOptions{})
	var got []string
	for _, f := range v.Findings {
		got = append(got, fmt.Sprint(f.Fault, " ", f.Path))
	}
	wantList(a.t, got, want...)
	return v
}

func TestVerifyFindsNothingWrongWithASoundRelease(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.artist(firstArt().with(art{"artwork/caf\u00e9 + 100% #1": 5, "animations/elves/ent/idle": 6}))
		ann.write("animations/elves/ent/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 2}}}`)
		ann.publish(options{})
		s.withEdge(nil)
		for _, a := range []artist{ann, ann.clone(), s.artist(nil)} {
			if v := a.wantFindings(); v.Checked != len(s.keysIn(""))-1 || v.Number != 1 {
				t.Errorf("checked %d files of release %d", v.Checked, v.Number)
			}
		}
	})
}

func TestVerifyComparesTheLocalArt(t *testing.T) {
	s := folderStudio(t)
	s.artist(nil).wantFindings("never-uploaded manifest.json")
	ann := s.founded()
	ann.clone().draw(art{miner: 9}).publish(options{})
	ann.draw(art{tower: 5, archer: 6}).write("artwork/empty.png", "")
	ann.wantFindings("never-uploaded "+tower+".png", "origin-differs "+archer+".png", "origin-differs "+miner+".png", "never-uploaded artwork/empty.png")
	if v := ann.verify(pipeline.VerifyOptions{Names: []string{bridge}}); len(v.Findings) > 0 || v.Checked != 5 {
		t.Errorf("for the bridge alone: %+v", v)
	}
}

func TestVerifyComparesTheTarget(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		s.withEdge(nil)
		lost, damaged := s.keysIn(miner)[0], s.keysIn(archer)[0]
		must(t, s.bucket.Delete(t.Context(), []string{lost}))
		must(t, s.bucket.Put(t.Context(), damaged, make([]byte, len(s.fetch(damaged)))))
		ann.wantFindings("never-uploaded "+lost, "origin-differs "+damaged)
		ann.publish(options{})
		ann.wantFindings()
	})
}

func TestVerifyDiagnosesTheEdge(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	picture := s.keysIn(miner)[0]
	for _, c := range []struct {
		path, header, value string
		body                []byte
		fault               upload.Fault
		words               string
	}{
		{"manifest.json", "Age", "9", []byte("{}"), upload.EdgeDiffers, "stale"},
		{picture, "Content-Type", "image/webp", []byte("RIFF"), upload.EdgeDiffers, "Polish"},
		{picture, "Age", "9", nil, upload.EdgeDiffers, "404"},
		{"manifest.json", "Cache-Control", "max-age=14400", []byte{}, upload.WrongHeaders, "max-age=14400"},
		{picture, "Content-Type", "text/plain", []byte{}, upload.WrongHeaders, "text/plain"},
		{picture, "Access-Control-Allow-Origin", "", []byte{}, upload.NoCORS, "CORS"},
	} {
		s.withEdge(func(path string, header http.Header, body []byte) []byte {
			if path != c.path {
				return body
			}
			if header.Set(c.header, c.value); c.body != nil && len(c.body) == 0 {
				return body
			}
			return c.body
		})
		wantWords(t, ann.wantFindings(fmt.Sprint(c.fault, " ", c.path)).Problems(), c.words)
	}
}

func TestAPolicyThatNamesTheGamesSiteIsEnough(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded()
	s.withEdge(func(_ string, header http.Header, body []byte) []byte {
		header.Set("Access-Control-Allow-Origin", "https://play.example.com")
		return body
	})
	if problems := ann.verify(pipeline.VerifyOptions{}).Problems(); len(problems) != 1 {
		t.Errorf("one fault of every file is told as %v", problems)
	} else {
		wantWords(t, problems, "game_origin", "other files")
	}
	s.target.GameOrigin = "https://Play.example.com/lobby"
	ann.wantFindings()
}

func TestVerifyRepairsHeadersInTheBucket(t *testing.T) {
	s := fakeStudio(t)
	s.fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "manifest.json") {
			r.Header.Set("Cache-Control", "max-age=60")
		}
		next.ServeHTTP(w, r)
	})
	ann := s.founded()
	s.fake.Intercept(nil)
	wantWords(t, ann.wantFindings("wrong-headers manifest.json").Problems(), "--repair")
	ann.verify(pipeline.VerifyOptions{Repair: true})
	ann.wantFindings()
}

func TestAPublishEndsByCheckingWhatItChanged(t *testing.T) {
	s := fakeStudio(t)
	ann := s.founded()
	old, _, err := s.bucket.Get(t.Context(), "manifest.json")
	must(t, err)
	asked := s.withEdge(func(path string, _ http.Header, body []byte) []byte {
		if path == "manifest.json" {
			return old
		}
		return body
	})
	p := ann.draw(art{bridge: 5}).publish(options{})
	wantList(t, asked(), slices.DeleteFunc(slices.Clone(p.Uploaded), func(path string) bool { return strings.HasPrefix(path, "re") })...)
	if wantWords(t, p.Problems, "manifest.json", "stale"); p.Problems.Count(problem.Warning) != 1 {
		t.Error(p.Problems)
	}
}
