package project

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// ParseSettings reads the bytes of a spritekiln.toml. Its error carries every
// mistake, each with its line and what was expected.
func ParseSettings(data []byte) (Settings, error) {
	data, err := text.Decode(SettingsFile, data)
	if err != nil {
		return Settings{}, err
	}
	var tree map[string]any
	if err := toml.Unmarshal(data, &tree); err != nil {
		return Settings{}, syntaxProblem(data, err)
	}
	if version, ok := tree["version"].(int64); ok && version > settingsVersion {
		return Settings{}, format.TooNew(SettingsFile, int(version), settingsVersion)
	}
	c := &settingsChecker{lines: keyLines(data)}
	c.table("", tree, reflect.TypeFor[Settings]())
	settings := Defaults()
	if len(c.problems) == 0 {
		if err := toml.Unmarshal(data, &settings); err != nil {
			return Settings{}, syntaxProblem(data, err)
		}
		c.values(&settings)
	}
	if len(c.problems) > 0 {
		return Settings{}, c.problems.Sorted()
	}
	return settings, nil
}

func syntaxProblem(data []byte, err error) problem.Problem {
	p := problem.Problem{
		Severity: problem.Error, Path: SettingsFile,
		Text: "It is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ") + ".",
		Fix:  `Write each setting once, as name = value, with text in straight "quotes".`,
	}
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		p.Line, _ = at.Position()
		if lines := strings.Split(string(data), "\n"); p.Line <= len(lines) && strings.Contains(lines[p.Line-1], `\`) {
			p.Fix = "Write a path with forward slashes, or put it in 'single quotes'."
		}
	}
	return p
}

// keyLines maps each key, such as "pack.sheet_size" or "rules.0.path", to its line.
func keyLines(data []byte) map[string]int {
	lines, counts := map[string]int{}, map[string]int{}
	table, line, counted := "", 1, 0
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		node, name := parser.Expression(), ""
		if node.Kind == unstable.KeyValue {
			name = table
		}
		for parts := node.Key(); parts.Next(); {
			at := int(parts.Node().Raw.Offset)
			line += text.Line(data[counted:], at-counted) - 1
			counted = at
			if name = join(name, string(parts.Node().Data)); lines[name] == 0 {
				lines[name] = line
			}
		}
		if node.Kind == unstable.ArrayTable {
			counts[name]++
			name = join(name, fmt.Sprint(counts[name]-1))
			lines[name] = line
		}
		if node.Kind != unstable.KeyValue {
			table = name
		}
	}
	return lines
}

func join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}

// settingsChecker collects what is wrong with a settings file.
type settingsChecker struct {
	lines    map[string]int
	problems problem.List
}

func (c *settingsChecker) report(key, fault, fix string) {
	for c.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	c.problems = append(c.problems, problem.Problem{
		Severity: problem.Error, Path: SettingsFile, Line: c.lines[key], Text: fault, Fix: fix,
	})
}

// expect reports the value of key unless ok.
func (c *settingsChecker) expect(ok bool, key string, found any, expected string) {
	if ok {
		return
	}
	if s, isText := found.(string); isText {
		found = fmt.Sprintf("%q", s)
	}
	c.report(key, fmt.Sprintf("%s cannot be %v.", key[strings.LastIndex(key, ".")+1:], found), "Expected "+expected+".")
}

// table checks the keys of one table, and their types, against a struct.
func (c *settingsChecker) table(name string, table map[string]any, shape reflect.Type) {
	fields := fieldsOf(shape)
	for key, value := range table {
		field, known := fields[key]
		switch full := join(name, key); {
		case !known:
			c.report(full, fmt.Sprintf("There is no setting called %q here.", key), suggestSetting(key, fields))
		case field.Kind() == reflect.Struct:
			inner, ok := value.(map[string]any)
			c.expect(ok, full, value, "a table headed ["+key+"]")
			c.table(full, inner, field)
		case field.Kind() == reflect.Slice && field.Elem().Kind() == reflect.Struct:
			c.tables(full, value, field.Elem())
		default:
			c.expect(fits(value, field), full, value, describe(field))
		}
	}
}

func (c *settingsChecker) tables(name string, value any, shape reflect.Type) {
	list, ok := value.([]any)
	for i, item := range list {
		table, isTable := item.(map[string]any)
		ok = ok && isTable
		c.table(join(name, fmt.Sprint(i)), table, shape)
	}
	if !ok {
		c.report(name, name+" is a list of tables.", "Head each one with [["+name+"]], in double brackets.")
	}
}

func fieldsOf(shape reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range shape.Fields() {
		t := field.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		fields[field.Tag.Get("toml")] = t
	}
	return fields
}

func fits(value any, t reflect.Type) bool {
	switch v := value.(type) {
	case bool:
		return t.Kind() == reflect.Bool
	case string:
		return t.Kind() == reflect.String
	case int64:
		return t.Kind() == reflect.Int || t.Kind() == reflect.Int64 || t.Kind() == reflect.Float64
	case float64:
		return t.Kind() == reflect.Float64 && !math.IsNaN(v) && !math.IsInf(v, 0)
	case []any:
		return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array && t.Len() == len(v)) &&
			!slices.ContainsFunc(v, func(item any) bool { return !fits(item, t.Elem()) })
	}
	return false
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.String:
		return "text in quotes"
	case reflect.Float64:
		return "a number, without quotes"
	case reflect.Array:
		return "two numbers, such as [0.5, 1]"
	case reflect.Slice:
		return "a list in [brackets], each item " + describe(t.Elem())
	default:
		return "a whole number, without quotes"
	}
}

// suggestSetting says what an unknown key was probably meant to be.
func suggestSetting(key string, fields map[string]reflect.Type) string {
	names := slices.Sorted(maps.Keys(fields))
	if near := nearest(key, names); near != "" {
		return fmt.Sprintf("Did you mean %s?", near)
	}
	if lower := strings.ToLower(key); strings.Contains(lower, "secret") || strings.Contains(lower, "key") {
		return "Keys never go in this file. Remove the line, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or enter them in the window."
	}
	top := fieldsOf(reflect.TypeFor[Settings]())
	if top[key] != nil {
		return "Move it to the top of the file, above the first [table]."
	}
	for _, table := range slices.Sorted(maps.Keys(top)) {
		if top[table].Kind() == reflect.Struct && fieldsOf(top[table])[key] != nil {
			return "Move it under [" + table + "]."
		}
	}
	return "Expected one of: " + strings.Join(names, ", ") + "."
}

// nearest returns the name that key is a slip of the finger away from, if any.
func nearest(key string, names []string) string {
	best, least := "", 3
	if len(key) <= 3 {
		least = 2
	}
	for _, name := range names {
		if max(len(key)-len(name), len(name)-len(key)) > least {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(key), name); d < least {
			best, least = name, d
		}
	}
	return best
}
