package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [DIR] [NAME...]",
		Short: "Say whether the art here is what players get",
		Long: `Compare checksums three ways: the art in DIR, the target, and the public URL if
one is set. Each fault is named with its fix: never uploaded, different in the
target, stale or rewritten at the edge, wrong headers, or no CORS.

NAME narrows the check to a file, a folder, an animation or a unit.`,
		Example: `  kiln verify art
  kiln verify art units/elves/archer --public-url https://cdn.example.com/art`,
	}
	o := history.VerifyOptions{Progress: a.meter.show}
	cmd.Flags().BoolVar(&o.Repair, "repair", false, "store a file again if the bucket has the wrong headers for it")
	flags := addTargetFlags(cmd).withPublicURL()
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var dir string
		dir, o.Names = splitProject(args)
		if o.Remote, err = flags.remote(dir); err != nil {
			return err
		}
		v, err := history.Verify(cmd.Context(), dir, o)
		if err != nil {
			return err
		}
		problems := v.Problems()
		for i := range v.Findings {
			v.Findings[i].Problem = withCommand(v.Findings[i].Problem)
		}
		return a.report(v, problems, func(w io.Writer) {
			fmt.Fprintf(w, "Target\t%s\n", v.Target)
			fmt.Fprintf(w, "Public URL\t%s\n", cmp.Or(v.PublicURL, "not checked, because none is set"))
			verdict := "all is as it should be"
			if problems.Failed() {
				verdict = size.Plural(len(v.Findings), "fault")
			}
			if v.Number > 0 {
				fmt.Fprintf(w, "Checked\t%s of release %d: %s\n", size.Plural(v.Checked, "file"), v.Number, verdict)
			}
		})
	}
	return cmd
}
