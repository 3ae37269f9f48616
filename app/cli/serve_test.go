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

func TestServeFollowsTheArtUntilInterrupted(t *testing.T) {
	dir := tinyProject(t)
	ctx, interrupt := context.WithTimeout(t.Context(), 3*time.Minute)
	defer interrupt()
	stdout, toStdout := io.Pipe()
	stderr, toStderr := io.Pipe()
	exit, lines := make(chan int, 1), make(chan string, 1000)
	go func() {
		exit <- cli.Run(ctx, []string{"serve", dir, "--json", "--allow-origin", "https://Game.example.com/play"}, nil, toStdout, toStderr)
		toStdout.Close()
		toStderr.Close()
	}()
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(stderr); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	await := func(text string) {
		t.Helper()
		for line := range lines {
			if strings.Contains(line, text) {
				return
			}
		}
		t.Fatalf("it never said %q", text)
	}
	var served struct{ URL, PlayURL string }
	if err := json.NewDecoder(stdout).Decode(&served); err != nil || !strings.HasPrefix(served.PlayURL, served.URL) {
		t.Fatal(err, served)
	}
	manifest := func() string {
		t.Helper()
		request, _ := http.NewRequest(http.MethodGet, served.URL+"manifest.json", nil)
		request.Header.Set("Origin", "https://game.example.com")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.Header.Get("Access-Control-Allow-Origin") == "" {
			t.Error("the named site may not read it")
		}
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}

	first := manifest()
	putFile(t, dir, "units/orcs/grunt.png", []byte("not a picture"))
	await("units/orcs/grunt.png")
	if got := manifest(); got != first || !strings.Contains(got, "units/elves") {
		t.Errorf("a failed build left %s", got)
	}
	putFile(t, dir, "units/orcs/grunt.png", haze(t, 12, 12))
	await("The new release is being served")
	if got := manifest(); !strings.Contains(got, "units/orcs") {
		t.Errorf("new art left %s", got)
	}

	address, _ := url.Parse(served.URL)
	if o := kiln(t, "serve", tinyProject(t), "--port", address.Port()); o.code != 1 || !strings.Contains(o.stderr, "another --port") {
		t.Errorf("a port in use: %+v", o)
	}
	interrupt()
	if code := <-exit; code != 0 {
		t.Errorf("exit code %d", code)
	}
	for _, name := range []string{"dist", "spritekiln.lock"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("it wrote %s", name)
		}
	}
}

func TestServeRefusesBadFlagsAndBadArt(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "artwork/broken.png", []byte("not a picture"))
	for flag, code := range map[string]int{"--port=70000": 2, "--allow-origin=example.com": 2, "--port=0": 1} {
		if o := kiln(t, "serve", dir, flag); o.code != code || o.stdout != "" {
			t.Errorf("%s: %+v", flag, o)
		}
	}
}
