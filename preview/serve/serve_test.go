package serve_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget"
	"spritekiln/pipeline"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/preview/serve"
)

func must[T any](t *testing.T, value T, err error) T {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func put(t *testing.T, dir, path string, data []byte) {
	t.Helper()
	path = filepath.Join(dir, path)
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	must(t, 0, os.WriteFile(path, data, 0o666))
}

func square(level byte) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, &image.Gray{Pix: bytes.Repeat([]byte{level}, 64), Stride: 8, Rect: image.Rect(0, 0, 8, 8)})
	return data.Bytes()
}

func build(t *testing.T, dir string) *fingerprint.Release {
	t.Helper()
	r, err := pipeline.Build(t.Context(), dir, pipeline.Options{})
	if err != nil || r.Release == nil {
		t.Fatal(err, r)
	}
	return r.Release
}

func project(t *testing.T) string {
	dir := t.TempDir()
	put(t, dir, "units/elves/50% #1?.png", square(1))
	put(t, dir, "play/épée.png", square(2))
	put(t, dir, "sounds/hit.ogg", []byte("OggS hit"))
	put(t, dir, "notes.txt", []byte("private"))
	return dir
}

func start(t *testing.T, release *fingerprint.Release, o serve.Options) *serve.Server {
	t.Helper()
	s, err := serve.Start(release, o)
	must(t, s, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

type answer struct {
	http.Header
	status int
	body   string
}

// ask sends a request whose headers are given as name, value.
func ask(t *testing.T, method, address string, headers ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	must(t, request, err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{response.Header, response.StatusCode, string(must(t, body, err))}
}

func get(t *testing.T, s *serve.Server, path string, headers ...string) answer {
	t.Helper()
	return ask(t, http.MethodGet, s.URL()+(&url.URL{Path: path}).EscapedPath(), headers...)
}

func pathOf(release *fingerprint.Release, prefix string) string {
	return release.Files[slices.IndexFunc(release.Files, func(f fingerprint.File) bool { return strings.HasPrefix(f.Path, prefix) })].Path
}

func TestServesWhatDistHoldsWithTheCDNsHeaders(t *testing.T) {
	dir := project(t)
	release := build(t, dir)
	s := start(t, release, serve.Options{})
	types := map[string]string{".json": "application/json", ".png": "image/png", ".webp": "image/webp", ".avif": "image/avif", ".ogg": "audio/ogg"}
	caching := map[string]string{"manifest.json": "no-cache"}
	for _, f := range release.Files {
		caching[f.Path] = "public, max-age=31536000, immutable"
	}
	for path, cacheControl := range caching {
		want, err := os.ReadFile(filepath.Join(dir, "dist", path))
		got := get(t, s, path)
		if got.body != string(must(t, want, err)) || got.Get("Cache-Control") != cacheControl || got.Get("Content-Type") != types[filepath.Ext(path)] {
			t.Errorf("%s: %d %v", path, got.status, got.Header)
		}
		if again := get(t, s, path, "If-None-Match", got.Get("ETag")); again.status != http.StatusNotModified {
			t.Errorf("%s revalidated with %d", path, again.status)
		}
	}
	if got := get(t, s, pathOf(release, "sounds/"), "Range", "bytes=5-"); got.body != "hit" {
		t.Errorf("a range gave %+v", got)
	}
}

func TestServesNothingOutsideTheRelease(t *testing.T) {
	dir := project(t)
	s := start(t, build(t, dir), serve.Options{})
	put(t, dir, "dist/stray.0123456789.png", square(3))
	for _, path := range []string{
		"notes.txt", "spritekiln.lock", "sounds/hit.ogg", "sounds/", "atlases", "stray.0123456789.png", "dist/manifest.json", ".spritekiln/busy",
		"../notes.txt", "%2e%2e/notes.txt", "..%2fnotes.txt", "..%5cnotes.txt", "play/../../notes.txt", "play/spritekiln/", filepath.ToSlash(dir) + "/notes.txt",
	} {
		if got := ask(t, http.MethodGet, s.URL()+path); got.status != http.StatusNotFound || strings.Contains(got.Get("Cache-Control"), "max-age") {
			t.Errorf("%s: %+v", path, got)
		}
	}
	if got := ask(t, http.MethodPut, s.URL()+"manifest.json"); got.status != http.StatusMethodNotAllowed {
		t.Errorf("PUT: %+v", got)
	}
}

func TestOnlyLocalAndNamedSitesMayRead(t *testing.T) {
	s := start(t, build(t, project(t)), serve.Options{Origins: []string{"https://staging.example.com"}})
	for origin, allowed := range map[string]bool{
		"http://localhost:5173": true, "http://127.0.0.1:8080": true, "http://[::1]:3000": true, "https://staging.example.com": true,
		"https://example.com": false, "http://localhost.example.com": false, "null": false,
	} {
		for _, request := range [][2]string{{"GET", "manifest.json"}, {"GET", "absent.png"}, {"OPTIONS", "manifest.json"}} {
			got := ask(t, request[0], s.URL()+request[1], "Origin", origin)
			if (got.Get("Access-Control-Allow-Origin") == origin) != allowed {
				t.Errorf("%v from %s: %v", request, origin, got.Header)
			}
		}
	}
	for host, want := range map[string]int{"localhost:1": http.StatusOK, "example.com": http.StatusForbidden} {
		if got := get(t, s, "manifest.json", "Host", host); got.status != want {
			t.Errorf("Host %s: %d", host, got.status)
		}
	}
}

func TestAMatchInProgressOutlivesARebuild(t *testing.T) {
	dir := project(t)
	first := build(t, dir)
	s := start(t, first, serve.Options{Title: "<b>Art"})
	type setup struct {
		Title   string
		Devices []budget.Device
	}
	var before, after setup
	must(t, 0, json.Unmarshal([]byte(get(t, s, "play/setup.json").body), &before))

	put(t, dir, "units/elves/50% #1?.png", square(9))
	second, devices := build(t, dir), []budget.Device{{Name: "Watch", Ceiling: 5}}
	s.SetRelease(second)
	s.SetRelease(nil)
	s.SetDevices(devices)
	if got := get(t, s, "manifest.json").body; got != string(second.Manifest) || got == string(first.Manifest) {
		t.Errorf("the manifest is %s", got)
	}
	made := slices.DeleteFunc(slices.Clone(first.Files), func(f fingerprint.File) bool { return strings.HasPrefix(f.Path, "units/") })
	for _, f := range slices.Concat(made, second.Files) {
		if got := get(t, s, f.Path); got.status != http.StatusOK || len(got.body) != int(f.Bytes) {
			t.Errorf("%s: %d", f.Path, got.status)
		}
	}
	must(t, 0, json.Unmarshal([]byte(get(t, s, "play/setup.json").body), &after))
	if before.Title != "<b>Art" || !slices.Equal(before.Devices, budget.Devices()) || !slices.Equal(after.Devices, devices) {
		t.Errorf("the page was told %+v, then %+v", before, after)
	}
}

func TestAFileThatIsNotOnThisMachineIsNamedAsSuch(t *testing.T) {
	dir := project(t)
	release := build(t, dir)
	s := start(t, release, serve.Options{})
	for _, folder := range []string{"dist", ".spritekiln", "sounds"} {
		must(t, 0, os.RemoveAll(filepath.Join(dir, folder)))
	}
	if got := get(t, s, pathOf(release, "sounds/")); got.status != http.StatusNotFound || !strings.Contains(got.body, "not on this machine") {
		t.Errorf("%+v", got)
	}
}

func TestTheRootLeadsToThePageUntilClose(t *testing.T) {
	release := build(t, project(t))
	s := start(t, release, serve.Options{})
	if got := get(t, s, ""); !strings.Contains(got.body, "play.js") {
		t.Errorf("the root does not lead to the page: %+v", got)
	}
	must(t, 0, s.Close())
	if response, err := http.Get(s.PlayURL()); err == nil {
		response.Body.Close()
		t.Error("it still answers")
	}
}
