package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/export"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// exportResult is the JSON of kiln export.
type exportResult struct {
	Format string `json:"format"`
	Out    string `json:"out"`
	pipeline.Exported
}

func (a *app) exportCommand() *cobra.Command {
	var formats strings.Builder
	for _, f := range export.Formats {
		fmt.Fprintf(&formats, "  %-9s%s\n", f.Name, f.For)
	}
	cmd := &cobra.Command{
		Use:   "export [DIR] --format F --out FOLDER",
		Short: "Write atlases and animations into a game's folder",
		Long: `Write the atlases, baked units and loose images into a game's folder, under stable
names and in an engine's own format:

` + formats.String() + `
For any other engine, F is the path of a Go text/template, such as atlas.lua.tmpl.

Only the files that changed are written, and only its own stale ones removed. The
target is read only for art that is not on this machine.`,
		Example: `  kiln export art --format godot --out game/art
  kiln export art --format json --out game/public/art --watch
  kiln export art --format tools/atlas.lua.tmpl --out game/art`,
	}
	o := pipeline.ExportOptions{Progress: a.meter.show}
	flags := cmd.Flags()
	flags.StringVar(&o.Format, "format", "", "the format `F`: "+strings.Join(export.FormatNames(), ", ")+", or a template's path")
	flags.StringVarP(&o.Out, "out", "o", "", "the `FOLDER` to write into")
	flags.BoolVar(&o.Replace, "force", false, "replace files that were edited or are not its own, and keep them in the project's trash")
	watch := flags.Bool("watch", false, "export again after every save, until interrupted")
	return addTargetFlags(cmd).on(func(ctx context.Context, dir string, remote target.Remote) error {
		switch {
		case !export.IsTemplate(o.Format) && !slices.Contains(export.FormatNames(), o.Format):
			return usagef("--format must be one of %s, or a template such as atlas.lua.tmpl", strings.Join(export.FormatNames(), ", "))
		case strings.TrimSpace(o.Out) == "":
			return usagef("--out must name the folder to write into")
		}
		o.Remote, o.Strict = remote, a.strict
		done, err := pipeline.Export(ctx, dir, o)
		if *watch {
			return a.watchExport(ctx, dir, o, done, err)
		}
		if err != nil {
			return err
		}
		return a.reportExport(o, done, slices.Concat(done.Art, done.Problems))
	})
}

func (a *app) reportExport(o pipeline.ExportOptions, done pipeline.Exported, problems problem.List) error {
	return a.report(exportResult{o.Format, o.Out, done}, problems, func(w io.Writer) {
		fmt.Fprintf(w, "%s: %s written, %s removed, %s unchanged.\n",
			o.Out, size.Plural(len(done.Written), "file"), size.Count(len(done.Removed)), size.Count(done.Unchanged))
		if len(done.Replaced) > 0 {
			fmt.Fprintf(w, "Copies of what was replaced are in %s: %s\n", project.TrashDir, problem.FirstFew(done.Replaced))
		}
	})
}

// watchExport tells of a first export, and of each later one that has news. It returns
// the failure of the last, once it is interrupted.
func (a *app) watchExport(ctx context.Context, dir string, o pipeline.ExportOptions, done pipeline.Exported, failure error) error {
	w, err := workspace.Open(ctx, dir, new(keys.Store))
	if err != nil {
		return err
	}
	defer w.Close()
	w.Pause(true)
	// A yes to replacing files is for those that are in the way now.
	o.Replace = false
	var told problem.List
	var reported error
	var seen workspace.State
	for first := true; ctx.Err() == nil; first = false {
		problems := slices.Concat(done.Art, done.Problems, problem.From(failure)).Sorted()
		switch {
		case failure != nil && !slices.Equal(problems, told):
			reported = a.report(nil, problems, nil)
		case failure == nil && (first || len(done.Written)+len(done.Removed) > 0 || !slices.Equal(problems, told)):
			news := slices.DeleteFunc(slices.Clone(problems), func(p problem.Problem) bool { return !a.json && slices.Contains(told, p) })
			reported = a.reportExport(o, done, news)
		}
		told = problems
		if first {
			fmt.Fprintln(a.stderr, "Watching for saves. Press Ctrl+C to stop.")
		}
		seen = nextBuild(ctx, w, seen)
		done, failure = w.Export(ctx, o)
	}
	return reported
}

// nextBuild waits for a build that has another outcome than an earlier one, or for ctx to end.
func nextBuild(ctx context.Context, w *workspace.Workspace, earlier workspace.State) workspace.State {
	for ctx.Err() == nil {
		s := w.State()
		if s.Result != earlier.Result || !slices.Equal(s.Problems, earlier.Problems) {
			return s
		}
		select {
		case <-ctx.Done():
		case <-w.Changed():
		}
	}
	return earlier
}
