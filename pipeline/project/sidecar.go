package project

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// MaxSidecarBytes bounds a sidecar.
const MaxSidecarBytes = maxSettings

const (
	inARule          = "Write it in a rule in " + SettingsFile + "."
	ofAnotherProgram = "If the file is another program's, give it a rule with ignore = true."
)

// notInSidecars holds the fix for each key that only a rule may have. A sidecar travels
// with art from anywhere, so it has no say in which files are published.
var notInSidecars = map[string]string{
	"path":   "Delete it: a sidecar is for the file that it is named after.",
	"ignore": inARule, "publish": inARule, "follow_links": inARule, "working_files": inARule,
	"category": inARule, "faction": inARule,
}

// Sidecar is what the settings file of one picture or unit.json says. The zero one says nothing.
type Sidecar struct {
	// Rule has no Path.
	Rule
	// Text says the same in one spelling, with no comments and no Dismiss. It is what a team shares.
	Text string
}

// SidecarPath returns the path of a file's sidecar.
func SidecarPath(file string) string { return asset.SidecarPath(file) }

// IsSidecar reports whether a file is named as the sidecar of a picture or a unit.json.
func IsSidecar(name string) bool {
	return extension(name) == ".toml" && takesSidecar(format.Stem(name))
}

func takesSidecar(file string) bool { return IsImage(file) || isUnitFile(file) }

func isUnitFile(file string) bool { return strings.EqualFold(path.Base(file), UnitFile) }

// Sidecar returns what a file's own sidecar says.
func (s Settings) Sidecar(file string) Sidecar {
	if len(s.sidecars) == 0 {
		return Sidecar{}
	}
	return s.sidecars[format.Fold(file)]
}

// WithSidecars returns the settings with other sidecars for some files, given by their paths.
func (s Settings) WithSidecars(sidecars map[string]Sidecar) Settings {
	if len(sidecars) == 0 {
		return s
	}
	all := make(map[string]Sidecar, len(s.sidecars)+len(sidecars))
	maps.Copy(all, s.sidecars)
	for file, sidecar := range sidecars {
		all[format.Fold(file)] = sidecar
	}
	s.sidecars = all
	return s
}

// WithSidecarsOf returns settings that have just been read, with the sidecars of earlier ones.
func (s Settings) WithSidecarsOf(earlier Settings) Settings {
	s.sidecars = earlier.sidecars
	return s
}

// WithoutSidecars returns what spritekiln.toml alone says.
func (s Settings) WithoutSidecars() Settings {
	s.sidecars = nil
	return s
}

// ParseSidecar reads the bytes of the sidecar of the file at a project path. Its error
// carries every mistake, and is only a warning if the bytes are another program's.
func ParseSidecar(file string, data []byte) (Sidecar, error) {
	name := SidecarPath(file)
	if bytes := size.FileBytes(len(data)); bytes > MaxSidecarBytes {
		return Sidecar{}, problem.TooLarge(name, bytes, MaxSidecarBytes)
	}
	data, err := text.Decode(name, data)
	if err != nil {
		return Sidecar{}, err
	}
	var tree map[string]any
	if err := toml.Unmarshal(data, &tree); err != nil {
		return Sidecar{}, syntaxProblem(name, data, err)
	}
	if foreign(tree) {
		return Sidecar{}, problem.Problem{
			Severity: problem.Warning, Path: name,
			Text: "It is neither read nor published: it is named as a sidecar, and has none of a sidecar's settings.",
			Fix:  "If the file is another program's, have it ignored. To publish it, rename it.",
			Kind: problem.IdleSidecar, Action: problem.Ignore,
		}
	}
	c := &settingsChecker{file: name, data: data}
	c.sidecarKeys(file, tree)
	c.table("", tree, reflect.TypeFor[Rule]())
	if len(c.problems) > 0 {
		return Sidecar{}, c.mistakes()
	}
	var r Rule
	if err := toml.Unmarshal(data, &r); err != nil {
		return Sidecar{}, syntaxProblem(name, data, err)
	}
	c.treatment("", &r)
	for number, marks := range r.Frames {
		c.marks("frames."+number+".", marks)
	}
	if len(c.problems) > 0 {
		return Sidecar{}, c.mistakes()
	}
	shared := r
	shared.Dismiss = nil
	return Sidecar{r, strings.Join(linesOf("", reflect.ValueOf(shared)), "")}, nil
}

// foreign reports whether a file has keys, and none is a setting or a slip for one.
func foreign(tree map[string]any) bool {
	fields := fieldsOf(reflect.TypeFor[Rule]())
	for key, value := range tree {
		_, isText := value.(string)
		// No setting of a sidecar is text, and so author is no slip for anchor.
		if fields[key] != nil && key != "path" || !isText && text.Nearest(key, slices.Collect(maps.Keys(fields))) != "" {
			return false
		}
	}
	return len(tree) > 0
}

// sidecarKeys refuses the keys that make no sense for a file, and takes them out of the tree.
func (c *settingsChecker) sidecarKeys(file string, tree map[string]any) {
	for key := range tree {
		fix := notInSidecars[key]
		switch {
		case (key == "tiles" || key == "shrink_to") && !standsForUnit(file):
			fix = "It is for a whole unit: write it in a rule for the unit's folder, or in the sidecar of its " + UnitFile + "."
		case key == "frames" && isUnitFile(file):
			fix = "Put them in the sidecar of the sheet that has those frames."
		case key == "pack" && InAnimations(file):
			fix = "Delete it: nothing under animations is packed."
		}
		if fix != "" {
			c.report(key, "This sidecar cannot have "+key+".", fix)
			delete(tree, key)
		}
	}
}

// linesOf writes each value below a name as a line of TOML, in a fixed order.
func linesOf(name string, v reflect.Value) (lines []string) {
	switch {
	case v.Kind() == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			lines = append(lines, linesOf(join(name, key.String()), v.MapIndex(key))...)
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				tag, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("toml"), ",")
				lines = append(lines, linesOf(join(name, tag), field)...)
			}
		}
	default:
		lines = append(lines, name+" = "+spell(reflect.Indirect(v))+"\n")
	}
	return lines
}

// spell writes a grid, a list of numbers, a number or a boolean.
func spell(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Struct:
		grid, _ := render(v.Interface()) // It was read from TOML.
		return grid
	case reflect.Array:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = spell(v.Index(i))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	// A zero with a minus sign would be read back without it.
	if v.CanFloat() && v.Float() == 0 {
		return "0"
	}
	return formatValue(v.Interface())
}
