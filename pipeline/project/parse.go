package project

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

const (
	// maxSettings holds thousands of rules. TOML's parser takes time by the
	// square of the count of keys.
	maxSettings = size.MB / 4
	// longestKey is past any setting's full name.
	longestKey     = 100
	keysElsewhere  = "Keys never go in this file. Take them out, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or enter them in the window."
	forwardSlashes = "Write a path with forward slashes, or put it in 'single quotes'."
)

// ParseSettings reads the bytes of a spritekiln.toml. Its error carries every
// mistake, each with its line and what was expected.
func ParseSettings(data []byte) (Settings, error) {
	if bytes := size.FileBytes(len(data)); bytes > maxSettings {
		return Settings{}, problem.TooLarge(SettingsFile, bytes, maxSettings)
	}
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
		problems := c.problems.Sorted()
		return Settings{}, problems[:min(len(problems), maxMistakes)]
	}
	return settings, nil
}

func syntaxProblem(data []byte, err error) problem.Problem {
	if p, left := text.LeftByGit(SettingsFile, data, keepOneSide); left {
		return p
	}
	p := problem.Problem{
		Severity: problem.Error, Path: SettingsFile,
		Text: "It is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ") + ".",
		Fix:  `Write each setting once, as name = value. A value looks like "text" in straight quotes, 0.5, true or [1, 2].`,
	}
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		p.Line, _ = at.Position()
		lines := strings.Split(string(data), "\n")
		switch line := lines[min(max(p.Line, 1), len(lines))-1]; {
		case strings.ContainsAny(line, "“”„‘’"):
			p.Text = "It is not valid TOML: the line has curly quotes."
			p.Fix = `Type straight "quotes" in their place.`
		case strings.ContainsAny(line, "\u00a0\u202f\u200b\u3000\ufeff"):
			p.Text = "It is not valid TOML: the line has a special space, as from a web page."
			p.Fix = "Type the line again."
		case strings.Contains(line, `\`):
			p.Fix = forwardSlashes
		}
	}
	return p
}

// keyLines maps each key, such as "pack.sheet_size" or "rules.0.path", to its line.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	counts := map[string]int{}
	table := ""
	line := 1
	counted := 0
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		name := ""
		if node.Kind == unstable.KeyValue {
			name = table
		}
		for parts := node.Key(); parts.Next() && len(name) < longestKey; {
			at := int(parts.Node().Raw.Offset)
			line += text.Line(data[counted:], at-counted) - 1
			counted = at
			name = join(name, string(parts.Node().Data))
			if lines[name] == 0 {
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
	if !ok {
		_, name := split(key)
		c.report(key, fmt.Sprintf("%s cannot be %.60s.", name, formatValue(found)), "Expected "+expected+".")
	}
}

// formatValue writes a value as the file might.
func formatValue(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case map[string]any:
		return "a table"
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = formatValue(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}

// escaped reports whether text holds what a Windows path turns into between
// double quotes, where the \t of "art\terrain" is a tab.
func escaped(value any) bool {
	if list, ok := value.([]any); ok {
		return slices.ContainsFunc(list, escaped)
	}
	s, _ := value.(string)
	return strings.ContainsAny(s, "\b\t\n\f\r\x1b")
}

// table checks the keys of one table, and their types, against a struct.
func (c *settingsChecker) table(name string, table map[string]any, shape reflect.Type) {
	fields := fieldsOf(shape)
	for key, value := range table {
		field, known := fields[key]
		switch full := join(name, key); {
		case !known:
			c.report(full, fmt.Sprintf("There is no setting called %.60q here.", key), suggestSetting(key, fields))
		case field.Kind() == reflect.Struct:
			inner, ok := value.(map[string]any)
			if !ok {
				c.report(full, key+" is not one setting.", "Expected a table headed ["+key+"].")
			}
			c.table(full, inner, field)
		case field.Kind() == reflect.Map:
			c.namedTables(full, value, field.Elem())
		case field.Kind() == reflect.Slice && field.Elem().Kind() == reflect.Struct:
			c.tables(full, value, field.Elem())
		case escaped(value):
			c.report(full, "A backslash in "+key+" reads as a control character.", forwardSlashes)
		case isFloat(value) && (field.Kind() == reflect.Int || field.Kind() == reflect.Int64):
			c.report(full, key+" cannot have a decimal point.", "Expected a whole number.")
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

// namedTables checks [targets], whose keys are names that the user chose.
func (c *settingsChecker) namedTables(name string, value any, shape reflect.Type) {
	fix := "Head each one with its name, such as [" + name + ".staging]."
	tables, ok := value.(map[string]any)
	if !ok {
		c.report(name, name+" holds tables with names.", fix)
	}
	for key, item := range tables {
		full := join(name, key)
		table, isTable := item.(map[string]any)
		switch badName := problem.From(CheckTargetName(key)); {
		case badName != nil:
			c.report(full, badName[0].Text, badName[0].Fix)
		case !isTable:
			c.report(full, name+" holds tables with names.", fix)
		default:
			c.table(full, table, shape)
		}
	}
}

func fieldsOf(shape reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range shape.Fields() {
		t := field.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		fields[key] = t
	}
	return fields
}

func isFloat(value any) bool {
	_, ok := value.(float64)
	return ok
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
	if near := text.Nearest(key, names); near != "" {
		return fmt.Sprintf("Did you mean %s?", near)
	}
	if lower := strings.ToLower(key); strings.Contains(lower, "secret") || strings.Contains(lower, "key") {
		return keysElsewhere
	}
	top := fieldsOf(reflect.TypeFor[Settings]())
	if top[key] != nil {
		return "Move it to the top of the file, above the first [table]."
	}
	for _, table := range slices.Sorted(maps.Keys(top)) {
		switch t := top[table]; {
		case t.Kind() == reflect.Struct && fieldsOf(t)[key] != nil:
			return "Move it under [" + table + "]."
		case t.Kind() == reflect.Slice && fieldsOf(t.Elem())[key] != nil:
			return "Move it under a [[" + table + "]] heading."
		}
	}
	return "Expected one of: " + strings.Join(names, ", ") + "."
}
