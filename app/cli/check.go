package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"spritekiln/app/check"
	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Find what is wrong with the art, for CI",
		Long: `Report the build's own problems, compare every crop with its source, look for
slips such as stray pixels and wrong grids, and judge the budget by the
[[limits]] of the settings, or with none on every device.

It exits 1 on an error, such as a broken limit. Slips are warnings, which fail it
only with --strict. It writes only the cache, needs no target and no keys, and
encodes only if a limit needs that.`,
		Example: `  kiln check art
  kiln check art --strict --json`,
	}
	return onProject(cmd, func(ctx context.Context, dir string) error {
		r, err := check.Build(ctx, dir, a.meter.show)
		if err != nil {
			return err
		}
		report, err := check.Run(ctx, r, a.meter.show)
		if err != nil {
			return err
		}
		late, err := check.ReleaseProblems(ctx, r)
		if err != nil {
			return err
		}
		problems := slices.Concat(r.Problems, late, report.Problems, advice.Unjudged(report.Limits))
		return a.report(report, problems, func(w io.Writer) { writeCheck(w, report) })
	})
}

// brokenLimits judges the limits of the settings as kiln check does, if there are any.
func (a *app) brokenLimits(ctx context.Context, dir string) (problem.List, error) {
	p, err := project.Open(dir)
	if err != nil || len(p.Settings.Limits) == 0 {
		return nil, err
	}
	r, err := check.Build(ctx, dir, a.meter.show)
	if err != nil {
		return nil, err
	}
	standings, broken := advice.Limits(r.Catalog, r.Project.Settings)
	return append(broken, advice.Unjudged(standings)...), nil
}

func writeCheck(w io.Writer, r *check.Report) {
	fmt.Fprintf(w, "Slips\t%s in %s", size.Count(len(r.Slips)), size.Plural(r.Files, "picture"))
	if r.Dismissed > 0 {
		fmt.Fprintf(w, ", and %s dismissed", size.Count(r.Dismissed))
	}
	fmt.Fprintf(w, "\nCrops\t%s compared with their sources", size.Count(r.Crops.Checked))
	if r.Crops.Absent > 0 {
		fmt.Fprintf(w, "; not %s whose art or sheet is not on this machine", size.Count(r.Crops.Absent))
	}
	fmt.Fprintln(w)
	for _, s := range r.Limits {
		writeStanding(w, s)
	}
}

func writeStanding(w io.Writer, s advice.Standing) {
	outcome := "fails"
	if s.OK {
		outcome = "passes"
	}
	fmt.Fprintf(w, "Budget\t%s: %s", s.Title(), outcome)
	if s.Verdicts > 0 && !s.Unsure {
		fmt.Fprintf(w, "; %s, at worst %s in memory", size.Plural(s.Verdicts, "verdict"), s.Memory)
		if s.Download > 0 {
			fmt.Fprintf(w, ", %s of download", s.Download)
		}
		fmt.Fprintf(w, " and %s", budget.Verdict{Scale: s.Scale}.Size())
	}
	fmt.Fprintln(w)
}
