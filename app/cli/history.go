package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/target"
)

const timeLayout = "2006-01-02 15:04"

func (a *app) historyCommand() *cobra.Command {
	return addTargetFlags(&cobra.Command{
		Use:     "history [DIR]",
		Short:   "List the releases that the target keeps",
		Long:    "List the releases that the target keeps, newest first. kiln rollback can make any\nof them live.",
		Example: "  kiln history art",
	}).on(func(ctx context.Context, dir string, remote target.Remote) error {
		releases, err := history.List(ctx, dir, remote)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"releases": releases}, nil, func(w io.Writer) {
			if len(releases) == 0 {
				fmt.Fprintln(w, "Nothing has been published to this target.")
				return
			}
			fmt.Fprintln(w, "Release\tPublished\tAdded\tChanged\tRemoved\t\tMessage")
			for _, r := range releases {
				state := ""
				if r.Live {
					state = "live"
				} else if r.Aside {
					state = "rolled back or never live"
				}
				fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Number, r.Time.Local().Format(timeLayout),
					size.Count(r.Added), size.Count(r.Changed), size.Count(r.Removed), state, r.Message)
			}
		})
	})
}

func (a *app) rollbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback [DIR] [RELEASE]",
		Short: "Make an earlier release live again",
		Long: `Make a release from kiln history live by replacing the manifest, once all its
files are seen to be there. Without RELEASE it is the one before the live one.

Your art does not change. The rollback holds until someone changes that art, or
publishes it again with --overwrite.`,
		Example: `  kiln rollback art
  kiln rollback art 41`,
		Args: cobra.MaximumNArgs(2),
	}
	flags := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, number, err := projectAndRelease(args)
		if err != nil {
			return err
		}
		remote, err := flags.remote(dir)
		if err != nil {
			return err
		}
		r, err := history.Rollback(cmd.Context(), dir, remote, number)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"release": r.Number, "time": r.Time}, nil, func(w io.Writer) {
			fmt.Fprintf(w, "Release %d, of %s, is live.\n", r.Number, r.Time.Local().Format(timeLayout))
		})
	}
	return cmd
}

// projectAndRelease reads "[DIR] [RELEASE]". The number is 0 if there is none.
func projectAndRelease(args []string) (dir string, number int, err error) {
	if len(args) == 0 {
		return ".", 0, nil
	}
	last := args[len(args)-1]
	number, err = strconv.Atoi(last)
	switch {
	case len(args) == 1 && (err != nil || isProject(last)):
		return last, 0, nil
	case err != nil || number < 1:
		return "", 0, usagef("RELEASE is %q, and must be a number from kiln history", last)
	case len(args) == 1:
		return ".", number, nil
	}
	return args[0], number, nil
}
