package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spritekiln/app/workspace"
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
	}).withPublicURL().on(func(ctx context.Context, dir string, remote target.Remote) error {
		releases, err := history.List(ctx, dir, remote)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"releases": releases}, nil, func(w io.Writer) {
			if len(releases) == 0 {
				fmt.Fprintln(w, "Nothing has been published to this target.")
				return
			}
			fmt.Fprintln(w, "Release\tPublished\tAdded\tChanged\tRemoved\t\tManifest\tMessage")
			for _, r := range releases {
				fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Number, r.Time.Local().Format(timeLayout),
					size.Count(r.Added), size.Count(r.Changed), size.Count(r.Removed), stateOf(r), r.Link, r.Message)
			}
		})
	})
}

// stateOf returns the words beside a release in the history.
func stateOf(r history.ReleaseInfo) string {
	var words []string
	if r.Live {
		words = append(words, "live")
	} else if r.Aside {
		words = append(words, "rolled back or never live")
	}
	if r.Pinned {
		words = append(words, "pinned")
	}
	return strings.Join(words, ", ")
}

// rollbackResult is the JSON of kiln rollback.
type rollbackResult struct {
	Release int       `json:"release"`
	Time    time.Time `json:"time"`
	target.Link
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
	}
	return addTargetFlags(cmd).withPublicURL().onRelease(func(ctx context.Context, dir string, remote target.Remote, number int) error {
		r, err := history.Rollback(ctx, dir, remote, number)
		if err != nil {
			return err
		}
		return a.report(rollbackResult{r.Number, r.Time, r.Link}, nil, func(w io.Writer) {
			fmt.Fprintf(w, "Release %d, of %s, is live.\n", r.Number, r.Time.Local().Format(timeLayout))
			writeLink(w, r.Link, r.Number)
		})
	})
}

// projectAndRelease reads "[DIR] [RELEASE]". The number is 0 if there is none.
func projectAndRelease(args []string) (dir string, number int, err error) {
	if len(args) == 0 {
		return ".", 0, nil
	}
	last := args[len(args)-1]
	number, err = strconv.Atoi(last)
	switch {
	case len(args) == 1 && (err != nil || workspace.IsProject(last)):
		return last, 0, nil
	case err != nil || number < 1:
		return "", 0, usagef("RELEASE is %q, and must be a number from kiln history", last)
	case len(args) == 1:
		return ".", number, nil
	}
	return args[0], number, nil
}
