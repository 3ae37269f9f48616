//go:build linux

package packaging_test

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"spritekiln/assets"
)

// needPrograms skips a test unless `make build` has run, as it has under `make test`.
func needPrograms(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("../bin/spritekiln"); err != nil && os.Getenv("CI") == "" {
		t.Skip("run make build first")
	}
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func wantText(t *testing.T, file, want string) {
	t.Helper()
	if data, err := os.ReadFile(file); !strings.Contains(string(data), want) {
		t.Errorf("%s lacks %q (%v)", file, want, err)
	}
}

// wantPixiServed runs an installed kiln where no other PixiJS is to be found.
func wantPixiServed(t *testing.T, kiln string) {
	t.Helper()
	serve := exec.CommandContext(t.Context(), kiln, "serve", "--json")
	serve.Dir = t.TempDir()
	stdout, err := serve.StdoutPipe()
	if err == nil {
		err = serve.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = serve.Process.Kill()
		_ = serve.Wait()
	}()
	var served struct{ PlayURL string }
	if err := json.NewDecoder(stdout).Decode(&served); err != nil {
		t.Fatal(err)
	}
	response, err := http.Get(served.PlayURL + "pixi.js")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("the play page has no PixiJS: %s", response.Status)
	}
}

func TestInstallAndUninstall(t *testing.T) {
	needPrograms(t)
	if _, err := os.Stat("../assets/loader/node_modules/pixi.js"); err != nil && os.Getenv("CI") == "" {
		t.Skip("run npm ci in assets/loader first")
	}
	const prefix = "/opt/art tools"
	destination := t.TempDir()
	root := destination + prefix
	run(t, "./install.sh", prefix, destination)

	if version := run(t, root+"/bin/kiln", "--version"); !strings.Contains(version, assets.Version) {
		t.Errorf("kiln --version says %q, want %s", version, assets.Version)
	}
	entry := root + "/share/applications/spritekiln.desktop"
	run(t, "desktop-file-validate", entry)
	wantText(t, entry, `Exec="/opt/art tools/bin/spritekiln" %f`)
	wantText(t, root+"/share/icons/hicolor/512x512/apps/spritekiln.png", string(assets.Icon[:4]))
	wantText(t, root+"/share/bash-completion/completions/kiln", "__start_kiln")
	window, err := buildinfo.ReadFile(root + "/bin/spritekiln")
	if err != nil {
		t.Fatal(err)
	}
	for _, module := range window.Deps {
		wantText(t, root+"/share/doc/spritekiln/copyright", "== "+module.Path+"/")
	}
	wantText(t, root+"/share/spritekiln/pixi.js/LICENCES.txt", "== earcut ==")
	wantPixiServed(t, root+"/bin/kiln")

	run(t, "./uninstall.sh", root)
	err = filepath.WalkDir(destination, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("uninstalling left %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestKilnNeedsNoDisplayLibrary(t *testing.T) {
	needPrograms(t)
	display := regexp.MustCompile(`lib(GL|X|gtk|gdk|wayland)`)
	for program, want := range map[string]bool{"kiln": false, "spritekiln": true} {
		file, err := elf.Open("../bin/" + program)
		if err != nil {
			t.Fatal(err)
		}
		libraries, err := file.ImportedLibraries()
		file.Close()
		if err != nil || display.MatchString(strings.Join(libraries, " ")) != want {
			t.Errorf("%s links %v (%v)", program, libraries, err)
		}
	}
}
