package project_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"spritekiln/pipeline/project"
)

type changes = []project.Change

// edited returns a settings file after the changes.
func edited(dir, before string, cs ...project.Change) (string, error) {
	file := filepath.Join(dir, project.SettingsFile)
	if err := os.WriteFile(file, []byte(before), 0o666); err != nil {
		return "", err
	}
	editErr := project.Edit(dir, cs...)
	after, err := os.ReadFile(file)
	return string(after), errors.Join(editErr, err)
}

func TestEditKeepsTheLayout(t *testing.T) {
	tight := changes{project.Set("animations.tight", true)}
	lossless := changes{project.SetRule("icons/a.png", "lossless", true)}
	const newRule = "[[rules]]\npath = \"icons/a.png\"\nlossless = true\n"
	for name, c := range map[string]struct {
		before  string
		changes changes
		want    string
	}{
		"value":             {"[animations]\n  tight=false   # why\n", tight, "[animations]\n  tight=true   # why\n"},
		"quoted key":        {"[ 'animations' ]\n\"tight\" = false\n", tight, "[ 'animations' ]\n\"tight\" = true\n"},
		"commented default": {"[animations]\n# tight = false # slow\n[pack]\n", tight, "[animations]\ntight = true # slow\n[pack]\n"},
		"prose is no default": {"[animations]\n# tight = what we want\n", tight,
			"[animations]\ntight = true\n# tight = what we want\n"},
		"another table's default": {"[animations]\n# [old]\n# tight = false\n", tight,
			"[animations]\ntight = true\n# [old]\n# tight = false\n"},
		"new key":       {"[animations]\n\tshrink = true # a\n\n# b\n[pack]\n", tight, "[animations]\n\tshrink = true # a\n\ttight = true\n\n# b\n[pack]\n"},
		"new table":     {"effort = 'best'", tight, "effort = 'best'\n\n[animations]\ntight = true"},
		"empty file":    {"", tight, "[animations]\ntight = true\n"},
		"dotted keys":   {"animations . shrink = true\n[pack]\n", tight, "animations . shrink = true\nanimations.tight = true\n[pack]\n"},
		"inline table":  {"animations = { shrink = true } # a\n", tight, "animations = { shrink = true, tight = true } # a\n"},
		"top-level key": {"[pack]\n", changes{project.Set("effort", "best")}, "effort = \"best\"\n[pack]\n"},
		"BOM and CRLF":  {"\ufeff[animations]\r\nshrink = true\r\n", tight, "\ufeff[animations]\r\nshrink = true\r\ntight = true\r\n"},
		"UTF-16": {"\xff\xfe#\x00\n\x00", changes{project.Set("version", 1)},
			"\xff\xfev\x00e\x00r\x00s\x00i\x00o\x00n\x00 \x00=\x00 \x001\x00\n\x00#\x00\n\x00"},
		"list on several lines": {"[pack]\ncategories = [\n  'units', # ours\n  \"icons\", # [old]\n  \"maps\"\n]\n",
			changes{project.Set("pack.categories", []string{"units", "maps", "fx"})},
			"[pack]\ncategories = [\n  'units', # ours\n  # [old]\n  \"maps\",\n  \"fx\",\n]\n"},
		"back to the default": {"[animations]\ntight = true\nshrink = true # a\n",
			changes{project.Set("animations.tight", nil), project.Set("animations.shrink", nil)}, "[animations]\n# a\n"},
		"first rule": {"[pack]\n", lossless, "[pack]\n\n" + newRule},
		"rule beside its kind": {"[[rules]]\npath = 'x'\ntrim = false\n\n[pack]\n", lossless,
			"[[rules]]\npath = 'x'\ntrim = false\n\n" + newRule + "\n[pack]\n"},
		"rule by another spelling": {"[[rules]]\npath = 'Icons\\A.png'\nlossless = false\n", lossless, "[[rules]]\npath = 'Icons\\A.png'\nlossless = true\n"},
		"rule that a later one would undo": {newRule + "[[rules]]\npath = 'icons'\nlossless = false\n", lossless,
			newRule + "[[rules]]\npath = 'icons'\nlossless = false\n\n" + newRule},
		"inline rules": {"rules = [{path = 'x', trim = false}]\n", lossless,
			"rules = [{path = 'x', trim = false}, { path = \"icons/a.png\", lossless = true }]\n"},
		"a rule's last key": {"[pack]\n\n" + newRule, changes{project.SetRule("icons/a.png", "lossless", nil)}, "[pack]\n"},
		"device's other figure": {"[[devices]]\nname = 'TV'\nmemory_gb = 1\n", changes{project.SetDevice(project.Device{Name: "tv", CeilingMB: 300})},
			"[[devices]]\nname = 'TV'\nceiling_mb = 300\n"},
		"inline device removed": {"devices = [\n  { name = 'A', memory_gb = 1 },\n  { name = 'B', memory_gb = 2 },\n]\n",
			changes{project.RemoveDevice("A")}, "devices = [\n  { name = 'B', memory_gb = 2 },\n]\n"},
	} {
		if got, err := edited(t.TempDir(), c.before, c.changes...); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v\nwant %q", name, got, err, c.want)
		}
	}
}

func TestEditStartsFromTheTemplate(t *testing.T) {
	dir := t.TempDir()
	if err := project.Edit(dir, project.Set("animations.tiers", []float64{1, 0.5}), project.Set("effort", "best")); err != nil {
		t.Fatal(err)
	}
	template, _ := os.ReadFile("template.toml")
	want := strings.NewReplacer("# tiers = [1]\n# Alpha", "tiers = [1, 0.5]\n# Alpha", `# effort = "normal"`, `effort = "best"`).Replace(string(template))
	if got, _ := os.ReadFile(filepath.Join(dir, project.SettingsFile)); string(got) != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestEditWritesNothingInvalid(t *testing.T) {
	for _, c := range []struct {
		before string
		change project.Change
		want   string
	}{
		{"# a\n", project.Set("pack.sheet_size", 1000), "a power of two"},
		{"# a\n", project.Set("animations.tihgt", true), "Did you mean tight?"},
		{"# a\n", project.Set("export.fps", math.NaN()), "export.fps cannot be NaN"},
		{"# a\n", project.SetDevice(project.Device{Name: "TV"}), "needs one figure"},
		{"[pack\n", project.Set("effort", "best"), "spritekiln.toml:1: It is not valid TOML"},
		{"version = 2\n", project.Set("effort", "best"), "spritekiln.toml"},
	} {
		got, err := edited(t.TempDir(), c.before, project.Set("export.pixi", true), c.change)
		if err == nil || !strings.Contains(err.Error(), c.want) || got != c.before {
			t.Errorf("%v: got %q, %v; want the file as it was and %q", c.change, got, err, c.want)
		}
	}
}

func TestEditCanMendABadValue(t *testing.T) {
	if got, err := edited(t.TempDir(), "effort = 'most'\n", project.Set("effort", "best")); err != nil || got != "effort = \"best\"\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEditWithNothingToDoMakesNoFile(t *testing.T) {
	dir := t.TempDir()
	if err := project.Edit(dir, project.RemoveDevice("none")); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, project.SettingsFile)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestEditsAtOnceAllLand(t *testing.T) {
	dir := t.TempDir()
	var edits sync.WaitGroup
	for path := range strings.FieldsSeq("a b c d e f") {
		edits.Go(func() {
			if err := project.Edit(dir, project.SetRule(path, "lossless", true)); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	if p, err := project.Open(dir); err != nil || len(p.Settings.Rules) != 6 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestARuleForAFileCoversThatFileAlone(t *testing.T) {
	for path, other := range map[string]string{
		"icons/[new].png": "icons/n.png", "icons/a*.png": "icons/ab.png", "icons/why?.png": "icons/whys.png",
		"icons/{a,b}.png": "icons/a.png", "icons/open{.png": "icons/open.png", "icons/[old/\"é\" #1.png": "icons/o.png",
	} {
		s, err := project.Defaults().With(project.SetRule(path, "lossless", false), project.SetRule(path, "lossless", true))
		if err != nil || len(s.Rules) != 1 || !s.Treatment(path).Lossless || s.Treatment(other).Lossless {
			t.Errorf("%s: got %+v, %v", path, s.Rules, err)
		}
	}
}

func TestChangeReadsAsTheFileWould(t *testing.T) {
	for want, c := range map[string]project.Change{
		"[animations] tiers = [1, 0.5]":           project.Set("animations.tiers", []float64{1, 0.5}),
		`[[rules]] path = "a/b", shrink_to = 128`: project.SetRule("a/b", "shrink_to", 128),
		`[[devices]] name = "TV", removed`:        project.RemoveDevice("TV"),
	} {
		if got := c.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDeletingOneEntryKeepsTheOthersOfItsName(t *testing.T) {
	rule := func(key string) string { return "\n[[rules]]\npath = 'icons'\n" + key + "\n" }
	device := func(figure string) string { return "\n[[devices]]\nname = 'TV'\n" + figure + "\n" }
	on := rule("lossless = true")
	off := rule("lossless = false")
	anchor := rule("anchor = [0, 1]")
	small := device("memory_gb = 1")
	large := device("memory_gb = 2")
	all := on + off + on + anchor + small + large
	s, err := project.ParseSettings([]byte(all))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		before string
		change project.Change
		want   string
	}{
		{all, s.DeleteRule(0), off + on + anchor + small + large},
		{all, s.DeleteRule(2), on + off + anchor + small + large},
		{all, s.DeleteRule(3), on + off + on + small + large},
		{all, s.DeleteDevice(0), on + off + on + anchor + large},
		// The file has changed since it was read.
		{anchor + on + off, s.DeleteRule(1), anchor + on},
		{on + anchor, s.DeleteRule(1), on + anchor},
	} {
		got, err := edited(t.TempDir(), "# Ours.\n"+c.before, c.change)
		if got != "# Ours.\n"+c.want || (err != nil) != (c.before == c.want) {
			t.Errorf("got %q, %v\nwant %q", got, err, c.want)
		}
	}
}

func TestEditWritesThroughALinkAndRespectsPermissions(t *testing.T) {
	dir := t.TempDir()
	shared := filepath.Join(t.TempDir(), "team.toml")
	if err := errors.Join(os.WriteFile(shared, nil, 0o600), os.Symlink(shared, filepath.Join(dir, project.SettingsFile))); err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs links and permissions")
	}
	if err := project.Edit(dir, project.Set("effort", "best")); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(shared); err != nil || info.Size() == 0 || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	if err := os.Chmod(shared, 0o400); err != nil {
		t.Fatal(err)
	}
	if err := project.Edit(dir, project.Set("effort", "fast")); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v", err)
	}
}
