package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/merge"
)

// moveResult is the JSON of kiln move.
type moveResult struct {
	Renamed []merge.Rename `json:"renamed"`
	Moved   []merge.Rename `json:"moved"`
	Rules   []string       `json:"rules"`
	Kept    []string       `json:"kept"`
}

func (a *app) moveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "move [DIR] OLD NEW",
		Short: "Rename or move a sprite, unit, group or faction",
		Long: `Rename or move art. Its rules, sidecars, normal map, working file and unit.json
entry follow, and the next publish takes the old name out as it puts the new one
in. Nothing is ever overwritten.

OLD is a file, a sprite, a folder, an animation, a unit as faction/unit, or a
faction. NEW is a path, a folder to move into, or just a new name. If you have
moved the files already, this does the rest.`,
		Example: `  kiln move art units/elves/archer ranger
  kiln move art units/elves/walk units/elves/run
  kiln move art elves/knight humans/paladin
  kiln move art elves woodfolk`,
		Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			args = append([]string{"."}, args...)[len(args)-2:]
			w, err := workspace.Visit(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			defer w.Close()
			moved, err := w.MoveNamed(cmd.Context(), args[1], args[2])
			if err != nil {
				return err
			}
			r := moveResultOf(moved)
			return a.report(r, nil, func(w io.Writer) { writeMoved(w, moved, r) })
		},
	}
}

func moveResultOf(m workspace.Moved) moveResult {
	r := moveResult{[]merge.Rename{}, append([]merge.Rename{}, m.Moved...), []string{}, append([]string{}, m.Kept...)}
	for _, from := range slices.Sorted(maps.Keys(m.Sources)) {
		r.Renamed = append(r.Renamed, merge.Rename{From: from, To: m.Sources[from]})
	}
	for _, change := range m.Settings {
		r.Rules = append(r.Rules, change.String())
	}
	return r
}

func writeMoved(w io.Writer, m workspace.Moved, r moveResult) {
	if m.Step == nil {
		fmt.Fprintln(w, "There was nothing to move.")
		return
	}
	for _, list := range []struct {
		label string
		lines []string
	}{{"Renamed", renameLines(r.Moved)}, {"Rules", r.Rules}, {"Updated", slices.Sorted(maps.Keys(m.Units))}} {
		if len(list.lines) > 0 {
			fmt.Fprintf(w, "%s\t%s\n", list.label, strings.Join(list.lines, "\n\t"))
		}
	}
	if notes := m.Notes(); notes != "" {
		fmt.Fprintln(w, notes)
	}
}

func renameLines(rows []merge.Rename) (lines []string) {
	for _, r := range rows {
		line := r.From + " to " + r.To
		if r.Files > 0 {
			line += " (" + size.Plural(r.Files, "file") + ")"
		}
		lines = append(lines, line)
	}
	return lines
}
