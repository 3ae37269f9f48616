package export

import (
	"encoding/json"
	"encoding/xml"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

var hardNames = []string{
	`say "hi"`, `it's`, `back\slash\n`, "two\nlines\r\n", "tab\t", "bounds: 1, 2", "a_b", "a:b", "a,b", "</style><b>&amp;",
	"end*∕ *", " lead", "trail ", "élan 日本 🐉", "con", "..", "100%#?", "]\n[resource]", "line\u2028break",
}

// bundleOf has a frame and an animation for each name.
func bundleOf(names ...string) []*Bundle {
	p := &Page{Image: "sheet-0.png", Stem: "sheet-0", Size: format.Size{W: 64, H: 64}}
	b := &Bundle{Kind: Sprites, Name: "sheet", Stem: "sheet", Pages: []*Page{p}}
	for i, name := range names {
		f := p.add(name, format.Frame{Rect: format.Rect{X: i, W: 1, H: 2}})
		b.Animations = append(b.Animations, animationOf("playing "+name, []*Frame{f}, format.Timing{FPS: 10}))
	}
	return []*Bundle{b}
}

func written(t *testing.T, f Format, bundles []*Bundle) (map[string][]byte, problem.List) {
	t.Helper()
	list, warnings, err := f.Write(t.Context(), bundles, nil)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, file := range list {
		files[file.Path] = file.Data
	}
	return files, warnings
}

func parsed[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func wantNames(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got the names\n%q, want\n%q", got, want)
	}
}

func TestNamesStayTextInJSON(t *testing.T) {
	files, _ := written(t, jsonFormat, bundleOf(hardNames...))
	var got []string
	for name := range parsed[hashPage](t, files["sheet-0.json"]).Frames {
		got = append(got, name)
	}
	wantNames(t, got, hardNames)
}

func TestNamesStayTextInXML(t *testing.T) {
	files, warnings := written(t, sparrowFormat, bundleOf(append([]string{"bell\a"}, hardNames...)...))
	var atlas struct {
		SubTexture []struct {
			Name string `xml:"name,attr"`
		}
	}
	if err := xml.Unmarshal(files["sheet-0.xml"], &atlas); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range atlas.SubTexture {
		got = append(got, s.Name)
	}
	wantNames(t, got[1:], hardNames)
	if len(warnings) != 2 || !strings.Contains(warnings[0].Text, got[0]) {
		t.Errorf("a name that XML cannot hold became %q, with %v", got[0], warnings)
	}
}

func TestNamesStayTextInCSS(t *testing.T) {
	names := append([]string{"end */ of comment"}, hardNames...)
	files, _ := written(t, cssFormat, bundleOf(names...))
	text := string(files["sheet.css"])
	var got []string
	for _, m := range regexp.MustCompile(`(?m)^\[data-sprite="([^"\n]*)"\] \{`).FindAllStringSubmatch(text, -1) {
		got = append(got, regexp.MustCompile(`\\[0-9a-f]{1,6} ?`).ReplaceAllStringFunc(m[1], func(escape string) string {
			code, _ := strconv.ParseInt(strings.Trim(escape, `\ `), 16, 32)
			return string(rune(code))
		}))
	}
	wantNames(t, got, names)
	if strings.Contains(text, "</") || strings.Contains(text, "*/") {
		t.Error("a name could end a style element or a comment")
	}
}

func TestAnAtlasRenamesOnlyWhatItCannotHold(t *testing.T) {
	files, warnings := written(t, atlasFormat, bundleOf(hardNames...))
	var regions []string
	for _, line := range regexp.MustCompile("\r\n|\r|\n").Split(strings.TrimSpace(string(files["sheet.atlas"])), -1)[1:] {
		if !strings.Contains(line, ":") {
			regions = append(regions, strings.TrimSpace(line))
		}
	}
	if len(regions) != 2*len(hardNames) || len(slices.Compact(slices.Sorted(slices.Values(regions)))) != len(regions) {
		t.Fatalf("the regions are %q", regions)
	}
	for i, name := range hardNames {
		fits := !strings.ContainsAny(name, ":\r\n\t\u2028") && strings.TrimSpace(name) == name
		told := strings.Contains(warnings.Error(), strconv.Quote(name)+", so it is exported as "+strconv.Quote(regions[i]))
		if (regions[i] == name) != fits || told == fits {
			t.Errorf("%q became %q, and the user is told: %v", name, regions[i], told)
		}
	}
}

func TestNamesStayTextInGodot(t *testing.T) {
	names := slices.DeleteFunc(slices.Clone(hardNames), func(name string) bool { return strings.Contains(name, "/") })
	var want []string
	for _, name := range names {
		want = append(want, "playing "+name)
	}
	t.Run("4", func(t *testing.T) {
		files, _ := written(t, godotFormat, bundleOf(names...))
		got := []string{}
		for _, m := range regexp.MustCompile(`(?m)^"name": &(".*"),$`).FindAllSubmatch(files["common.frames.tres"], -1) {
			got = append(got, parsed[string](t, m[1]))
		}
		wantNames(t, got, want)
	})
	t.Run("3", func(t *testing.T) {
		files, _ := written(t, godot3Format, bundleOf(names...))
		files["sheet-0.png"] = arttest.PNG(t, image.NewNRGBA(image.Rect(0, 0, 64, 64)))
		files["project.godot"] = []byte("config_version=4\n")
		files["names.gd"] = []byte(`extends SceneTree
func _init():
	var sheet = ImageTexture.new()
	sheet.take_over_path("res://sheet-0.png")
	var names = []
	for name in load("res://common.frames.tres").get_animation_names():
		names.append(Marshalls.utf8_to_base64(name))
	var file = File.new()
	file.open("res://names.json", File.WRITE)
	file.store_string(to_json(names))
	file.close()
	quit()
`)
		t.Setenv("HOME", t.TempDir())
		loaded := parsed[[][]byte](t, arttest.Run(t, files, "names.json", "godot3-server", "--script", "names.gd"))
		var got []string
		for _, name := range loaded {
			got = append(got, string(name))
		}
		wantNames(t, got, want)
	})
}

func TestEveryFileHasASafeNameOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range append([]string{"../../up", "/top", "a//b", "NUL.tar", "x/aux/y", ".hidden", "dot.", strings.Repeat("é", 300)}, hardNames...) {
		path := safePath(name) + ".tres"
		for part := range strings.SplitSeq(path, "/") {
			if err := project.CheckName(part); err != nil || strings.ContainsAny(part, "#%") {
				t.Errorf("%q became %q: %v", name, path, err)
			}
		}
		if seen[path] {
			t.Errorf("%q shares the file %q", name, path)
		}
		seen[path] = true
	}
	if plain := "units/élf/hall 2+x@2x.9"; safePath(plain) != plain {
		t.Errorf("%q became %q", plain, safePath(plain))
	}
}

func TestFilesThatDifferOnlyByCapitalsAreRefused(t *testing.T) {
	_, _, err := godotFormat.Write(t.Context(), bundleOf("Hero", "hero"), nil)
	if err == nil || !strings.Contains(err.Error(), "Hero.tres and hero.tres") {
		t.Errorf("got %v", err)
	}
}

func TestGodot3HoldsAFrameByRepeatingIt(t *testing.T) {
	for _, c := range []struct {
		durations []int
		frames    string
		speed     float64
	}{
		{[]int{100, 300}, "abbb", 10},
		{[]int{33, 34, 33}, "aaabbbbccc", 100},
		{[]int{1, 39999}, "a" + strings.Repeat("b", 1999), 50},
	} {
		a := animationOf("", make([]*Frame, len(c.durations)), format.Timing{FPS: 1, Durations: c.durations})
		frames, speed := repeatFrames(a, []string{"a", "b", "c"})
		if got := strings.Join(frames, ""); got != c.frames || speed != c.speed {
			t.Errorf("%v gave %s at %v a second", c.durations, got, speed)
		}
	}
}
