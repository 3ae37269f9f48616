package cli_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func decodePNG(t *testing.T, data []byte) *image.NRGBA {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img.(*image.NRGBA)
}

func samePixels(t *testing.T, a, b []byte) bool {
	x, y := decodePNG(t, a), decodePNG(t, b)
	return x.Rect == y.Rect && bytes.Equal(x.Pix, y.Pix)
}

func withDot(t *testing.T, data []byte, x, y int) []byte {
	img := decodePNG(t, data)
	img.SetNRGBA(x, y, color.NRGBA{R: 255, A: 255})
	var out bytes.Buffer
	if err := png.Encode(&out, img); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// picturesIn returns a page's pictures in order, and fails if it names any other file.
func picturesIn(t *testing.T, page string) (pictures []*image.NRGBA) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		for _, a := range node.Attr {
			encoded, isPicture := strings.CutPrefix(a.Val, "data:image/png;base64,")
			if isPicture {
				data, _ := base64.StdEncoding.DecodeString(encoded) // Damage shows in the PNG.
				pictures = append(pictures, decodePNG(t, data))
			} else if a.Key == "src" || a.Key == "href" && !strings.HasPrefix(a.Val, "#") || strings.Contains(a.Val, "ZgotmplZ") {
				t.Errorf("<%s> has %s=%q", node.Data, a.Key, a.Val)
			}
		}
	}
	return pictures
}

func pageOf(t *testing.T, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	diffOf(t, append(args, "--html", filepath.Join(dir, "page.html"))...)
	return contentOf(t, dir, "page.html")
}

// shows reports whether a page's picture has every row of a file's pixels.
func shows(t *testing.T, picture *image.NRGBA, file []byte) bool {
	want := decodePNG(t, file)
	for y := range want.Rect.Dy() {
		if !bytes.Contains(picture.Pix, want.Pix[y*want.Stride:][:want.Stride]) {
			return false
		}
	}
	return true
}

func drawn(picture *image.NRGBA) (pixels int) {
	for i := 3; i < len(picture.Pix); i += 4 {
		pixels += min(1, int(picture.Pix[i]))
	}
	return pixels
}

func TestThePageFindsOldPixelsWhereverTheyAre(t *testing.T) {
	needTools(t, "git")
	dir, cdn := tinyProject(t), t.TempDir()
	const sheet = "animations/elves/archer/idle.png"
	putFile(t, dir, sheet, haze(t, 24, 8))
	putFile(t, dir, "animations/elves/archer/unit.json", []byte(`{"tiles": 1, "animations": {"idle": {"columns": 3, "rows": 1, "frames": 3}}}`))
	git(t, dir, "init")
	git(t, dir, "add", "--all")
	git(t, dir, "commit", "--message", "Paint")
	says(t, 0, "release 1", "publish", dir, "--to", cdn)
	lock, old := keepLock(t, dir), haze(t, 20, 20)
	putFile(t, dir, "units/elves/a.png", withDot(t, old, 3, 4))
	putFile(t, dir, sheet, withDot(t, haze(t, 24, 8), 9, 1))
	for _, c := range []struct {
		from, without string
		against       []string
	}{
		{"the cache", "dist", []string{"--lock", lock}},
		{"git", ".spritekiln", []string{"--lock", lock}},
		{"the target", ".git", []string{"--to", cdn}},
	} {
		remove(t, dir, c.without)
		page := pageOf(t, append(c.against, dir)...)
		p := picturesIn(t, page)
		if len(p) != 6 || drawn(p[2]) != 1 || !shows(t, p[3], old) || !shows(t, p[4], withDot(t, old, 3, 4)) || drawn(p[5]) != 1 {
			t.Errorf("from %s, it has %d pictures, or the wrong ones", c.from, len(p))
		}
		wantIn(t, page, "1 pixel changed", "in frame 2", "--frames:3")
	}
	remove(t, dir, ".spritekiln")
	page := pageOf(t, dir, "--lock", lock)
	if n := len(picturesIn(t, page)); n != 2 || strings.Count(page, "These pixels are not in") != 2 {
		t.Errorf("with the old pixels nowhere, it has %d pictures", n)
	}
}

func TestThePageShowsAPivotThatASidecarOrARuleMoves(t *testing.T) {
	dir := tinyProject(t)
	putFile(t, dir, "units/elves/a.png.toml", []byte("anchor = [0, 0]\n"))
	says(t, 0, "release 1", "publish", dir)
	putFile(t, dir, "units/elves/a.png.toml", []byte("anchor = [0.5, 1]\n"))
	putFile(t, dir, "spritekiln.toml", []byte("[[rules]]\npath = 'units/elves/b.png'\nanchor = [1, 1]\n"))
	var places []string
	for _, m := range regexp.MustCompile(`class="(gone|marks)"><path class="pivot" d="M([\d ]+)`).FindAllStringSubmatch(pageOf(t, dir), -1) {
		places = append(places, m[1]+" "+m[2])
	}
	// Both pictures have a margin of 2.
	if got := strings.Join(places, ", "); got != "marks 2 2, gone 2 2, marks 12 22, marks 22 26" {
		t.Error(got)
	}
}

func TestOnePixelShowsInAPictureThatIsReduced(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "spritekiln.toml", []byte("effort = 'fast'\n"))
	putFile(t, dir, "artwork/sky.png", haze(t, 1500, 8))
	says(t, 0, "release 1", "publish", dir)
	putFile(t, dir, "artwork/sky.png", withDot(t, haze(t, 1500, 8), 700, 3))
	page := pageOf(t, dir)
	if p := picturesIn(t, page); len(p) != 6 || p[0].Rect.Dx() > 600 || drawn(p[2]) != 1 || drawn(p[5]) != 1 {
		t.Errorf("it has %d pictures, or the wrong ones", len(p))
	}
	wantIn(t, page, "reduced from 1500 × 8", "Closer, from 676, 0")
}

func TestALargePageSaysWhatItLeavesOutAndIsNeverArt(t *testing.T) {
	dir := tinyProject(t)
	putFile(t, dir, "spritekiln.toml", []byte("effort = 'fast'\n[[rules]]\npath = '*.html'\npublish = true\n"))
	says(t, 0, "release 1", "publish", dir)
	for i := range 310 {
		putFile(t, dir, fmt.Sprintf("icons/ui/i%dx.png", i), haze(t, 2, 2))
	}
	putFile(t, dir, "units/elves/b.png", haze(t, 9, 9))
	for range 2 {
		if d := diffOf(t, dir, "--html", filepath.Join(dir, "units", "changes.html")); len(d.Files) != 311 {
			t.Errorf("%d files changed", len(d.Files))
		}
	}
	page := contentOf(t, dir, "units/changes.html")
	wantIn(t, page, "pictures of 300 files, and leaves out those of 11", "Difference")
}
