package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"
	"text/template"
	"unicode/utf8"

	"spritekiln/budget/size"
)

// functions replaces the built-in ones that make text, so that no loop can double a string for ever.
func (t *userTemplate) functions() template.FuncMap {
	functions := template.FuncMap{
		"file":     t.startFile,
		"relative": func(to string) string { return relative(t.file, to) },
		"base":     path.Base,
		"json": func(value any) (string, error) {
			data, err := json.Marshal(value)
			if err != nil {
				return "", err
			}
			return bounded(string(data))
		},
		"printf":  func(layout string, values ...any) (string, error) { return bounded(fmt.Sprintf(layout, values...)) },
		"replace": replace,
		"add":     arithmetic(func(a, b float64) float64 { return a + b }),
		"sub":     arithmetic(func(a, b float64) float64 { return a - b }),
		"mul":     arithmetic(func(a, b float64) float64 { return a * b }),
		"div":     arithmetic(func(a, b float64) float64 { return a / b }),
		"round": func(value any) (int, error) {
			n, err := floatOf(value)
			return nearest(n), err
		},
	}
	for name, escape := range map[string]func(string) string{
		"xml": xmlText, "css": cssString, "quote": cString, "print": func(text string) string { return text },
		"html": template.HTMLEscapeString, "js": template.JSEscapeString,
		"urlquery": func(text string) string { return template.URLQueryEscaper(text) },
	} {
		functions[name] = func(values ...any) (string, error) { return bounded(escape(fmt.Sprint(values...))) }
	}
	functions["println"] = func(values ...any) (string, error) { return bounded(fmt.Sprintln(values...)) }
	return functions
}

var errLongText = fmt.Errorf("it makes a text of over %s", maxOutput)

func bounded(text string) (string, error) {
	if size.FileBytes(len(text)) > maxOutput {
		return "", errLongText
	}
	return text, nil
}

func replace(old, with, text string) (string, error) {
	if size.FileBytes(len(text)+strings.Count(text, old)*len(with)) > maxOutput {
		return "", errLongText
	}
	return strings.ReplaceAll(text, old, with), nil
}

// cString quotes text as C, Lua and Python all read it. Their escapes differ for every
// control character but these, so any other becomes U+FFFD.
func cString(text string) string {
	text = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text)
	return `"` + strings.Map(func(r rune) rune {
		if r < ' ' {
			return utf8.RuneError
		}
		return r
	}, text) + `"`
}

// decimal prints without an exponent.
type decimal float64

func (d decimal) String() string { return number(float64(d)) }

func arithmetic(operation func(a, b float64) float64) func(a, b any) (decimal, error) {
	return func(a, b any) (decimal, error) {
		x, errA := floatOf(a)
		y, errB := floatOf(b)
		return decimal(operation(x, y)), errors.Join(errA, errB)
	}
}

func floatOf(value any) (float64, error) {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return float64(v.Int()), nil
	case v.CanFloat():
		return v.Float(), nil
	}
	return 0, fmt.Errorf("%v is not a number", value)
}
