package cli_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/source/sourcetest"
)

type checked struct {
	OK               bool
	Files, Dismissed int
	Crops            struct{ Checked, Absent int }
	Problems         []struct{ Severity, Path, Kind, Text, Fix string }
	Limits           []struct {
		OK                       bool
		HeldBytes, DownloadBytes int
	}
}

func checkOf(t *testing.T, dir string, wantCode int, flags ...string) (c checked) {
	t.Helper()
	o := kiln(t, append([]string{"check", dir, "--json"}, flags...)...)
	o.json(t, &c)
	if o.code != wantCode || c.OK != (wantCode == 0) {
		t.Fatalf("want exit %d, got %+v", wantCode, o)
	}
	return c
}

func TestASlipFailsOnlyAStrictCheckUntilItIsDismissed(t *testing.T) {
	dir := tinyProject(t)
	var blank bytes.Buffer
	if err := png.Encode(&blank, image.NewNRGBA(image.Rect(0, 0, 9, 9))); err != nil {
		t.Fatal(err)
	}
	putFile(t, dir, "units/elves/c.png", blank.Bytes())
	c := checkOf(t, dir, 0)
	const line = `dismiss = ["blank-sprite"]`
	if c.Files != 3 || c.Crops.Checked != 3 || len(c.Problems) != 1 || !strings.Contains(c.Problems[0].Fix, line+" in c.png.toml") {
		t.Fatalf("got %+v", c)
	}
	checkOf(t, dir, 1, "--strict")
	var written []string
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		written = append(written, e.Name())
	}
	if !slices.Equal(written, []string{".spritekiln", "artwork", "units"}) {
		t.Errorf("the folder holds %v", written)
	}
	if o := kiln(t, "pack", dir, "--strict"); o.code != 0 {
		t.Errorf("a slip fails a strict build: %+v", o)
	}
	putFile(t, dir, "units/elves/c.png.toml", []byte(line))
	if c := checkOf(t, dir, 0, "--strict"); c.Dismissed != 1 {
		t.Errorf("got %+v", c)
	}
	putFile(t, dir, "units/elves/c.png.toml", []byte(`dismiss = ["blnak"]`))
	if c := checkOf(t, dir, 1); !strings.Contains(c.Problems[0].Fix, "blank-sprite") {
		t.Errorf("got %+v", c)
	}
}

func TestADownloadLimitIsHeldToTheWinners(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "units/elves/a.png", haze(t, 60, 60))
	limit := func(line string) {
		putFile(t, dir, "spritekiln.toml", []byte("effort = \"fast\"\n[[limits]]\nname = \"All\"\n"+line))
	}
	limit("memory_mb = 1")
	if o := kiln(t, "check", dir); o.code != 0 || strings.Contains(o.stderr, "compress") {
		t.Errorf("a limit on memory needs no encode: %+v", o)
	}
	limit("download_mb = 1")
	download := checkOf(t, dir, 0).Limits[0].DownloadBytes
	var b built
	kiln(t, "build", dir, "--json").json(t, &b)
	if download != b.WinnerBytes || download == b.OriginalBytes || b.Encoded != 0 {
		t.Fatalf("the check counts %d, and the build %+v", download, b)
	}
	limit(fmt.Sprintf("download_mb = %f", float64(download)/1e6))
	checkOf(t, dir, 0)
	limit(fmt.Sprintf("download_mb = %f", float64(download-1)/1e6))
	checkOf(t, dir, 1)
	if o := kiln(t, "publish", dir, "--strict"); o.code != 0 {
		t.Errorf("a limit stops a publish: %+v", o)
	}
}

func TestLimits(t *testing.T) {
	dir := t.TempDir()
	for _, angle := range []string{"0", "90", "180", "270"} {
		putFile(t, dir, "animations/elves/mage/idle_"+angle+".png", haze(t, 200, 200))
	}
	putFile(t, dir, "units/orcs/a.png", sourcetest.PNG(sourcetest.Frame(0)))
	putFile(t, dir, "animations/elves/mage/unit.json", []byte(`{"animations": {"idle": {"fps": 10, "columns": 2, "rows": 2, "frames": 4}}}`))
	// One angle takes 160 KB and the four take 640, so the watch plays those at half size.
	const settings = "[animations]\ntiers = [1, 0.5]\n[[devices]]\nname = \"Watch\"\nceiling_mb = 0.5\n[[limits]]\nname = \"L\"\n"
	for lines, fault := range map[string]string{
		"min_tier = 0.5":  "",
		"min_tier = 1":    "elves v orcs on Watch: It is played at 50% size",
		"memory_mb = 0.5": "more than the 0.5 MB allowed",

		"min_tier = 1\ndevices = [\"2 gb phone\"]": "",
		"min_tier = 1\nangles = [\"90\"]":          "",
		"min_tier = 1\nmatch = [\"Orcs\"]":         "",

		`devices = ["Wacth"]`:    `no device "Wacth"`,
		`match = ["elfs"]`:       `no faction "elfs"`,
		`angles = ["45"]`:        `no camera angle "45"`,
		`units = ["elves/page"]`: `no unit "elves/page"`,
		`shared = ["icons"]`:     `no shared group "icons"`,
		`match = [""]`:           "empty name",
		"min_tier = 0":           "min_tier cannot be 0",
	} {
		putFile(t, dir, "spritekiln.toml", []byte(settings+lines))
		for _, command := range [][]string{{"check", dir}, {"budget", dir, "--check"}} {
			if o := kiln(t, command...); o.code != min(len(fault), 1) || !strings.Contains(o.stderr, fault) {
				t.Errorf("%s with %q: want %q, got %d and %s", command[0], lines, fault, o.code, o.stderr)
			}
		}
	}
	putFile(t, dir, "spritekiln.toml", []byte("[[devices]]\nname = \"Watch\"\nceiling_mb = 0.5\n"))
	if c := checkOf(t, dir, 1); c.Problems[0].Kind != "over-limit" {
		t.Errorf("with no limits, got %+v", c)
	}
}

func TestCheckFindsWhatOnlyMakingTheReleaseWould(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "spritekiln.toml", []byte("[pack]\nsheet_size = 64\n[export]\npixi = true\n"))
	putFile(t, dir, "units/elves/run_1.png", haze(t, 50, 50))
	putFile(t, dir, "units/elves/run_2.png", haze(t, 50, 51))
	if c := checkOf(t, dir, 1, "--strict"); len(c.Problems) != 1 || c.Problems[0].Kind != "split-animation" {
		t.Errorf("got %+v", c)
	}
}

func TestTheSamplePassesAStrictCheck(t *testing.T) {
	dir := t.TempDir()
	kiln(t, "init", dir, "--sample")
	checkOf(t, dir, 0, "--strict")
}

func TestACheckOfAFolderWithNoArtFails(t *testing.T) {
	c := checkOf(t, t.TempDir(), 1)
	if len(c.Problems) != 1 || !strings.Contains(c.Problems[0].Text, "no art to check") {
		t.Errorf("got %+v", c)
	}
}

func TestANewCloneComparesTheCropsOfSheetsInItsLock(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "units/elves/a.png", haze(t, 60, 60))
	putFile(t, dir, "units/elves/b.png", haze(t, 50, 40))
	if o := kiln(t, "publish", dir); o.code != 0 {
		t.Fatalf("%+v", o)
	}
	for _, made := range []string{".spritekiln", "dist", "published"} {
		if err := os.RemoveAll(filepath.Join(dir, made)); err != nil {
			t.Fatal(err)
		}
	}
	if c := checkOf(t, dir, 0, "--strict"); c.Crops.Checked != 2 || c.Crops.Absent != 0 {
		t.Errorf("got %+v", c.Crops)
	}
}
