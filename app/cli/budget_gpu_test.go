package cli_test

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// texturedProject has a painted unit and portrait, and an icon of pixel art on a sheet of 64 × 64.
func texturedProject(t *testing.T) projecttest.Project {
	p := projecttest.New(t)
	p.Write("animations/a/scout/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}}}`)
	p.Save("animations/a/scout/idle.png", projecttest.Bake(2, 1, 75, 61, projecttest.Figure(image.Rect(10, 10, 60, 50), 9)))
	p.Save("portraits/a/face.png", projecttest.Bake(1, 1, 50, 50, projecttest.Figure(image.Rect(0, 0, 50, 50), 0)))
	p.Save("icons/square.png", image.NewGray(image.Rect(0, 0, 50, 50)))
	return p
}

type gpuBudgetJSON struct {
	OK, Estimated                          bool
	GPU, Outcome                           string
	DecodedBytes, HeldBytes, DownloadBytes int
	Sheets                                 []struct{ Path, Stays string }
	Advice                                 []struct{ Title string }
}

func gpuBudgetOf(t *testing.T, dir, flags string) (result gpuBudgetJSON) {
	t.Helper()
	_, stdout, stderr := runBudget(t, dir, "--match a --json "+flags)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatalf("%s: %v:\n%s%s", flags, err, stdout, stderr)
	}
	return result
}

// blocksOf returns the length of the one level of a gzipped KTX 1 file, which is what a GPU is given.
func blocksOf(p projecttest.Project, file string) int {
	inflated, err := gzip.NewReader(strings.NewReader(file))
	p.Must(err)
	ktx, err := io.ReadAll(inflated)
	p.Must(err)
	const header, levelLength = 64, 4
	return len(ktx) - header - int(binary.LittleEndian.Uint32(ktx[header-4:])) - levelLength
}

func TestBudgetForAGPUFormatAgreesWithThePublishedFiles(t *testing.T) {
	for _, format := range []string{"astc", "bc7"} {
		p := texturedProject(t)
		asked := gpuBudgetOf(t, p.Dir, "--gpu "+format)
		p.Set(project.Set("gpu.formats", []string{format}))
		_, icons := p.Build("icons/common")
		files, held, download := 0, 64*64*4, int(icons.Atlases[0].Bytes)
		for path, file := range p.Tree(project.DistDir) {
			if strings.HasSuffix(path, ".ktx.gz") {
				files++
				held += blocksOf(p, file)
				download += len(file)
			}
		}
		built, canvas := gpuBudgetOf(t, p.Dir, "--gpu "+format), gpuBudgetOf(t, p.Dir, "--gpu none")
		if files != 3 || asked.Estimated || asked.HeldBytes != held || built.HeldBytes != held || built.DownloadBytes != download {
			t.Errorf("%d %s files hold %d and download %d, but got %+v and then %+v", files, format, held, download, asked, built)
		}
		if canvas.GPU != "" || canvas.HeldBytes != built.DecodedBytes || canvas.DecodedBytes != built.DecodedBytes {
			t.Errorf("a 2D canvas gets %+v", canvas)
		}
		_, stdout, _ := runBudget(t, p.Dir, "--match a --gpu "+format)
		for _, want := range []string{"w × h × 4", "With " + strings.ToUpper(format), "needs WebGL", "1 picture kept exact"} {
			if !strings.Contains(stdout, want) {
				t.Errorf("nothing says %q in:\n%s", want, stdout)
			}
		}
	}
}

func TestBudgetNeverPassesACheckOnAnEstimate(t *testing.T) {
	p := texturedProject(t)
	p.Set(project.Set("gpu.formats", []string{"astc"}))
	p.Write(project.SettingsFile, p.Read(project.SettingsFile)+"[[devices]]\nname = 'pager'\nceiling_mb = 0.06\ngpu = 'astc'\n")
	t.Run("without astcenc", func(t *testing.T) {
		t.Setenv("PATH", "")
		if got := gpuBudgetOf(t, p.Dir, "--device pager"); !got.Estimated || got.Outcome != "fits" || !got.OK {
			t.Errorf("got %+v", got)
		}
		if got := gpuBudgetOf(t, p.Dir, "--device pager --check"); got.OK || got.Estimated || got.HeldBytes != got.DecodedBytes {
			t.Errorf("a check gets %+v", got)
		}
		if code, _, stderr := runBudget(t, p.Dir, "--gpu astc"); code != 1 || !strings.Contains(stderr, "astcenc") {
			t.Errorf("exit %d: %s", code, stderr)
		}
	})
	if got := gpuBudgetOf(t, p.Dir, "--device pager --check"); !got.OK || got.Estimated || got.GPU != "astc" {
		t.Errorf("with astcenc, got %+v", got)
	}
}

func TestBudgetAppliesAFormatThatItWasAskedAbout(t *testing.T) {
	p := texturedProject(t)
	const flags = "--ceiling-mb 0.06 --gpu bc7"
	asked := gpuBudgetOf(t, p.Dir, flags)
	at := slices.Index(asked.Advice, struct{ Title string }{"Also publish BC7 textures"})
	if asked.Outcome != "fits" || at < 0 {
		t.Fatalf("got %+v", asked)
	}
	applied := gpuBudgetOf(t, p.Dir, fmt.Sprint(flags, " --apply ", at+1))
	if applied.HeldBytes != asked.HeldBytes || len(applied.Advice) > 0 || !strings.Contains(p.Read(project.SettingsFile), "\nformats = [\"bc7\"]") {
		t.Errorf("got %+v", applied)
	}
}
