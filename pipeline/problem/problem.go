// Package problem describes what is wrong as data: the file, the fault and
// the fix. The engine collects problems and never prints them.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spritekiln/budget/size"
)

// Severity says what a problem does to a build.
type Severity string

// The severities, mildest first.
const (
	Note    Severity = "note"    // worth knowing; never fails a run
	Warning Severity = "warning" // the build goes on; fails a strict run
	Error   Severity = "error"   // the release stays as it was
)

func (s Severity) rank() int { return slices.Index([]Severity{Note, Warning, Error}, s) }

// Problem is one thing for a person to look at. It is also an error, so a
// failure that has a known fix carries it up the stack.
type Problem struct {
	Severity Severity `json:"severity"`
	// Path is relative to the project with forward slashes, or empty when no
	// file is at fault.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
	// Fix says what a person can do, and names no command, flag or button.
	Fix    string `json:"fix,omitempty"`
	Action Action `json:"action,omitempty"`
	// To is the path that an action moves Path to.
	To string `json:"to,omitempty"`
	// Entry is the setting that is at fault: a rule's path, or a sidecar's key.
	Entry string `json:"entry,omitempty"`
	Kind  Kind   `json:"kind,omitempty"`
	// Grid is the one that would cut a sheet rightly.
	Grid Grid `json:"grid,omitzero"`
}

// Grid is how a sheet divides into frames.
type Grid struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
	Frames  int `json:"frames"`
}

// Place returns "path" or "path:line".
func (p Problem) Place() string {
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return p.Path
}

func (p Problem) Error() string {
	text := p.Text
	if p.Path != "" {
		text = p.Place() + ": " + text
	}
	if p.Fix != "" {
		text += " " + p.Fix
	}
	return text
}

// List is a collection of problems. As an error it stands for all of them.
type List []Problem

func (l List) Error() string {
	errs := make([]error, len(l))
	for i, p := range l {
		errs[i] = p
	}
	return fmt.Sprint(errors.Join(errs...))
}

// Count returns how many problems have the given severity.
func (l List) Count(s Severity) int {
	n := 0
	for _, p := range l {
		if p.Severity == s {
			n++
		}
	}
	return n
}

// Failed reports whether any problem is an error.
func (l List) Failed() bool { return l.Count(Error) > 0 }

// Sorted returns the problems worst first, then by place, without repeats.
// The result is never nil, so it encodes as a JSON array.
func (l List) Sorted() List {
	sorted := append(List{}, l...)
	slices.SortFunc(sorted, func(a, b Problem) int {
		return cmp.Or(b.Severity.rank()-a.Severity.rank(), cmp.Compare(a.Path, b.Path),
			a.Line-b.Line, cmp.Compare(a.Text, b.Text), cmp.Compare(a.Fix, b.Fix))
	})
	return slices.Compact(sorted)
}

// From returns the problems that err carries. Any other error becomes one
// problem with its text, so that every failure can be shown the same way.
func From(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if p, ok := errors.AsType[Problem](err); ok {
		p.Severity = cmp.Or(p.Severity, Error)
		return List{p}
	}
	return List{{Severity: Error, Text: err.Error(), Fix: machineFix(err)}}
}

// At returns the problems with path as their file.
func (l List) At(path string) List {
	placed := slices.Clone(l)
	for i := range placed {
		placed[i].Path = path
	}
	return placed
}

// TooLarge is the refusal of a file that is over the limit for its kind.
func TooLarge(path string, bytes, limit size.FileBytes) Problem {
	return Problem{
		Severity: Error, Path: path,
		Text: fmt.Sprintf("It is %s, and the limit for this kind of file is %s.", bytes, limit),
		Fix:  "Check that it is the right file.",
	}
}

// Refusal returns a problem of severity Error.
func Refusal(path, text, fix string) Problem {
	return Problem{Severity: Error, Path: path, Text: text, Fix: fix}
}

// Offering returns the problem with an action that would help.
func (p Problem) Offering(action Action) Problem {
	p.Action = action
	return p
}

// FirstFew writes the start of a list of names, in order.
func FirstFew(names []string) string {
	const most = 8
	names = slices.Sorted(slices.Values(names))
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), size.Count(len(names)-most))
	}
	return strings.Join(names, ", ")
}

// AsWarnings returns the problems with every error made a warning.
func (l List) AsWarnings() List {
	softened := slices.Clone(l)
	for i, p := range softened {
		if p.Severity != Note {
			softened[i].Severity = Warning
		}
	}
	return softened
}
