package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/target"
)

// pinResult is the JSON of kiln pin and kiln unpin.
type pinResult struct {
	Release int  `json:"release"`
	Pinned  bool `json:"pinned"`
	target.Link
}

func (a *app) pinCommand() *cobra.Command {
	return a.pinning(history.Pin, &cobra.Command{
		Use:   "pin [DIR] [RELEASE]",
		Short: "Keep a release for the game builds that open it",
		Long: `Keep a release from every prune, and print the URL of its immutable manifest. A
game that opens that URL gets this release, whichever is live. Without RELEASE it
is the live one.`,
		Example: `  kiln pin art
  kiln pin art 41 --to production`,
	})
}

func (a *app) unpinCommand() *cobra.Command {
	return a.pinning(history.Unpin, &cobra.Command{
		Use:     "unpin [DIR] [RELEASE]",
		Short:   "Let a prune delete a pinned release",
		Long:    "Undo kiln pin. Nothing is deleted until a prune. Without RELEASE it is the live one.",
		Example: "  kiln unpin art 41",
	})
}

func (a *app) pinning(change func(context.Context, string, target.Remote, int) (history.ReleaseInfo, error), cmd *cobra.Command) *cobra.Command {
	return addTargetFlags(cmd).withPublicURL().onRelease(func(ctx context.Context, dir string, remote target.Remote, number int) error {
		r, err := change(ctx, dir, remote, number)
		if err != nil {
			return err
		}
		return a.report(pinResult{r.Number, r.Pinned, r.Link}, nil, func(w io.Writer) {
			if r.Pinned {
				fmt.Fprintf(w, "Release %d is pinned, so no prune deletes it.\nManifest\t%s\n", r.Number, r.Link)
			} else {
				fmt.Fprintf(w, "Release %d is not pinned. Once it is old, a prune may delete it.\n", r.Number)
			}
		})
	})
}

// onRelease makes the command take "[DIR] [RELEASE]", and run on those and the target.
func (t *targetFlags) onRelease(run func(ctx context.Context, dir string, remote target.Remote, number int) error) *cobra.Command {
	t.cmd.Args = cobra.MaximumNArgs(2)
	t.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, number, err := projectAndRelease(args)
		if err != nil {
			return err
		}
		remote, err := t.remote(dir)
		if err != nil {
			return err
		}
		return run(cmd.Context(), dir, remote, number)
	}
	return t.cmd
}

// writeLink says how a game build can keep to a release.
func writeLink(w io.Writer, link target.Link, number int) {
	fmt.Fprintf(w, "Manifest\t%s\n\tIf a game build opens this, keep it from prunes with kiln pin %d.\n", link, number)
}
