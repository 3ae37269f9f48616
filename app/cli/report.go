package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// errReported is a failure whose problems have been printed.
var errReported = errors.New("failed")

// report ends a command. With --json it prints the fields of result, with "ok"
// and "problems" beside them. Otherwise it prints the problems, and then what
// text writes, in which tabs make columns. Both result and text may be nil.
// It returns an error if the problems fail the run.
func (a *app) report(result any, problems problem.List, text func(w io.Writer)) error {
	a.meter.clear()
	problems = worded(problems).Sorted()
	warnings := problems.Count(problem.Warning)
	failed := problems.Failed() || a.strict && warnings > 0
	var err error
	if a.json {
		err = a.printJSON(result, map[string]any{"ok": !failed, "problems": problems})
	} else {
		a.printWorded(problems)
		if failed && !problems.Failed() {
			fmt.Fprintf(a.stderr, "error: --strict fails on %s.\n", size.Plural(warnings, "warning"))
		}
		if text != nil {
			err = a.printText(text)
		}
	}
	if err == nil && failed {
		return errReported
	}
	return err
}

func (a *app) printJSON(result any, object map[string]any) error {
	var fields map[string]json.RawMessage
	data, err := json.Marshal(result)
	if err == nil {
		err = json.Unmarshal(data, &fields)
	}
	if err != nil {
		return err
	}
	for name, value := range fields {
		object[name] = value
	}
	out := json.NewEncoder(a.stdout)
	out.SetIndent("", "  ")
	return out.Encode(object)
}

func (a *app) printText(text func(w io.Writer)) error {
	var written bytes.Buffer
	text(&written)
	columns := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(columns, printable(written.String()))
	return errors.Join(err, columns.Flush())
}

func (a *app) printProblems(problems problem.List) { a.printWorded(worded(problems)) }

func (a *app) printWorded(problems problem.List) {
	for _, p := range problems {
		line := p.Text
		if p.Path != "" {
			line = p.Place() + ": " + line
		}
		if p.Fix != "" {
			line += "\n  " + p.Fix
		}
		fmt.Fprintf(a.stderr, "%s: %s\n", p.Severity, printable(line))
	}
}

// printable keeps a file's name from giving orders to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
