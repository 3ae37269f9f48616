package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spritekiln/app/cli"
)

// serving is a kiln serve that is running, with what it printed.
type serving struct {
	URL, PlayURL string
	OK           bool
	Problems     []struct{ Path string }

	t         *testing.T
	lines     chan string
	exit      chan int
	interrupt func()
}

func startServe(t *testing.T, args ...string) *serving {
	t.Helper()
	ctx, interrupt := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(interrupt)
	s := &serving{t: t, lines: make(chan string, 1000), exit: make(chan int, 1), interrupt: interrupt}
	args = append([]string{"serve", "--json", "--allow-origin", "https://Game.example.com/play"}, args...)
	stdout, toStdout := io.Pipe()
	stderr, toStderr := io.Pipe()
	go func() {
		s.exit <- cli.Run(ctx, args, nil, toStdout, toStderr)
		toStdout.Close()
		toStderr.Close()
	}()
	go func() {
		defer close(s.lines)
		for scanner := bufio.NewScanner(stderr); scanner.Scan(); {
			s.lines <- scanner.Text()
		}
	}()
	if err := json.NewDecoder(stdout).Decode(s); err != nil || s.URL == "" || !strings.HasPrefix(s.PlayURL, s.URL) {
		t.Fatal(err, s)
	}
	return s
}

func (s *serving) await(text string) {
	s.t.Helper()
	for line := range s.lines {
		if strings.Contains(line, text) {
			return
		}
	}
	s.t.Fatalf("it never said %q", text)
}

func (s *serving) manifest() string {
	s.t.Helper()
	request, _ := http.NewRequest(http.MethodGet, s.URL+"manifest.json", nil)
	request.Header.Set("Origin", "https://game.example.com")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.Header.Get("Access-Control-Allow-Origin") == "" {
		s.t.Error("the named site may not read it")
	}
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func (s *serving) stop() int {
	s.interrupt()
	return <-s.exit
}

func TestServeFollowsTheArtUntilInterrupted(t *testing.T) {
	dir := tinyProject(t)
	s := startServe(t, dir)
	first := s.manifest()
	putFile(t, dir, "units/orcs/grunt.png", []byte("not a picture"))
	s.await("units/orcs/grunt.png")
	if got := s.manifest(); got != first || !strings.Contains(got, "units/elves") {
		t.Errorf("a failed build left %s", got)
	}
	putFile(t, dir, "units/orcs/grunt.png", haze(t, 12, 12))
	s.await("The new release is being served")
	if got := s.manifest(); !strings.Contains(got, "units/orcs") {
		t.Errorf("new art left %s", got)
	}

	address, _ := url.Parse(s.URL)
	if o := kiln(t, "serve", tinyProject(t), "--port", address.Port()); o.code != 1 || !strings.Contains(o.stderr, "another --port") {
		t.Errorf("a port in use: %+v", o)
	}
	if code := s.stop(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	for _, name := range []string{"dist", "spritekiln.lock"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("it wrote %s", name)
		}
	}
}

func TestServeRefusesBadFlagsAndStrictlyBadArt(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "artwork/broken.png", []byte("not a picture"))
	for flag, code := range map[string]int{"--port=70000": 2, "--allow-origin=example.com": 2, "--strict": 1} {
		if o := kiln(t, "serve", dir, flag); o.code != code || o.stdout != "" {
			t.Errorf("%s: %+v", flag, o)
		}
	}
}

func TestServeStartsOnErrorsAndFailsUnlessTheyAreMended(t *testing.T) {
	for _, c := range []struct {
		name, path string
		mended     []byte
	}{
		{"a picture", "units/orcs/grunt.png", haze(t, 12, 12)},
		{"the settings", "spritekiln.toml", []byte("effort = \"fast\"\n")},
		{"nothing", "units/orcs/grunt.png", nil},
	} {
		t.Run("mending "+c.name, func(t *testing.T) {
			dir := tinyProject(t)
			putFile(t, dir, c.path, []byte("not what it should be"))
			types := filepath.Join(t.TempDir(), "art.d.ts")
			s := startServe(t, dir, "--types", types)
			if s.OK || len(s.Problems) != 1 || s.Problems[0].Path != c.path {
				t.Errorf("it began with %+v", s.Problems)
			}
			if _, err := os.Stat(types); err == nil {
				t.Error("it wrote the names of a failed build")
			}
			if got := s.manifest(); !strings.Contains(got, s.PlayURL) {
				t.Errorf("the manifest is %s", got)
			}
			want := 1
			if c.mended != nil {
				want = 0
				putFile(t, dir, c.path, c.mended)
				s.await("The new release is being served")
				names, _ := os.ReadFile(types)
				if got := s.manifest(); !strings.Contains(got, "units/elves") || !strings.Contains(string(names), "units/elves") {
					t.Errorf("the mend left %s and %s", got, names)
				}
			}
			if code := s.stop(); code != want {
				t.Errorf("exit code %d", code)
			}
		})
	}
}
