package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/cli"
	"spritekiln/assets"
)

type outcome struct {
	code           int
	stdout, stderr string
}

func kiln(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := cli.Run(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// json fails unless standard output is one JSON value and nothing more.
func (o outcome) json(t *testing.T, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), into); err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
}

func putFile(t *testing.T, dir, path string, data []byte) {
	t.Helper()
	path = filepath.Join(dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// haze is a PNG that is noisy in every channel and nowhere opaque or clear.
func haze(t *testing.T, w, h int) []byte {
	t.Helper()
	img, random := image.NewNRGBA(image.Rect(0, 0, w, h)), rand.New(rand.NewPCG(uint64(w), uint64(h)))
	for i := range img.Pix {
		img.Pix[i] = uint8(100 + i/4%w + random.IntN(12))
	}
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// tinyProject has two sprites on one sheet, and a loose image.
func tinyProject(t *testing.T) string {
	dir := t.TempDir()
	putFile(t, dir, "units/elves/a.png", haze(t, 20, 20))
	putFile(t, dir, "units/elves/b.png", haze(t, 20, 24))
	putFile(t, dir, "artwork/fog.png", haze(t, 64, 64))
	return dir
}

type built struct {
	OK                                            bool
	Sprites, Sheets, Encoded                      int
	SheetDecodedBytes, OriginalBytes, WinnerBytes int
	Problems                                      []struct{ Severity, Path, Text string }
}

func TestEachStageFindsTheOnesBeforeInTheCache(t *testing.T) {
	t.Chdir(tinyProject(t))
	for _, step := range []struct {
		command string
		encoded int
		dist    bool
	}{{"pack", 0, false}, {"compress", 2, false}, {"fingerprint", 0, true}, {"build", 0, true}} {
		var got built
		o := kiln(t, step.command, "--json")
		o.json(t, &got)
		_, err := os.Stat("dist/manifest.json")
		if o.code != 0 || !got.OK || got.Sprites != 2 || got.Sheets != 1 || got.SheetDecodedBytes != 64*32*4 ||
			got.Encoded != step.encoded || got.Problems == nil || (err == nil) != step.dist {
			t.Errorf("%s: %+v, dist: %v", step.command, o, err)
		}
		if step.command != "pack" && got.WinnerBytes >= got.OriginalBytes {
			t.Errorf("%s saved nothing: %+v", step.command, got)
		}
		if strings.Contains(o.stderr, "\r") {
			t.Errorf("%s drew a bar in a pipe: %q", step.command, o.stderr)
		}
	}
}

func TestExitCodes(t *testing.T) {
	good, warned, broken := tinyProject(t), tinyProject(t), tinyProject(t)
	putFile(t, warned, "units/elves/wide.png", haze(t, 2100, 1))
	putFile(t, broken, "artwork/bad.png", []byte("not a picture"))
	putFile(t, broken, "artwork/clear\x1b[2J.png", haze(t, 1, 1))
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"pack", good, "--strict"}, 0, ""},
		{[]string{"pack", warned}, 0, "warning: units/elves/wide.png: Skipped"},
		{[]string{"pack", warned, "--strict"}, 1, "--strict"},
		{[]string{"pack", broken}, 1, "error: artwork/bad.png"},
		{[]string{"pack", filepath.Join(good, "nowhere")}, 1, "no folder"},
		{[]string{"compare", filepath.Join(good, "nothing.png")}, 1, "nothing.png"},
		{[]string{"biuld"}, 2, "build"},
		{[]string{"build", "--fast"}, 2, "--fast"},
		{[]string{"build", good, good}, 2, "kiln build --help"},
		{[]string{"compare"}, 2, "kiln compare --help"},
		{[]string{"compare", "a.png", "--effort", "heroic"}, 2, "heroic"},
	} {
		if o := kiln(t, c.args...); o.code != c.code || !strings.Contains(o.stderr, c.says) || strings.Contains(o.stderr, "\x1b") {
			t.Errorf("kiln %q: %+v, want exit %d and %q", c.args, o, c.code, c.says)
		}
	}
}

func TestAFailureIsStillOneJSONObject(t *testing.T) {
	dir := tinyProject(t)
	putFile(t, dir, "spritekiln.toml", []byte("efort = \"fast\"\n"))
	var got built
	o := kiln(t, "build", dir, "--json")
	if o.json(t, &got); o.code != 1 || got.OK || len(got.Problems) != 1 || got.Problems[0].Path != "spritekiln.toml" {
		t.Errorf("%+v", o)
	}
}

func TestAnInterruptSaysThatWorkIsKept(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	if code := cli.Run(ctx, []string{"build", tinyProject(t)}, nil, &out, &out); code != 1 || !strings.Contains(out.String(), "Interrupted") {
		t.Errorf("exit %d: %s", code, &out)
	}
}

func TestCompareKeepsTheFourEncodes(t *testing.T) {
	dir := tinyProject(t)
	file, out := filepath.Join(dir, "artwork/fog.png"), filepath.Join(dir, "encodes")
	for _, flags := range [][]string{{}, {"--alpha-data"}} {
		var got struct {
			OriginalBytes int64
			Winner        string
			Candidates    []struct {
				Name            string
				Bytes           int64
				Eligible, Exact bool
				Alpha           struct{ Max, Mean, RMS float64 }
			}
		}
		kiln(t, append([]string{"compare", file, "--json", "--out", out}, flags...)...).json(t, &got)
		var names []string
		winner, least := "original", got.OriginalBytes
		for _, c := range got.Candidates {
			names = append(names, c.Name)
			if info, err := os.Stat(filepath.Join(out, c.Name+"."+c.Name[:4])); err != nil || info.Size() != c.Bytes {
				t.Errorf("%s is not kept at %d bytes: %v", c.Name, c.Bytes, err)
			}
			if c.Eligible && c.Bytes < least {
				winner, least = c.Name, c.Bytes
			}
		}
		if !slices.Equal(names, []string{"avif-q60", "avif-lossless", "webp-q90", "webp-lossless"}) || got.Winner != winner {
			t.Fatalf("%+v", got)
		}
		if lossy := got.Candidates[0]; lossy.Eligible != (len(flags) == 0) || lossy.Exact || lossy.Alpha.RMS == 0 || !got.Candidates[3].Exact {
			t.Errorf("with %v: %+v", flags, got)
		}
	}
	if o := kiln(t, "compare", file, "--alpha-data"); !strings.Contains(o.stdout, "AVIF q60 is out.") || strings.Count(o.stdout, "winner") != 1 {
		t.Errorf("%+v", o)
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	dir := tinyProject(t)
	putFile(t, dir, "spritekiln.toml", []byte("effort = \"fast\"\n"))
	o := kiln(t, "init", dir)
	settings, _ := os.ReadFile(filepath.Join(dir, "spritekiln.toml"))
	ignored, _ := os.ReadFile(filepath.Join(dir, ".gitignore"))
	if o.code != 0 || string(settings) != "effort = \"fast\"\n" || !bytes.Contains(ignored, []byte("dist")) {
		t.Errorf("%+v left %q and %q", o, settings, ignored)
	}
}

func TestTheSamplePacksWithoutAWarning(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "demo")
	kiln(t, "init", dir, "--sample")
	var got built
	if kiln(t, "pack", dir, "--json").json(t, &got); got.Sprites < 50 || len(got.Problems) > 0 {
		t.Errorf("%+v", got)
	}
}

func TestTheSampleHoldsATimedUnitAndAPanel(t *testing.T) {
	dir := t.TempDir()
	kiln(t, "init", dir, "--sample")
	settings := `effort = "fast"
rules = [{path = "**", ignore = true}, {path = "animations/undead/knight", ignore = false}, {path = "icons/ui", ignore = false}]`
	if err := os.WriteFile(filepath.Join(dir, "spritekiln.toml"), []byte(settings), 0o666); err != nil {
		t.Fatal(err)
	}
	built := kiln(t, "build", dir)
	indexes, _ := filepath.Glob(filepath.Join(dir, "dist", "indexes", "*.json"))
	var published []byte
	for _, index := range indexes {
		data, _ := os.ReadFile(index)
		published = append(published, data...)
	}
	for _, want := range []string{
		`"durations":[90,240,90,90,120,90]`, `"loop":false`, `"borders":{"left":16,"top":16,"right":16,"bottom":16}`,
	} {
		if !bytes.Contains(published, []byte(want)) {
			t.Errorf("the indexes lack %s after %+v", want, built)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	if o := kiln(t, "--version"); !strings.Contains(o.stdout, assets.Version) || !strings.Contains(o.stdout, "AVIF encoder") {
		t.Errorf("%+v", o)
	}
	if o := kiln(t, "__complete", "build", "--rep"); !strings.Contains(o.stdout, "--repack") {
		t.Errorf("%+v", o)
	}
}

func TestEveryCommandHasExamplesAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile(`(?m)^(\w+)\t`).FindAllStringSubmatch(kiln(t, "__complete", "").stdout, -1)
	if len(commands) < 10 {
		t.Fatalf("found the commands %q", commands)
	}
	for _, m := range commands {
		if m[1] == "help" || m[1] == "completion" {
			continue
		}
		help := kiln(t, m[1], "--help").stdout
		if !strings.Contains(help, "Examples:\n  kiln ") {
			t.Errorf("%s has no examples", m[1])
		}
		for _, name := range append(regexp.MustCompile(`--[a-z-]+`).FindAllString(help, -1), "kiln "+m[1]) {
			if !bytes.Contains(manual, []byte(name)) {
				t.Errorf("the manual lacks %s, of %s", name, m[1])
			}
		}
	}
}
