package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/target"
)

// pruneResult is the JSON of kiln prune.
type pruneResult struct {
	Files []string       `json:"files"`
	Bytes size.FileBytes `json:"bytes"`
	// Releases holds those that can then no longer be restored.
	Releases []int `json:"releases"`
	// Manifests holds the immutable manifests that games can then no longer open.
	Manifests []string `json:"manifests"`
	Deleted   int      `json:"deleted"`
}

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune [DIR]",
		Short: "Delete old files that no kept release names",
		Long: `List the target's files that Spritekiln wrote, that no kept release names and that
are older than the grace period. They are deleted only after a yes: at the
prompt, or with --yes. A release that kiln pin has pinned is always kept.`,
		Example: `  kiln prune art
  kiln prune art --keep 3 --grace 2d --yes`,
	}
	keep := history.DefaultRetention()
	flags := cmd.Flags()
	flags.IntVar(&keep.Releases, "keep", keep.Releases, "keep the newest `N` releases")
	grace := flags.String("grace", fmt.Sprintf("%gd", keep.Grace.Hours()/24), "spare files, and releases last live, within this `TIME`, such as 12h or 30d")
	yes := flags.BoolP("yes", "y", false, "delete without asking")
	dryRun := flags.Bool("dry-run", false, "list, and do not ask")
	cmd.MarkFlagsMutuallyExclusive("yes", "dry-run")
	return addTargetFlags(cmd).on(func(ctx context.Context, dir string, remote target.Remote) (err error) {
		keep.Grace, err = parseGrace(*grace)
		if err != nil {
			return err
		}
		if keep.Releases < 0 {
			return usagef("--keep is %d, and cannot be less than 0", keep.Releases)
		}
		plan, err := history.PlanPrune(ctx, dir, remote, keep)
		if err != nil {
			return err
		}
		result := pruneResult{Files: []string{}, Manifests: []string{}, Bytes: plan.Bytes, Releases: append([]int{}, plan.Releases...)}
		for _, f := range plan.Files {
			result.Files = append(result.Files, f.Key)
		}
		for _, link := range plan.Links {
			result.Manifests = append(result.Manifests, link.String())
		}
		if len(plan.Files) == 0 {
			return a.report(result, nil, func(w io.Writer) { fmt.Fprintln(w, "There is nothing to prune.") })
		}
		if !a.json {
			if err := a.printText(func(w io.Writer) { writePrunePlan(w, plan) }); err != nil {
				return err
			}
		}
		if !*yes && (*dryRun || a.json || !a.confirm("Delete them?")) {
			return a.report(result, nil, func(w io.Writer) { fmt.Fprintln(w, "Nothing was deleted. To delete them, add --yes.") })
		}
		if result.Deleted, err = plan.Run(ctx); err != nil {
			return err
		}
		return a.report(result, nil, func(w io.Writer) { fmt.Fprintf(w, "Deleted %s.\n", size.Plural(result.Deleted, "file")) })
	})
}

// parseGrace reads a duration, which may also be in days.
func parseGrace(text string) (time.Duration, error) {
	grace, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		grace, err = time.ParseDuration(count + "h")
		grace = 24 * min(grace, 100_000*time.Hour)
	}
	if err != nil || grace < 0 {
		return 0, usagef("--grace is %q, and must be a time such as 12h or 30d", text)
	}
	return grace, nil
}

func writePrunePlan(w io.Writer, plan *history.Prune) {
	for _, f := range plan.Files {
		fmt.Fprintf(w, "%s\t%s\n", f.Key, f.Bytes)
	}
	fmt.Fprintf(w, "No kept release names these: %s, %s.\n", size.Plural(len(plan.Files), "file"), plan.Bytes)
	var numbers []string
	for _, n := range plan.Releases {
		numbers = append(numbers, strconv.Itoa(n))
	}
	if len(numbers) > 0 {
		fmt.Fprintf(w, "Without them these releases cannot be restored: %s.\n", strings.Join(numbers, ", "))
	}
	if len(plan.Links) > 0 {
		fmt.Fprintln(w, "A game build that opens one of these manifests would get no art. kiln pin keeps a release.")
	}
	for _, link := range plan.Links {
		fmt.Fprintf(w, "  %s\n", link)
	}
}
