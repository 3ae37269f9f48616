package project

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
)

const (
	panel        = "icons/panel.png"
	panelSidecar = panel + ".toml"
	wholeSidecar = `# The big one.
anchor = [0.5, 1.0]
points = {muzzle = [30, 12.5], eye = [1, 2]}
grid = {columns = 4}

[frames.3.boxes]
hit = [8, 4, 16, 28]
`
	wholeText = `anchor = [0.5, 1]
grid.columns = 4
grid.rows = 1
grid.frames = 4
points.eye = [1, 2]
points.muzzle = [30, 12.5]
frames.3.boxes.hit = [8, 4, 16, 28]
`
)

func TestASidecarSaysTheSameHoweverItIsSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(wholeSidecar)
	want, err := ParseSidecar(panel, []byte(wholeSidecar))
	if err != nil || want.Text != strings.Replace(wholeText, "grid.columns = 4\ngrid.rows = 1\ngrid.frames = 4", "grid = {columns = 4, rows = 1, frames = 4}", 1) {
		t.Fatalf("got %q, %v", want.Text, err)
	}
	for _, saved := range []string{"\ufeff" + wholeSidecar, strings.ReplaceAll(wholeSidecar, "\n", "\r\n"), utf16, wholeText, want.Text} {
		if got, err := ParseSidecar(panel, []byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %q, %v", saved, got.Text, err)
		}
	}
}

func TestMistakesInASidecarAreNamed(t *testing.T) {
	for written, want := range map[string]string{
		"trim = true\nancor = [0, 0]":          `panel.png.toml:2: There is no setting called "ancor" here. Did you mean anchor?`,
		"ancor = [0, 0]":                       "Did you mean anchor?",
		"scale = 0.5\ncredit = 'Kim'":          "another program's",
		"path = 'a'\ntrim = true":              "cannot have path",
		"publish = true":                       "cannot have publish",
		"ignore = false":                       "cannot have ignore",
		"follow_links = true":                  "cannot have follow_links",
		"working_files = true":                 "cannot have working_files",
		"faction = 'elves'":                    "cannot have faction",
		"tiles = 2":                            "for a whole unit",
		"scale = 2":                            "scale cannot be 2",
		"anchor = [16, 32]":                    "fractions",
		"borders = [1, 2]":                     "four whole numbers",
		"points = [1, 2]":                      "a table in {braces}",
		"points.muzzle = [1]":                  "[x, y] in pixels",
		"points.muzzle = [nan, 1]":             "[x, y] in pixels",
		"points.muzzle = [1e9, 1]":             "within 100,000",
		`points."left hand" = [1, 2]`:          "cannot name a point",
		"boxes.hit = [0, 0, 0, 4]":             "above 0",
		"frames = 8":                           "A count of frames goes in grid",
		"[frames.0]\npoints.a = [1, 2]":        "from 1",
		"[frames.03]\npoints.a = [1, 2]":       "from 1",
		"[frames.2]\nfps = 3":                  `:2: There is no setting called "fps"`,
		"[frames.2]\nboxes.a = [0, 0, -1, 1]":  ":2: a cannot be",
		"anchor = [0.5, 1\n":                   "not valid TOML",
		"<<<<<<< ours\ntrim = true\n":          "conflict markers",
		"# " + strings.Repeat("long ", 60_000): "250",
	} {
		_, err := ParseSidecar(panel, []byte(written))
		if problems := problem.From(err); !problems.Failed() || !strings.Contains(err.Error(), want) || problems[0].Path != panelSidecar {
			t.Errorf("%.40q gave %v, want %q", written, err, want)
		}
	}
}

func TestASidecarWinsOverRulesAndItsUnit(t *testing.T) {
	const knight = "animations/elves/knight/"
	found := scan(t, folderOf(t, SettingsFile+`=rules = [{path = "**", anchor = [0, 0], quality = 70, points = {a = [1, 1], b = [2, 2]}}]`,
		panel, "icons/PANEL.png.toml=anchor = [1, 1]\npoints.b = [3, 3]\npack = false", "icons/other.png",
		knight+"unit.json", knight+"unit.json.toml=anchor = [0.5, 1]\nfps = 5", knight+"walk.png", knight+"walk.png.toml=fps = 7"))
	wantProblems(t, found)
	wantFiles(t, found, knight+"unit.json", knight+"walk.png", "icons/other.png", panel)
	walk, other, own := found.Files[1], found.Files[2], found.Files[3]
	if *own.Anchor != [2]float64{1, 1} || own.Quality != 70 || own.Kind != asset.KindImage ||
		!reflect.DeepEqual(own.Points, map[string][2]float64{"a": {1, 1}, "b": {3, 3}}) {
		t.Errorf("the panel is %+v", own)
	}
	if *other.Anchor != [2]float64{0, 0} || other.Points["b"] != [2]float64{2, 2} || *walk.Anchor != [2]float64{0.5, 1} || walk.FPS != 7 {
		t.Errorf("got %+v and %+v", other, walk)
	}
}

func TestAnotherProgramsFileIsNotReadAsASidecar(t *testing.T) {
	const foreign = "=author = 'Kim'\n[import]\nmipmaps = true\n"
	found := scan(t, folderOf(t, SettingsFile+`=rules = [{path = "*.toml", publish = true}, {path = "b.png.toml", ignore = true}, {path = "wip", ignore = true}]`,
		"a.png", "a.png.toml"+foreign, "b.png", "b.png.toml=scale = 4", "wip/c.png", "wip/c.png.toml=broken ["))
	wantFiles(t, found, "a.png", "b.png")
	wantProblems(t, found, "warning a.png.toml: It is neither read nor published")
}

func TestASidecarIsNoWayThroughALink(t *testing.T) {
	needAnyName(t)
	dir := folderOf(t, "../private.toml=trim = false\ntoken_abc = 1", "../out/b.png", "a.png", "a.png.toml->../private.toml", "far->../out")
	wantProblems(t, scan(t, dir), "error a.png.toml: It is a link", "warning far: Skipped: a link leads out")
	for _, file := range []string{"a.png", "far/b.png", "../out/b.png", "notes.txt"} {
		if err := Edit(dir, SetSidecar(file, "trim", true)); err == nil {
			t.Errorf("%s was given a sidecar", file)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "../out/b.png.toml")); err == nil {
		t.Error("a file was written outside the project")
	}
}

func sidecarIn(dir string) string {
	data, err := os.ReadFile(filepath.Join(dir, panelSidecar))
	if err != nil {
		return "no file"
	}
	return string(data)
}

func TestEditingASidecarKeepsWhatIsThere(t *testing.T) {
	point, box := [2]int{1, 2}, [4]int{1, 2, 3, 4}
	for _, c := range []struct {
		before, key string
		value       any
		after       string
	}{
		{"", "anchor", [2]float64{0.5, 1}, "anchor = [0.5, 1]\n"},
		{"anchor = [0, 0] # feet\r\n", "anchor", point, "anchor = [1, 2] # feet\r\n"},
		{"points = {a = [0, 0]}\n", "points.b", point, "points = {a = [0, 0], b = [1, 2]}\n"},
		{"[points]\na = [0, 0]\n", "trim", false, "trim = false\n[points]\na = [0, 0]\n"},
		{"[frames.3.boxes]\na = [1, 1, 1, 1]\n", "frames.3.anchor", point, "[frames.3.boxes]\na = [1, 1, 1, 1]\n\n[frames.3]\nanchor = [1, 2]\n"},
		{"frames.3.points.a = [0, 0]\n", "frames.3.anchor", point, "frames.3.points.a = [0, 0]\nframes.3.anchor = [1, 2]\n"},
		{"frames = {3 = {anchor = [0, 0]}}\n", "frames.4.boxes.b", box, "frames = {3 = {anchor = [0, 0]}, 4.boxes.b = [1, 2, 3, 4]}\n"},
		{"[grid]\ncolumns = 2\n", "grid", Grid{3, 1, 3}, "grid = {columns = 3, rows = 1, frames = 3}\n"},
		{"# Kim's.\ntrim = false\n", "trim", nil, "# Kim's.\n"},
		{"[frames.3]\n[frames.3.points]\na = [0, 0]\n", "frames.3.points.a", nil, "no file"},
		{"\ufeffpoints = {a = [0, 0]}\n", "points", nil, "no file"},
	} {
		dir := folderOf(t, panel)
		if c.before != "" {
			dir = folderOf(t, panel, panelSidecar+"="+c.before)
		}
		before := sidecarIn(dir)
		undo, err := EditWithUndo(dir, SetSidecar(panel, c.key, c.value))
		if err != nil || sidecarIn(dir) != c.after {
			t.Errorf("%s in %q gave %q, %v", c.key, c.before, sidecarIn(dir), err)
			continue
		}
		if err := undo(); err != nil || sidecarIn(dir) != before {
			t.Errorf("undone, %q is %q, %v", before, sidecarIn(dir), err)
		}
		if _, err := os.Stat(filepath.Join(dir, SettingsFile)); err == nil {
			t.Error("a settings file was made")
		}
	}
}

func TestAnEditOfSeveralFilesIsAllOrNothing(t *testing.T) {
	dir := folderOf(t, panel, "z.png", "z.png.toml=trim = true\n")
	good := SetSidecar(panel, "trim", false)
	for _, bad := range []Change{SetSidecar("z.png", "scale", 3), SetSidecar("z.png", "points.a = [1, 1]\nb", [2]int{}), Set("effort", "great")} {
		if err := Edit(dir, good, bad); err == nil || sidecarIn(dir) != "no file" {
			t.Errorf("%v gave %v, and left %q", bad, err, sidecarIn(dir))
		}
	}
	if err := os.Chmod(filepath.Join(dir, "z.png.toml"), 0o444); err != nil {
		t.Fatal(err)
	}
	if err := Edit(dir, good, SetSidecar("z.png", "trim", false)); err == nil || sidecarIn(dir) != "no file" {
		t.Errorf("a read-only sidecar gave %v, and left %q", err, sidecarIn(dir))
	}
}

func TestWithTriesAChangeOfASidecar(t *testing.T) {
	first, err := Defaults().With(SetSidecar(panel, "points.a", [2]int{1, 2}), SetRule("icons", "scale", 0.5))
	if err != nil {
		t.Fatal(err)
	}
	second, err := first.With(SetSidecar(panel, "scale", 0.25), Set("effort", "fast"))
	if got := second.Treatment(panel); err != nil || got.Scale != 0.25 || len(got.Points) != 1 || first.Treatment(panel).Scale != 0.5 {
		t.Errorf("got %+v, %v", got, err)
	}
}
