package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/workdir"
)

func (a *app) fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch [DIR] [NAME...]",
		Short: "Bring a file's live or earlier version into the project",
		Long: `Bring published art into the project, where the target holds it. A file that it
replaces goes to .spritekiln-trash. Without NAME it is every file that is behind.

An earlier version is then a change of yours, which the next publish makes live.`,
		Example: `  kiln fetch art
  kiln fetch art units/elves/archer --release 41`,
	}
	var o history.FetchOptions
	cmd.Flags().IntVar(&o.Number, "release", 0, "take it from release `N` of kiln history (default: the live one)")
	flags := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var dir string
		dir, o.Names = splitProject(args)
		if cmd.Flags().Changed("release") && (o.Number < 1 || len(o.Names) == 0) {
			return usagef("--release takes a number from kiln history, and needs the name of some art")
		}
		o.Remote, err = flags.remote(dir)
		if err != nil {
			return err
		}
		fetched, err := history.Fetch(cmd.Context(), dir, o)
		if fetched == nil {
			return err
		}
		files := append([]workdir.Fetched{}, fetched.Files...)
		return a.report(map[string]any{"fetched": files}, append(fetched.Problems, problem.From(err)...), func(w io.Writer) {
			for _, f := range files {
				if f.Trashed == "" {
					fmt.Fprintf(w, "%s\tnew here\n", f.Path)
				} else {
					fmt.Fprintf(w, "%s\tyours is in %s\n", f.Path, f.Trashed)
				}
			}
			fmt.Fprintf(w, "Fetched %s.\n", size.Plural(len(files), "file"))
		})
	}
	return cmd
}
