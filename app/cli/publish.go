package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/progress"
)

// publishResult is the JSON of kiln publish.
type publishResult struct {
	pipeline.Summary
	Target        string          `json:"target"`
	Release       int             `json:"release"`
	DryRun        bool            `json:"dryRun"`
	Uploaded      int             `json:"uploaded"`
	UploadedBytes size.FileBytes  `json:"uploadedBytes"`
	Unchanged     int             `json:"unchanged"`
	Checked       int             `json:"checked"`
	Changes       lock.Changes    `json:"changes"`
	Conflicts     []lock.Conflict `json:"conflicts"`
	Removals      []string        `json:"removals"`
}

func (a *app) publishCommand() *cobra.Command {
	return a.publishing(&cobra.Command{
		Use:   "publish [DIR]",
		Short: "Do all four stages, and make the release live",
		Long: `Pack, compress, fingerprint and upload. The result is merged with what is live,
so nobody's work is dropped or put back, and manifest.json is written last. If
anything fails, players keep the release that they had.

A bucket's keys come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or from
kiln keys set.`,
		Example: `  kiln publish art
  kiln publish art --to s3://my-game/art --endpoint https://ACCOUNT.r2.cloudflarestorage.com
  kiln publish art --dry-run
  kiln publish art --shard 2/8`,
	})
}

func (a *app) uploadCommand() *cobra.Command {
	return a.publishing(&cobra.Command{
		Use:     "upload [DIR]",
		Short:   "Build, then upload what the target lacks",
		Long:    "Run the stages up to uploading. This is the same as kiln publish.",
		Example: "  kiln upload art --to /srv/www/art",
	})
}

func (a *app) publishing(cmd *cobra.Command) *cobra.Command {
	o := pipeline.PublishOptions{Progress: a.meter.show}
	var keep, shard string
	sides := []string{string(lock.Mine), string(lock.Theirs), string(lock.Both), "both,mine", "both,theirs"}
	flags := cmd.Flags()
	flags.BoolVar(&o.DryRun, "dry-run", false, "say what would change, and write only the cache")
	flags.BoolVar(&o.Repack, "repack", false, "lay every atlas out afresh")
	flags.BoolVar(&o.Reencode, "reencode", false, "encode even what is cached or published")
	flags.BoolVar(&o.AllowRemovals, "allow-removals", false, "let published sprites that cannot be packed here go")
	flags.BoolVar(&o.Overwrite, "overwrite", false, "publish the files that are here even over newer ones")
	flags.StringVar(&keep, "keep", "", "`WHOSE` change settles a conflict: mine, theirs, both for a sheet, or both,mine and both,theirs to settle the rest too")
	flags.StringVar(&shard, "shard", "", "encode and upload only share `I/N`; a plain publish then joins them")
	_ = cmd.RegisterFlagCompletionFunc("keep", cobra.FixedCompletions(sides, cobra.ShellCompDirectiveNoFileComp))
	return addTargetFlags(cmd).withPublicURL().on(func(ctx context.Context, dir string, remote pipeline.Remote) (err error) {
		if flags.Changed("keep") && !slices.Contains(sides, keep) {
			return usagef("--keep is %q, and must be one of %q", keep, sides)
		}
		first, rest, _ := strings.Cut(keep, ",")
		o.Remote, o.Keep, o.Rest = remote, lock.Side(first), lock.Side(rest)
		if flags.Changed("shard") {
			if o.Shard, err = parseShard(shard); err != nil {
				return err
			}
		}
		p, err := pipeline.Publish(ctx, dir, o)
		if err != nil {
			return err
		}
		return a.report(publishResult{
			Summary: p.Summary, Target: p.Target, Release: p.Number, DryRun: o.DryRun,
			Uploaded: len(p.Uploaded), UploadedBytes: p.UploadedBytes, Unchanged: p.Unchanged, Checked: p.Checked,
			Changes: p.Changes, Conflicts: append([]lock.Conflict{}, p.Conflicts...), Removals: append([]string{}, p.Removals...),
		}, p.Problems, func(w io.Writer) { writePublished(w, p, o) })
	})
}

func parseShard(text string) (compress.Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(first))
	count, err := strconv.Atoi(strings.TrimSpace(second))
	if err != nil || index < 1 || index > count {
		return compress.Shard{}, usagef("--shard is %q, and must be like 2/8, counting from 1", text)
	}
	return compress.Shard{Index: index, Count: count}, nil
}

func writePublished(w io.Writer, p *pipeline.Published, o pipeline.PublishOptions) {
	writeSummary(w, p.Summary, progress.Upload)
	if p.Problems.Failed() {
		fmt.Fprintf(w, "Target\t%s is as it was, because of the errors\n", p.Target)
		return
	}
	const most = 10
	for _, list := range []struct {
		label string
		paths []string
	}{{"Added", p.Changes.Added}, {"Changed", p.Changes.Changed}, {"Removed", p.Changes.Removed}} {
		if len(list.paths) > most && !o.DryRun {
			fmt.Fprintf(w, "%s\t%s\n", list.label, size.Plural(len(list.paths), "file"))
		} else if len(list.paths) > 0 {
			fmt.Fprintf(w, "%s\t%s\n", list.label, strings.Join(list.paths, "\n\t"))
		}
	}
	verb := "Uploaded"
	if o.DryRun {
		verb = "Would upload"
	}
	fmt.Fprintf(w, "%s\t%s, %s; %s there already\n", verb, size.Plural(len(p.Uploaded), "file"), p.UploadedBytes, size.Count(p.Unchanged))
	if p.Checked > 0 {
		fmt.Fprintf(w, "Checked\t%s at %s\n", size.Plural(p.Checked, "file"), p.Project.Settings.Target.PublicURL)
	}
	switch {
	case o.DryRun:
		fmt.Fprintf(w, "Target\t%s is as it was, because this is a dry run\n", p.Target)
	case o.Shard.Count > 0:
		fmt.Fprintf(w, "Target\t%s has share %d of %d; a plain publish makes the release\n", p.Target, o.Shard.Index, o.Shard.Count)
	default:
		fmt.Fprintf(w, "Live\trelease %d at %s\n", p.Number, p.Target)
	}
}
