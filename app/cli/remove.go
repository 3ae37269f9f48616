package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/workdir"
)

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove [DIR] NAME...",
		Short: "Take art out of the next release",
		Long: `Deleting a file does not unpublish it, since another artist may have it. This
marks it as removed, and the next publish to each target takes it out.

NAME is a file, a sprite, a folder, an animation of numbered sprites, or a unit
as faction/unit. Delete the art first: kiln never touches your files.`,
		Example: `  kiln remove art units/elves/archer.png
  kiln remove art artwork/old dwarves/miner`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, names := splitProject(args)
			if len(names) == 0 {
				return usagef("name a project and the art to remove from it")
			}
			removed, err := workdir.Remove(cmd.Context(), dir, names)
			if err != nil {
				return err
			}
			return a.report(map[string]any{"removed": removed}, nil, func(w io.Writer) {
				fmt.Fprintln(w, strings.Join(removed, "\n"))
				fmt.Fprintf(w, "The next publish takes %s out of the release.\n", size.Plural(len(removed), "file"))
			})
		},
	}
}
