package project

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// settingsChecker collects what is wrong with the settings, or with a sidecar.
type settingsChecker struct {
	file string
	data []byte
	// lines is nil until there is a mistake.
	lines    map[string]int
	problems problem.List
}

func (c *settingsChecker) mistakes() problem.List {
	problems := c.problems.Sorted()
	return problems[:min(len(problems), maxMistakes)]
}

func (c *settingsChecker) report(key, fault, fix string) {
	if c.lines == nil {
		c.lines = keyLines(c.data)
	}
	for c.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	c.problems = append(c.problems, problem.Problem{
		Kind:     problem.BadSetting,
		Severity: problem.Error, Path: c.file, Line: c.lines[key], Text: fault, Fix: fix,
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
			c.report(full, fmt.Sprintf("There is no setting called %.60q here.", key), c.suggest(key, fields))
		case field.Kind() == reflect.Struct:
			inner, ok := value.(map[string]any)
			if !ok {
				c.report(full, key+" is not one setting.", "Expected a table headed ["+key+"].")
			}
			c.table(full, inner, field)
		case field == reflect.TypeFor[map[string]Target]():
			c.namedTables(full, value, field.Elem())
		case field == reflect.TypeFor[map[string]Marks]():
			c.frames(full, value)
		case field.Kind() == reflect.Map:
			c.places(full, value, field.Elem())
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

// knownFields holds what fieldsOf has found, since a scan may check thousands of sidecars.
var knownFields sync.Map

// fieldsOf returns the type of each of a struct's keys. Treat the map as read-only.
func fieldsOf(shape reflect.Type) map[string]reflect.Type {
	if known, ok := knownFields.Load(shape); ok {
		return known.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for field := range shape.Fields() {
		if !field.IsExported() {
			continue
		}
		t := field.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		fields[key] = t
	}
	knownFields.Store(shape, fields)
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
		if t.Len() == 4 {
			return "four whole numbers, such as [8, 8, 8, 12]"
		}
		return "two numbers, such as [0.5, 1]"
	case reflect.Slice:
		return "a list in [brackets], each item " + describe(t.Elem())
	default:
		return "a whole number, without quotes"
	}
}

// suggest says what an unknown key was probably meant to be.
func (c *settingsChecker) suggest(key string, fields map[string]reflect.Type) string {
	names := slices.Sorted(maps.Keys(fields))
	if near := text.Nearest(key, names); near != "" {
		return fmt.Sprintf("Did you mean %s?", near)
	}
	if lower := strings.ToLower(key); strings.Contains(lower, "secret") || strings.Contains(lower, "key") {
		return keysElsewhere
	}
	if c.file != SettingsFile {
		names = slices.DeleteFunc(names, func(name string) bool { return notInSidecars[name] != "" })
		return "Expected one of: " + strings.Join(names, ", ") + ". " + ofAnotherProgram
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
