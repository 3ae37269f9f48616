package serve_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"spritekiln/pipeline/problem"
	"spritekiln/preview/serve"
)

type status struct {
	Manifest   string
	Errors     problem.List
	ErrorCount int
}

// follow returns a function that waits for the next event.
func follow(t *testing.T, s *serve.Server) func() status {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL()+"events", nil)
	must(t, request, err)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func() (next status) {
		t.Helper()
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				must(t, 0, json.Unmarshal([]byte(data), &next))
				return next
			}
		}
		t.Fatalf("the events ended: %v", lines.Err())
		return next
	}
}

func TestEventsTellOfEachReleaseAndOfErrors(t *testing.T) {
	dir := project(t)
	first := build(t, dir)
	s := start(t, first, serve.Options{})
	next := follow(t, s)
	atFirst := next()
	if named := get(t, s, "manifest.json").Get("Spritekiln-Live"); named != atFirst.Manifest || atFirst.ErrorCount > 0 {
		t.Errorf("the manifest is marked %q, and the event is %+v", named, atFirst)
	}

	broken := problem.Refusal("a\n\ndata: {}\n\n.png", "It is not a picture.", "Save it again.")
	s.SetRelease(first)
	s.SetProblems(problem.List{{Severity: problem.Warning, Text: "It is large."}, broken})
	if got := next(); got.Manifest != atFirst.Manifest || got.ErrorCount != 1 || got.Errors[0] != broken {
		t.Errorf("after an error: %+v", got)
	}
	s.SetProblems(nil)
	if got := next(); len(got.Errors) > 0 {
		t.Errorf("once it is mended: %+v", got)
	}

	put(t, dir, "play/épée.png", square(9))
	second := build(t, dir)
	s.SetRelease(second)
	for path, want := range map[string][]byte{atFirst.Manifest: first.Manifest, next().Manifest: second.Manifest} {
		got := get(t, s, path)
		if got.body != string(want) || got.Get("Spritekiln-Live") != "" || !strings.Contains(got.Get("Cache-Control"), "immutable") {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestOtherSitesMayNotReadTheEvents(t *testing.T) {
	s := start(t, build(t, project(t)), serve.Options{})
	for origin, want := range map[string]string{"http://localhost:5173": "http://localhost:5173", "https://example.com": ""} {
		if got := ask(t, http.MethodHead, s.URL()+"events", "Origin", origin); got.Get("Access-Control-Allow-Origin") != want {
			t.Errorf("from %s: %v", origin, got.Header)
		}
	}
}

func TestASlowNetworkGivesTheSameFilesUncached(t *testing.T) {
	release := build(t, project(t))
	s := start(t, release, serve.Options{})
	for _, path := range []string{"manifest.json", pathOf(release, "units/"), "notes.txt"} {
		slow, fast := get(t, s, "network:4g/"+path), get(t, s, path)
		if slow.body != fast.body || slow.status != fast.status || slow.Get("Cache-Control") != "no-store" {
			t.Errorf("%s: %+v", path, slow)
		}
	}
}

func TestPixiIsFoundOrItsAbsenceExplained(t *testing.T) {
	game := t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("SPRITEKILN_PIXI", "")
	s := start(t, build(t, project(t)), serve.Options{Dir: filepath.Join(game, "art")})
	want := func(engine, advice string) {
		t.Helper()
		var setup struct{ NoPixi string }
		must(t, 0, json.Unmarshal([]byte(get(t, s, "play/setup.json").body), &setup))
		got := get(t, s, "play/pixi.js")
		found := got.status == http.StatusOK
		if found != (engine != "") || found != (setup.NoPixi == "") || !strings.Contains(got.body, engine) || !strings.Contains(setup.NoPixi, advice) {
			t.Errorf("it serves %+v, and says %q", got, setup.NoPixi)
		}
	}
	install := func(folder, version string) {
		put(t, folder, "package.json", []byte(`{"version": "`+version+`"}`))
		put(t, folder, "dist/pixi.min.mjs", []byte("// "+version))
	}
	want("", "npm install pixi.js@8")
	install(filepath.Join(game, "node_modules/pixi.js"), "7.4.0")
	want("", "npm install pixi.js@8")
	install(filepath.Join(game, "node_modules/pixi.js"), "8.1.0")
	want("8.1.0", "")

	named := t.TempDir()
	t.Setenv("SPRITEKILN_PIXI", named)
	want("", "SPRITEKILN_PIXI does not name")
	install(named, "8.2.0")
	want("8.2.0", "")
}
