package cli_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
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
