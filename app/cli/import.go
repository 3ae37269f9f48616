package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

type importFlags struct {
	zone, grid, clash string
	frames            int
	fps               float64
	merge             bool
}

var clashChoices = map[string]workspace.Choice{"skip": workspace.Skip, "replace": workspace.Replace, "keep-both": workspace.KeepBoth}

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [DIR] FILE...",
		Short: "Add files and folders to the project, as a drop on the window does",
		Long: `Copy art into a zone, and write the rules that it needs. A working file is turned
on, and another packer's atlas is cut back into sprites. On a faction's animations,
files go to their unit's folder, and a sheet's grid is guessed from its gaps.

A folder that is called units, say, or holds such folders, needs no zone.`,
		Example: `  kiln import art archer.aseprite hero.json --zone units/elves
  kiln import art knight_walk.png --zone animations/elves --grid 4x2 --frames 7 --fps 12
  kiln import art renders/walk --zone animations/elves/knight`,
		Args: cobra.MinimumNArgs(1),
	}
	var f importFlags
	cmd.Flags().StringVar(&f.zone, "zone", "", "the `FOLDER` to add to, such as units/elves")
	cmd.Flags().StringVar(&f.grid, "grid", "", "cut each still picture into `COLUMNSxROWS` frames")
	cmd.Flags().IntVar(&f.frames, "frames", 0, "use only the first `N` cells of --grid")
	cmd.Flags().Float64Var(&f.fps, "fps", 0, "play at this `RATE`")
	cmd.Flags().StringVar(&f.clash, "on-clash", "", "if a name is taken: skip, replace or keep-both (default: stop)")
	cmd.Flags().BoolVar(&f.merge, "merge", false, "bring in the art of a folder that is another project")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := "."
		if len(args) > 1 && workspace.IsProject(args[0]) || !workspace.IsProject(dir) {
			dir, args = args[0], args[1:]
		}
		if len(args) == 0 {
			return usagef("name a project and the files to add to it")
		}
		return a.importFiles(cmd.Context(), dir, args, f)
	}
	return cmd
}

var gridFlag = regexp.MustCompile(`^([1-9]\d{0,3})[xX×]([1-9]\d{0,3})$`)

// check returns the grid that the flags give, which is zero if they give none.
func (f importFlags) check() (grid format.Grid, err error) {
	_, known := clashChoices[f.clash]
	m := gridFlag.FindStringSubmatch(f.grid)
	switch {
	case !known && f.clash != "":
		return grid, usagef("--on-clash takes skip, replace or keep-both")
	case f.fps != 0 && !(f.fps >= workspace.MinFPS && f.fps <= workspace.MaxFPS):
		return grid, usagef("--fps takes a rate from %g to %g", workspace.MinFPS, workspace.MaxFPS)
	case f.grid == "" && f.frames == 0:
		return grid, nil
	case m == nil:
		return grid, usagef("--grid takes columns and rows, such as 4x2, and --frames needs it")
	}
	grid.Columns, _ = strconv.Atoi(m[1]) // The pattern allows only numbers.
	grid.Rows, _ = strconv.Atoi(m[2])
	grid.Frames = cmp.Or(f.frames, grid.Columns*grid.Rows)
	return grid, nil
}

func (a *app) importFiles(ctx context.Context, dir string, paths []string, f importFlags) error {
	grid, err := f.check()
	if err != nil {
		return err
	}
	w, err := workspace.Visit(ctx, dir)
	if err != nil {
		return err
	}
	defer w.Close()
	plan, err := planImport(ctx, w, paths, f)
	if err != nil {
		return err
	}
	var clashes problem.List
	for _, clash := range plan.Clashes {
		clash.Choice = clashChoices[f.clash]
		clashes = append(clashes, problem.Refusal(clash.Path, "Nothing was copied: a different file has this name.", "Add --on-clash replace, keep-both or skip."))
	}
	if len(clashes) > 0 && f.clash == "" {
		return a.report(nil, clashes, nil)
	}
	if grid.Frames > 0 {
		if err := plan.CutAll(grid); err != nil {
			return err
		}
	}
	plan.FPS = f.fps
	receipt, err := w.Copy(ctx, plan)
	return a.reportImport(plan, receipt, err)
}

func planImport(ctx context.Context, w *workspace.Workspace, paths []string, f importFlags) (*workspace.Import, error) {
	zone := strings.Trim(filepath.ToSlash(f.zone), "/")
	for i, p := range paths {
		abs, err := filepath.Abs(p)
		if err != nil {
			return nil, err
		}
		paths[i] = abs
	}
	drop, err := w.Examine(ctx, paths)
	if err != nil {
		return nil, err
	}
	if f.merge {
		drop.Merge()
	}
	switch {
	case drop.Fits(zone), len(drop.Projects) > 0:
		return w.Plan(drop, zone)
	case zone == "":
		return nil, usagef("say where the files belong, as in --zone units/elves")
	}
	return nil, usagef("the files' names do not say which unit they are of: name it, as in --zone animations/elves/knight")
}

type importedSheet struct {
	Path string `json:"path"`
	format.Grid
	Guessed bool `json:"guessed"`
}

func (a *app) reportImport(plan *workspace.Import, r workspace.Receipt, failure error) error {
	problems := append(r.Skipped, problem.From(failure)...)
	sheets := []importedSheet{}
	for _, s := range r.Sheets {
		if s.Grid.Frames > 0 {
			sheets = append(sheets, importedSheet{s.Path, s.Grid, s.Guessed})
		} else {
			problems = append(problems, problem.Problem{
				Severity: problem.Warning, Path: s.Path, Text: "Its grid could not be guessed, so it does not play yet.",
				Fix: "Import it again with --grid, which is 1x1 for a single pose.",
			})
		}
	}
	for _, s := range r.Likely {
		problems = append(problems, problem.Problem{
			Severity: problem.Note, Path: s.Path, Text: "It looks like a sheet of " + size.Plural(s.Grid.Frames, "frame") + ", and was left whole.",
			Fix: fmt.Sprintf("To cut it, import it again with --grid %dx%d --frames %d.", s.Grid.Columns, s.Grid.Rows, s.Grid.Frames),
		})
	}
	if r.Step == nil && r.Identical == 0 && len(plan.Clashes) == 0 && failure == nil {
		problems = append(problems, problem.Refusal("", "Nothing was added.", "Name some pictures, or a folder of them."))
	}
	rules := []string{}
	for _, change := range r.Rules {
		if change.Value != nil {
			rules = append(rules, change.String())
		}
	}
	result := map[string]any{"copied": append([]string{}, r.Copied...), "identical": r.Identical, "sheets": sheets, "rules": rules}
	return a.report(result, problems, func(w io.Writer) {
		for _, line := range append(r.Copied, rules...) {
			fmt.Fprintln(w, line)
		}
		for _, s := range sheets {
			if s.Guessed {
				fmt.Fprintf(w, "The grid of %s is a guess. --grid corrects it.\n", s.Path)
			}
		}
		fmt.Fprintf(w, "Added %s.", size.Plural(len(r.Copied), "file"))
		if r.Identical > 0 {
			fmt.Fprintf(w, " Already there: %s.", size.Plural(r.Identical, "file"))
		}
		fmt.Fprintln(w)
	})
}
