package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// promoteResult is the JSON of kiln promote.
type promoteResult struct {
	From          string         `json:"from"`
	FromRelease   int            `json:"fromRelease"`
	Target        string         `json:"target"`
	Release       int            `json:"release"`
	DryRun        bool           `json:"dryRun"`
	Uploaded      int            `json:"uploaded"`
	UploadedBytes size.FileBytes `json:"uploadedBytes"`
	Unchanged     int            `json:"unchanged"`
	Checked       int            `json:"checked"`
	Changes       merge.Changes  `json:"changes"`
	target.Link
}

func (a *app) promoteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "promote [DIR] [RELEASE] --from A --to B",
		Short: "Make one target's release live on another",
		Long: `Make the release that is live on A, or its numbered RELEASE, live on B in place of
whatever is there. It copies the files that B lacks, and needs no art.`,
		Example: `  kiln promote art --from staging --to production
  kiln promote art 41 --from staging --to production --dry-run`,
		Args: cobra.MaximumNArgs(2),
	}
	o := history.PromoteOptions{Progress: a.meter.show}
	var from string
	flags := addTargetFlags(cmd).withPublicURL()
	cmd.Flags().StringVar(&from, "from", "", "the `TARGET` that has the release")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().StringVarP(&o.Message, "message", "m", "", "one line of `TEXT` for the history (default: the release's own)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if from == "" || flags.To == "" {
			return usagef("promote needs both --from and --to")
		}
		dir, number, err := projectAndRelease(args)
		if err != nil {
			return err
		}
		o.Number = number
		o.From, err = remoteOf(dir, placeOf(from, flags.Target))
		if err != nil {
			return err
		}
		to := placeOf(flags.To, flags.Target)
		to.PublicURL, to.GameOrigin = flags.PublicURL, flags.GameOrigin
		o.To, err = remoteOf(dir, to)
		if err != nil {
			return err
		}
		p, err := history.Promote(cmd.Context(), dir, o)
		if err != nil {
			return err
		}
		a.live = !o.DryRun
		return a.report(promoteResult{
			From: p.From.String(), FromRelease: p.Source, Target: p.To.String(), Release: p.Number, DryRun: o.DryRun,
			Uploaded: len(p.Uploaded), UploadedBytes: p.Bytes, Unchanged: p.Unchanged, Checked: p.Checked, Changes: p.Changes, Link: p.Link,
		}, p.Problems, func(w io.Writer) { writePromoted(w, p, o.DryRun) })
	}
	return cmd
}

// placeOf gives --endpoint and --region only to a side that is written as a bucket.
func placeOf(to string, flags project.Target) project.Target {
	if address, _ := target.ParseAddress(to, "", ""); address.IsFolder() {
		return project.Target{To: to}
	}
	return project.Target{To: to, Endpoint: flags.Endpoint, Region: flags.Region}
}

func writePromoted(w io.Writer, p *history.Promoted, dryRun bool) {
	fmt.Fprintf(w, "From\trelease %d at %s\n", p.Source, p.From)
	writeChanges(w, p.Changes, dryRun)
	writeReceipt(w, p.Receipt, p.Checked, dryRun)
	if dryRun {
		fmt.Fprintf(w, "Target\t%s is as it was, because this is a dry run\n", p.To)
	} else {
		fmt.Fprintf(w, "Live\trelease %d at %s\n", p.Number, p.To)
		writeLink(w, p.Link, p.Number)
	}
}
