package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/problem"
)

func read(t testing.TB, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// asEditorsSave returns a text in the forms that editors give it.
func asEditorsSave(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(crlf)
	return map[string]string{
		"plain": text, "CRLF": crlf, "BOM": "\ufeff" + crlf, "UTF-16": little, "UTF-16 BE": big, "NFD": norm.NFD.String(text),
		"no last newline": strings.TrimSpace(text), "stray blanks": strings.ReplaceAll(text, "\n", " \t\n\t"),
	}
}

func TestSettingsOfVersion1OpenHoweverTheyWereSaved(t *testing.T) {
	want := Defaults()
	want.Effort = "best"
	want.Pack.Categories, want.Pack.SheetSize, want.Pack.SingleSprites = []string{"units", "map-icons"}, 1024, false
	want.Compress = CompressSettings{AVIFQuality: 50, WebPQuality: 80}
	want.Animations = AnimationSettings{Shrink: true, Tight: true, Tiers: []float64{1, 0.5, 0.25}, AlphaThreshold: 16}
	want.Export, want.Cache.LimitMB = ExportSettings{Pixi: true, Phaser: true, FPS: 12.5}, 500
	want.Target = Target{
		To: "s3://my-game/art", Endpoint: "https://storage.example.com", Region: "auto",
		PublicURL: "https://cdn.example.com/art", GameOrigin: "https://play.example.com",
	}
	want.Rules = []Rule{{
		Path: "units/élfes", Lossless: new(true), Data: new(false), Trim: new(false), Ignore: new(false),
		MinPSNR: new(38.0), Anchor: &[2]float64{0.5, 1}, ShrinkTo: new(128),
	}}
	want.Devices = []Device{{Name: "Old iPad", CeilingMB: 300}, {Name: "Test phone", MemoryGB: 3}}
	for form, saved := range asEditorsSave(read(t, "testdata/version1.toml")) {
		if got, err := ParseSettings([]byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", form, got, err)
		}
	}
}

func TestSettingsForgiveSpelling(t *testing.T) {
	got, err := ParseSettings([]byte(`effort = "Best"
pack.categories = ["Props/"]
animations.tiers = []
target = {to = 'D:\art\new', public_url = " https://cdn.example.com "}
rules = [{path = '.\units\new\'}]`))
	if err != nil || got.Effort != "best" || fmt.Sprint(got.Pack.Categories, got.Animations.Tiers) != "[props] [1]" ||
		got.Target.To != `D:\art\new` || got.Target.PublicURL != "https://cdn.example.com" || got.Rules[0].Path != "units/new/" {
		t.Errorf("got %+v, %v", got, err)
	}
}

// mistakes maps a file to the line of its one problem, and words that it holds.
var mistakes = map[string]string{
	"\nefort = 'best'":                                               `2 "efort" here. Did you mean effort?`,
	"[pack]\n\nsheetSize = 512":                                      "3 Did you mean sheet_size?",
	"[Pack]\nsheet_size = 512":                                       "1 Did you mean pack?",
	"sheet_size = 512":                                               "1 Move it under [pack].",
	"[pack]\neffort = 'best'":                                        "2 Move it to the top",
	"[compress]\nlossless = true":                                    "2 Move it under a [[rules]] heading.",
	"[cache]\ncolour = 1":                                            "2 Expected one of: limit_mb.",
	"pack = 3":                                                       "1 a table headed [pack]",
	"[rules]\npath = 'a'":                                            "1 [[rules]], in double brackets",
	"effort = 'quick'":                                               `1 effort cannot be "quick". Expected "fast", "normal" or "best".`,
	"version = 0":                                                    "1 Expected 1.",
	"[pack]\nsheet_size = 2000":                                      "2 a power of two",
	"[pack]\nsheet_size = '2048'":                                    "2 a whole number, without quotes",
	"[pack]\nsheet_size = 2048.0":                                    "2 cannot have a decimal point",
	"[pack]\ncategories = 'units'":                                   "2 a list in [brackets]",
	"[pack]\ncategories = ['a', 1]":                                  `2 cannot be ["a", 1]`,
	"[pack]\ncategories = ['Blend']":                                 "2 other than animations, blend",
	"[pack]\ncategories = ['../a']":                                  "2 names of top folders",
	"[pack]\ncategories = ['ui', 'ui-hd']":                           `2 does not start with "ui-"`,
	"[compress]\navif_quality = 100":                                 "2 from 1 to 99",
	"[cache]\nlimit_mb = 2000000000":                                 "2 cannot be 2000000000.",
	"[export]\npixi = 'yes'":                                         "2 true or false",
	"[export]\nfps = nan":                                            "2 a number",
	"[animations]\ntiers = [1, 2]":                                   "2 scales from 0.05 to 1",
	"animations.tiers = [0.2, 0.3, 0.4, 0.5]":                        "1 at most four",
	"[target]\nto = ''":                                              "2 a folder of its own",
	"[target]\nto = './Dist/live'":                                   "2 a folder of its own",
	"[target]\nto = 'units/'":                                        "2 a folder of its own",
	"[targets.a]\nto = 'dist'":                                       "2 a folder of its own",
	"[targets.a]\nto = '.spritekiln-base/a'":                         "2 a folder of its own",
	"[targets.a]\nregion = 'eu'":                                     "1 a folder of its own",
	"[targets.a]\nto = 'x'\nendpoint = 'r2'":                         "3 starts with https://",
	"[targets.a]\nto = 'x'\nsingle_writter = true":                   "3 Did you mean single_writer?",
	"[targets]\nto = 'x'":                                            "2 [targets.staging]",
	"[[targets]]\nto = 'x'":                                          "1 [targets.staging]",
	"[targets.'../a']\nto = 'x'":                                     "1 cannot be called",
	"[targets.A]\nto = 'x'\n[targets.a]\nto = 'y'":                   "3 only by capitals",
	"[targets.a]\nto = 'x'\n[target]\nto = 'a'\nregion = 'eu'":       "3 under [targets.a]",
	"[[rules]]\npath = 'a'\npublish = false":                         "3 ignore = true",
	"[target]\nto = '~/site'":                                        "2 full path",
	"[target]\npublic_url = 'example.com'":                           "2 starts with https://",
	"[[rules]]\npath = 'a'\n[[rules]]\npath = 'b'\n\nmin_psnr = 100": "6 from 0 to 99",
	"\n[[rules]]\nlossless = true":                                   "2 A rule needs a path.",
	"[[rules]]\npath = 'a'\nanchor = [1]":                            "3 two numbers",
	"[[rules]]\npath = 'a'\nanchor = [32, 64]":                       "3 cannot be [32, 64]. Expected fractions",
	"[[rules]]\npath = 'a'\nshrink_to = 2":                           "3 8 to 16383 pixels",
	"[[rules]]\npath = '{a,b}{a,b}{a,b}{a,b}{a,b}'":                  "2 at most four",
	"[[devices]]\nname = 'TV'":                                       "2 either ceiling_mb or memory_gb",
	"[[devices]]\nmemory_gb = 2":                                     "1 Expected a name",
	"effort = 'fast'\n\neffort = 'best'":                             "3 Write each setting once",
	"[export]\nfps = 12,5":                                           "2 0.5",
	"\neffort = “best”":                                              "2 curly quotes",
	"\neffort\u00a0= 'best'":                                         "2 special space",
	"[target]\nto = \"C:\\Users\\art\"":                              "2 forward slashes",
	"[target]\nto = \"D:\\temp\\new\"":                               "2 forward slashes",
	"[[rules]]\npath = \"units\\battle\"":                            "2 forward slashes",
	"[pack]\n<<<<<<< HEAD\na = 1\n=======\n>>>>>>> b":                "2 git conflict markers",
	"version https://git-lfs.github.com/spec/v1\nsize 12":            "0 Git LFS pointer",
	"version = 2\n[later]\nsetting = true":                           "0 It is in format version 2, and this Spritekiln reads up to version 1.",
	"pack.categories = [" + strings.Repeat("'a',", 201) + "]":        "1 at most 200",
}

func wantOneError(t *testing.T, input string, got problem.List, file, want string) {
	t.Helper()
	line, words, _ := strings.Cut(want, " ")
	if len(got) != 1 || !got.Failed() || got[0].Path != file || fmt.Sprint(got[0].Line) != line || !strings.Contains(got.Error(), words) {
		t.Errorf("%.80q gave %v; want line %s and %q", input, got, line, words)
	}
}

func TestAMistakeGivesItsLineAndWhatWasExpected(t *testing.T) {
	for text, want := range mistakes {
		for _, saved := range []string{text, asEditorsSave(text)["UTF-16"]} {
			_, err := ParseSettings([]byte(saved))
			wantOneError(t, text, problem.From(err), SettingsFile, want)
		}
	}
}

func TestMistakesAreListedTogetherUpToALimit(t *testing.T) {
	var text strings.Builder
	for i := range 2 * maxMistakes {
		fmt.Fprintf(&text, "unknown%d = 1\n", i)
	}
	_, err := ParseSettings([]byte(text.String()))
	if got := problem.From(err); len(got) != maxMistakes || got[0].Line != 1 || got[maxMistakes-1].Line != maxMistakes {
		t.Errorf("got %v", err)
	}
}

func TestASecretInTheSettingsIsRefusedAndNotRepeated(t *testing.T) {
	for _, text := range []string{
		"[target]\nsecret_access_key = 'hunter2'", "[target]\nendpoint = 'https://me:hunter2@example.com'", "[target]\nsecret = hunter2",
		"[target]\nto = 's3://me:hunter2@bucket/art'", "[target]\npublic_url = 'https://example.com/?token=hunter2'",
		"[targets.a]\nto = 's3://me:hunter2@bucket/art'", "targets.a = 's3://me:hunter2@bucket/art'",
		"target = 's3://me:hunter2@bucket/art'",
	} {
		if _, err := ParseSettings([]byte(text)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	if p, err := Open(dir); err != nil || !reflect.DeepEqual(p.Settings, Defaults()) {
		t.Errorf("a bare folder gave %+v, %v", p, err)
	}
	file := filepath.Join(dir, SettingsFile)
	if err := errors.Join(os.WriteFile(file, nil, 0o666), os.Truncate(file, 50_000_000)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		dir: "spritekiln.toml: It is 50.0 MB, and the limit", file: "no folder of that name", dir + "-typo": "no folder of that name",
	} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestTheTemplateShowsTheDefaults(t *testing.T) {
	commented := regexp.MustCompile(`(?m)^# (\w+ = )`)
	for _, text := range [][]byte{settingsTemplate, commented.ReplaceAll(settingsTemplate, []byte("$1"))} {
		if got, err := ParseSettings(text); err != nil || !reflect.DeepEqual(got, Defaults()) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestTheTemplateAndTheReferenceNameEverySetting(t *testing.T) {
	// rows maps each setting in the reference to the cell beside it.
	rows, table := map[string]string{}, ""
	pattern := regexp.MustCompile("(?m)^## (?:`\\[+(\\w+)\\]+`)?|^\\| `(\\w+)` \\|([^|]*)")
	for _, m := range pattern.FindAllStringSubmatch(read(t, "../../docs/settings.md"), -1) {
		if m[2] == "" {
			table = m[1]
		} else {
			rows[join(table, m[2])] = strings.Trim(m[3], " `")
		}
	}
	var visit func(table string, shape reflect.Type)
	visit = func(table string, shape reflect.Type) {
		for key, field := range fieldsOf(shape) {
			if !regexp.MustCompile(`(?m)(\[|^(# +)?|or: (\w+, )*)` + key + `(\]|\.| =|,|\r?$)`).Match(settingsTemplate) {
				t.Errorf("the template lacks %s", key)
			}
			if field.Kind() == reflect.Map && field.Elem().Kind() == reflect.Struct {
				continue // Its tables have the keys of [target], or of a rule.
			}
			if field.Kind() == reflect.Slice {
				field = field.Elem()
			}
			name := join(table, key)
			if field.Kind() == reflect.Struct && field != reflect.TypeFor[Grid]() {
				visit(name, field)
				continue
			}
			given, listed := rows[name]
			delete(rows, name)
			if !listed {
				t.Errorf("docs/settings.md lacks %s", name)
			} else if got := Defaults(); given != "" && table != ruleList && table != deviceList && table != limitList &&
				(toml.Unmarshal([]byte(name+" = "+given), &got) != nil || !reflect.DeepEqual(got, Defaults())) {
				t.Errorf("docs/settings.md gives %s the default %s", name, given)
			}
		}
	}
	visit("", reflect.TypeFor[Settings]())
	if len(rows) > 0 {
		t.Errorf("docs/settings.md names what is not a setting: %v", rows)
	}
}

func FuzzSettings(f *testing.F) {
	for _, saved := range asEditorsSave(read(f, "testdata/version1.toml")) {
		f.Add([]byte(saved))
	}
	for text := range mistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := ParseSettings(data)
		for _, p := range problem.From(err) {
			if p.Path != SettingsFile || p.Fix == "" || p.Line > len(data)+1 {
				t.Fatalf("got %+v", p)
			}
		}
		if err != nil {
			return
		}
		s.Treatment("units/elves/walk_1.png")
		if again, err := s.With(); err != nil || fmt.Sprint(again.Pack, again.Animations, again.Target) != fmt.Sprint(s.Pack, s.Animations, s.Target) {
			t.Fatalf("%+v, saved and read again, is %+v, %v", s, again, err)
		}
	})
}
