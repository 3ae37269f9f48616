package unpack

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/problem"
)

// drawn makes a picture from rows of letters, in which a dot is clear.
func drawn(rows string) *image.NRGBA {
	lines := strings.Fields(rows)
	return arttest.Draw(len(lines[0]), len(lines), func(x, y int) color.NRGBA {
		if lines[y][x] == '.' {
			return color.NRGBA{}
		}
		return color.NRGBA{lines[y][x], 0, 0, 255}
	})
}

// testPage holds one drawing upright, turned clockwise, anticlockwise and upside down.
var testPage = drawn("abcdacffed defebbecba ...fcad...")

func cutAll(name, file string, img *image.NRGBA) (all []Sprite, err error) {
	a, ok, err := Parse(name, []byte(file))
	if !ok || err != nil {
		return nil, err
	}
	for i := range a.Images {
		sprites, err := a.Cut(i, img)
		if err != nil {
			return nil, err
		}
		all = append(all, sprites...)
	}
	return all, nil
}

const (
	turnedFrame = `"frame": {"x": 3, "y": 0, "w": 3, "h": 2}, "rotated": true, "trimmed": true,
		"spriteSourceSize": {"x": 1, "y": 0, "w": 3, "h": 2}, "sourceSize": {"w": 6, "h": 3}`
	pixiExtras   = `, "anchor": {"x": 0.25, "y": 1}, "borders": {"left": 1, "top": 2, "right": 3, "bottom": 0}`
	phaserExtras = `, "pivot": {"x": 0.25, "y": 1}, "scale9Borders": {"x": 1, "y": 2, "w": 2, "h": 1}`
)

var atlases = map[string]string{
	"hash.json":  "\ufeff" + `{"frames": {"ui/a_2.png": {` + turnedFrame + pixiExtras + `}}, "meta": {"image": "p.png", "size": {"w": 10, "h": 3}}}`,
	"array.json": `{"frames": [{"filename": "ui/a_2", ` + turnedFrame + phaserExtras + `}], "meta": {"image": "C:\\art\\p.png"}}`,
	"multi.json": `{"textures": [{"image": "p.png", "frames": [{"filename": "ui\\a_2.PNG", ` + turnedFrame + phaserExtras + `}]}]}`,
	"old.atlas": "\r\np.png\r\nsize: 10,3\r\nformat: RGBA8888\r\nui/a\r\n  rotate: true\r\n  xy: 5, 0\r\n  size: 3, 2\r\n" +
		"  split: 1, 3, 2, 0\r\n  orig: 6, 3\r\n  offset: 1, 1\r\n  index: 2\r\n",
	"new.atlas.txt": "p.png\nsize:10,3\nui/a\nindex:2\nbounds:5,0,3,2\noffsets:1,1,6,3\nrotate:90\nsplit:1,3,2,0\n",
}

func TestEveryFormatGivesTheSpriteBack(t *testing.T) {
	for name, file := range atlases {
		want := Sprite{Name: "ui/a_2", Image: drawn(".abc.. .def.. ......"), Borders: &[4]int{1, 2, 3, 0}}
		if strings.HasSuffix(name, ".json") {
			want.Anchor = &[2]float64{0.25, 1}
		}
		got, err := cutAll(name, file, testPage)
		if err != nil || !reflect.DeepEqual(got, []Sprite{want}) {
			t.Fatalf("%s gives %+v, %v", name, got, err)
		}
		a, _, _ := Parse(name, []byte(file))
		if !slices.Equal(a.Images, []string{"p.png"}) {
			t.Errorf("%s names %q", name, a.Images)
		}
	}
}

func TestEveryTurnOnSeveralPages(t *testing.T) {
	file := "1.png\nup\nbounds:0,0,3,2\ncopy\nbounds:0,0,3,2\nright\nbounds:3,0,3,2\nrotate:270\n\n2.png\nover\nbounds:7,0,3,2\nrotate:180\nindex:-1\n"
	sprites, err := cutAll("a.atlas", file, testPage)
	if err != nil || len(sprites) != 4 || sprites[3].Name != "over" {
		t.Fatal(sprites, err)
	}
	for _, s := range sprites {
		if arttest.Furthest(s.Image, drawn("abc def")) != 0 {
			t.Errorf("%s is %v", s.Name, s.Image.Pix)
		}
	}
}

func TestPremultipliedPagesAreUndone(t *testing.T) {
	img := arttest.Draw(1, 1, func(_, _ int) color.NRGBA { return color.NRGBA{20, 51, 0, 51} })
	sprites, err := cutAll("a.atlas", "p.png\npma:true\na\nbounds:0,0,1,1", img)
	if err != nil || !slices.Equal(sprites[0].Image.Pix, []byte{100, 255, 0, 51}) || img.Pix[0] != 20 {
		t.Error(sprites, err)
	}
}

func TestNamesAreSafe(t *testing.T) {
	for name, want := range map[string]string{
		"../../etc/a.png": "etc/a", `C:\a\b.jpg`: "C_/a/b", "/.git/x": "git/x", "nul.png": "nul_", "..": "sprite", "v1.2": "v1.2", "é\x00": "é_",
	} {
		if got := spriteName(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
	for stated, want := range map[string]string{"pages/a.png": "pages/a.png", "../../a.png": "a.png", "/a.png": "a.png", "..": "ui.png", "": "ui.png"} {
		if got := pageFile(stated, "art/ui.json"); got != want {
			t.Errorf("page %q gives %q, want %q", stated, got, want)
		}
	}
}

func TestOtherFilesAreNoAtlas(t *testing.T) {
	for name, file := range map[string]string{
		"unit.json": `{"animations": {"walk": {"frames": 3}}}`, "count.json": `{"frames": 3}`, "list.json": `{"frames": [{"frame": 1}]}`,
		"model.json": `{"textures": [{"source": 0}]}`, "broken.json": `{"frames": `, "notes.atlas": "Maps of\nthe world", "a.png": "\x89PNG",
	} {
		if _, ok, err := Parse(name, []byte(file)); ok || err != nil {
			t.Errorf("%s: %v, %v", name, ok, err)
		}
	}
}

func TestWhatCannotBeCutIsNamed(t *testing.T) {
	polygon := func(x int) string {
		return fmt.Sprintf(`{"frame": {"x": %d, "y": 0, "w": 3, "h": 2}, "verticesUV": [[%[1]d, 0]]}`, x)
	}
	for file, cause := range map[string]string{
		`{"frames": {"a": ` + polygon(0) + `, "b": ` + polygon(2) + `}}`:         `"a" and "b" overlap`,
		`{"frames": {"a.png": ` + polygon(0) + `, "A.jpg": ` + polygon(4) + `}}`: "both be called",
		`{"frames": {"a": {"frame": {"w": 1, "h": 1}, "rotated": "yes"}}}`:       "wrong kind of value",
		"p\na\nbounds:0,0,3,2\nb\nbounds:2,1,3,2":                                "overlap",
		"p\na\nbounds:8,0,3,2":                          "off the edge",
		"p\nsize:20,6\na\nbounds:0,0,3,2":               "20 × 6",
		"p\na\nbounds:0,0,3,2\noffsets:0,0,99999,2":     "a side",
		"p\na\nbounds:0,0,3,2\noffsets:0,0,16000,16000": "million pixels",
		"p\na\nbounds:0,0,3,2\noffsets:2,0,4,2":         "untrimmed size",
		"p\na\nbounds:0,0,3,2\nrotate:45":               "45 degrees",
		"p\na\nbounds:0,0,3,2\nsplit:2,2,0,0":           "nine-slice",
		"p\na\nbounds:0,0,3":                            "unreadable bounds",
	} {
		_, err := cutAll("a.atlas", file, testPage)
		p, ok := errors.AsType[problem.Problem](err)
		if !ok || p.Path != "a.atlas" || p.Fix == "" || !strings.Contains(p.Text, cause) {
			t.Errorf("got %v, want a refusal that says %q", err, cause)
		}
	}
}

func FuzzAtlas(f *testing.F) {
	for _, file := range atlases {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		sprites, _ := cutAll("a.atlas", file, testPage)
		for _, s := range sprites {
			if !fs.ValidPath(s.Name) || s.Name == "." || s.Image.Rect.Empty() {
				t.Errorf("a sprite of %v is called %q", s.Image.Rect, s.Name)
			}
		}
	})
}
