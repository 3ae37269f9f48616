package cli_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
)

func TestCompareScoresAndSaysWhyAPictureIsExact(t *testing.T) {
	dots := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := 0; i < len(dots.Pix); i += 7 {
		dots.Pix[i] = 200
	}
	var data bytes.Buffer
	uncompressed := png.Encoder{CompressionLevel: png.NoCompression}
	if err := uncompressed.Encode(&data, dots); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	putFile(t, dir, "icons/dots.png", data.Bytes())
	file := filepath.Join(dir, "icons/dots.png")
	var got struct {
		SourceBytes     int
		Score           float64
		Word, KeptExact string
		Candidates      []struct {
			Bytes int
			Score float64
			Word  string
		}
	}
	kiln(t, "compare", file, "--json").json(t, &got)
	lossy := got.Candidates[2]
	if got.SourceBytes != data.Len() || got.Score != 100 || got.Word != "looks the same" || lossy.Score >= 100 || lossy.Word != asset.ScoreWord(lossy.Score) {
		t.Errorf("%+v", got)
	}
	text := kiln(t, "compare", file).stdout
	saving := fmt.Sprintf(" %d%% ", 100*(data.Len()-lossy.Bytes)/data.Len())
	for _, phrase := range []string{got.KeptExact, "it is pixel art", "lossless = false", saving, fmt.Sprintf("%d (%s)", int(lossy.Score), lossy.Word)} {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
	if text := kiln(t, "build", dir).stdout; !strings.Contains(text, size.FileBytes(data.Len()).String()+" of your files") || strings.Contains(text, "score") {
		t.Errorf("an exact build says:\n%s", text)
	}
}

func TestABuildGivesItsLowestScore(t *testing.T) {
	dir := tinyProject(t)
	var got struct{ MinScore float64 }
	kiln(t, "build", dir, "--json").json(t, &got)
	want := fmt.Sprintf("%d (%s)", int(got.MinScore), asset.ScoreWord(got.MinScore))
	if text := kiln(t, "build", dir).stdout; got.MinScore < 70 || !strings.Contains(text, "Lowest score") || !strings.Contains(text, want) {
		t.Errorf("%q is not in:\n%s", want, text)
	}
}

func TestCompareShowsGPUTexturesOnlyWhenAsked(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	sky := image.NewNRGBA(image.Rect(0, 0, 64, 48))
	for i := 0; i < len(sky.Pix); i += 4 {
		x, y := i/4%64, i/4/64
		copy(sky.Pix[i:], []byte{byte(60 + x), byte(90 + y), 200, 255})
	}
	var data bytes.Buffer
	if err := png.Encode(&data, sky); err != nil {
		t.Fatal(err)
	}
	dir, out := t.TempDir(), t.TempDir()
	putFile(t, dir, "sky.png", data.Bytes())
	file := filepath.Join(dir, "sky.png")
	if text := kiln(t, "compare", file).stdout; strings.Contains(text, "BC7") || !strings.Contains(text, size.Decoded(64, 48).String()) {
		t.Errorf("without --gpu it says:\n%s", text)
	}
	var got struct {
		MemoryBytes int
		Candidates  []any
		GPU         []struct {
			Format, Unserved, Reason string
			Texture                  struct{ Bytes, MemoryBytes int }
		}
	}
	kiln(t, "compare", file, "--gpu", "bc7,astc", "--json", "--out", out).json(t, &got)
	if len(got.Candidates) != 4 || len(got.GPU) != 2 || got.GPU[0].Unserved != "no-encoder" || got.GPU[1].Texture.MemoryBytes != got.MemoryBytes/4 {
		t.Fatalf("%+v", got)
	}
	written, err := os.ReadFile(filepath.Join(out, "bc7-4x4.ktx.gz"))
	if err != nil || len(written) != got.GPU[1].Texture.Bytes {
		t.Errorf("the texture has %d bytes: %v", len(written), err)
	}
	drawn, _ := os.ReadFile(filepath.Join(out, "bc7-4x4.png"))
	if config, err := png.DecodeConfig(bytes.NewReader(drawn)); err != nil || config.Width != 64 {
		t.Errorf("its picture is %+v: %v", config, err)
	}
	text := kiln(t, "compare", file, "--gpu", "astc,bc7").stdout
	for _, phrase := range []string{"ASTC is not used. " + got.GPU[0].Reason, "astcenc", size.Blocks(64, 48, 4, 4).String()} {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}
