// Package exporting is the window's Export: its dialog, and the export that follows each save.
package exporting

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/view"
)

// choice is a project's last export. It is kept in the user's preferences and not in the
// project, so that no file from someone else can make the window write to a folder.
type choice struct {
	format, out string
	onSave      bool
}

// Exporter runs one export at a time. It is used on the UI goroutine.
type Exporter struct {
	host        view.ProjectHost
	preferences fyne.Preferences
	choice
	running bool
	// next is the export that waits for the one that is running.
	next *request
	// reported holds the last export's rows in Problems.
	reported problem.List
}

type request struct {
	// asked means that the user is waiting for it, and did not merely save.
	asked, replace bool
}

// New returns the exporter of the host's project.
func New(host view.ProjectHost, preferences fyne.Preferences) *Exporter {
	e := &Exporter{host: host, preferences: preferences}
	if saved := preferences.StringList(e.key()); len(saved) == 3 {
		e.choice = choice{saved[0], saved[1], saved[2] == "true"}
	}
	return e
}

func (e *Exporter) key() string { return "export " + e.host.Workspace().Dir() }

func (e *Exporter) remember(c choice) {
	e.choice = c
	e.preferences.SetStringList(e.key(), []string{c.format, c.out, strconv.FormatBool(c.onSave)})
}

// Again repeats the last export, or asks for a first.
func (e *Exporter) Again() {
	if e.out == "" {
		e.Ask()
		return
	}
	e.start(request{asked: true})
}

// Built is told of each new build.
func (e *Exporter) Built() {
	if e.onSave {
		e.start(request{})
	}
}

// AskReplace offers to export over the files that stopped the last export.
func (e *Exporter) AskReplace() {
	inTheWay := slices.DeleteFunc(slices.Clone(e.reported), func(p problem.Problem) bool { return p.Action != problem.ReplaceFiles })
	ask.Confirm(e.host.Window(), "Replace "+size.Plural(len(inTheWay), "file")+"?",
		"The export takes their place. A copy of each is kept in the project's trash.", inTheWay.Paths(),
		ask.Danger("Replace", func() { e.start(request{asked: true, replace: true}) }))
}

func (e *Exporter) start(r request) {
	if e.running {
		if e.next == nil || r.asked {
			e.next = &r
		}
		return
	}
	e.running = true
	if r.asked {
		e.host.Say("Exporting…")
	}
	o := pipeline.ExportOptions{Format: e.format, Out: e.out, Replace: r.replace}
	e.host.Go(func(ctx context.Context) (func(), error) {
		done, err := e.host.Workspace().Export(ctx, o)
		return func() {
			e.running = false
			if !errors.Is(err, context.Canceled) {
				e.tell(r, o.Out, done, err)
			}
			if next := e.next; next != nil {
				e.next = nil
				e.start(*next)
			}
		}, nil
	})
}

// tell opens no dialog after a save. It then speaks only of a new failure, so that it does not
// take the place of an offer to undo.
func (e *Exporter) tell(r request, out string, done pipeline.Exported, err error) {
	problems := slices.Concat(done.Problems, problem.From(err)).Sorted()
	// The build has rows of its own for the art.
	own := slices.DeleteFunc(slices.Clone(problems), func(p problem.Problem) bool { return slices.Contains(done.Art, p) })
	isNew := !slices.Equal(own, e.reported)
	if isNew || r.asked {
		e.report(own)
	}
	switch {
	case err != nil && r.asked:
		e.host.Say("Nothing was exported.")
		view.Tell(e.host, "Nothing was exported", slices.DeleteFunc(problems, func(p problem.Problem) bool { return p.Severity != problem.Error }))
	case err != nil && isNew && len(own) > 0:
		e.host.Say("The game's folder was not updated. Problems says why.")
	case r.asked && len(done.Written)+len(done.Removed) == 0:
		e.host.Say("Nothing has changed since the last export to " + out + ".")
	case r.asked:
		e.host.Say(fmt.Sprintf("Exported: %s written and %s removed, in %s.", size.Plural(len(done.Written), "file"), size.Count(len(done.Removed)), out))
	}
}

func (e *Exporter) report(problems problem.List) {
	ws := e.host.Workspace()
	ws.Dismiss(e.reported...)
	if len(problems) > 0 {
		ws.Report(problems)
	}
	e.reported = problems
}
