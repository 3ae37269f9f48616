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
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/upload"
)

// publishResult is the JSON of kiln publish.
type publishResult struct {
	compress.Summary
	Target        string           `json:"target"`
	Release       int              `json:"release"`
	DryRun        bool             `json:"dryRun"`
	Uploaded      int              `json:"uploaded"`
	UploadedBytes size.FileBytes   `json:"uploadedBytes"`
	Unchanged     int              `json:"unchanged"`
	Checked       int              `json:"checked"`
	Changes       merge.Changes    `json:"changes"`
	Behind        []string         `json:"behind"`
	Conflicts     []merge.Question `json:"conflicts"`
	Removals      []string         `json:"removals"`
	target.Link
}

func (a *app) publishCommand() *cobra.Command {
	return a.publishing(&cobra.Command{
		Use:   "publish [DIR]",
		Short: "Do all four stages, and make the release live",
		Long: `Pack, compress, fingerprint and upload. The result is merged with what is live,
so nobody's work is dropped or put back, and manifest.json is written last. If
anything fails, players keep the release that they had.

Where it cannot tell whose version of a file is meant, it stops and names the
file. --keep answers, and --only says for which files.

A bucket's keys come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, from kiln
keys set, or from an AWS profile.`,
		Example: `  kiln publish art
  kiln publish art --to s3://my-game/art --endpoint https://ACCOUNT.r2.cloudflarestorage.com
  kiln publish art --to staging -m "New elf archers"
  kiln publish art --keep mine --only units/elves/archer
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

// keepChoices holds what --keep takes. Different files are always merged, so "both"
// adds nothing to a side.
var keepChoices = map[string]merge.Side{
	"mine": merge.Mine, "theirs": merge.Theirs, "both": "", "both,mine": merge.Mine, "both,theirs": merge.Theirs,
}

func (a *app) publishing(cmd *cobra.Command) *cobra.Command {
	var o pipeline.PublishOptions
	var keep, shard string
	o.Progress = a.meter.show
	flags := cmd.Flags()
	flags.BoolVar(&o.Preview, "dry-run", false, "say what would change, and write only the cache")
	flags.BoolVar(&o.Repack, "repack", false, "lay every atlas out afresh")
	flags.BoolVar(&o.Reencode, "reencode", false, "encode even what is cached or published")
	flags.BoolVar(&o.Policy.AllowRemovals, "allow-removals", false, "let live art go that cannot be packed here, or whose name is taken")
	flags.BoolVar(&o.Policy.Overwrite, "overwrite", false, "publish the files that are here even over newer ones")
	flags.StringVar(&keep, "keep", "both", "`WHOSE` version settles a conflict: mine or theirs; both merges different files and asks about the rest")
	flags.StringArrayVar(&o.Only, "only", nil, "limit --keep, --overwrite and --allow-removals to the art of this `NAME`; may be repeated")
	flags.StringVarP(&o.Message, "message", "m", "", "one line of `TEXT` for the history")
	flags.StringVar(&shard, "shard", "", "encode and upload only share `I/N`; a plain publish then joins them")
	_ = cmd.RegisterFlagCompletionFunc("keep", cobra.FixedCompletions([]string{"mine", "theirs", "both"}, cobra.ShellCompDirectiveNoFileComp))
	return addTargetFlags(cmd).withPublicURL().on(func(ctx context.Context, dir string, remote target.Remote) (err error) {
		side, known := keepChoices[keep]
		if !known {
			return usagef("--keep is %q, and must be mine, theirs or both", keep)
		}
		if len(o.Only) > 0 && side == "" && !o.Policy.Overwrite && !o.Policy.AllowRemovals {
			return usagef("--only limits --keep, --overwrite or --allow-removals, and none of them is given")
		}
		if flags.Changed("shard") {
			o.Shard, err = parseShard(shard)
		}
		if err != nil {
			return err
		}
		o.Remote = remote
		o.Policy.Keep = side
		o.Strict = a.strict
		p, err := pipeline.Publish(ctx, dir, o)
		if err != nil {
			return err
		}
		a.live = p.Live
		return a.report(resultOf(p, o.Preview), p.Problems, func(w io.Writer) { writePublished(w, p, o) })
	})
}

func resultOf(p *pipeline.Published, dryRun bool) publishResult {
	r := publishResult{
		Summary: p.Summary, Target: p.Was.Target.Address.String(), Release: p.Receipt.Number, DryRun: dryRun,
		Uploaded: len(p.Receipt.Uploaded), UploadedBytes: p.Receipt.Bytes, Unchanged: p.Receipt.Unchanged, Checked: p.Checked,
		Changes: p.Changes, Behind: append([]string{}, p.Plan.Behind...),
		Conflicts: append([]merge.Question{}, p.Plan.Questions...), Removals: []string{}, Link: p.Receipt.Link,
	}
	for _, loss := range p.Removals {
		r.Removals = append(r.Removals, loss.Path)
	}
	return r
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
	address := p.Was.Target.Address
	warned := o.Strict && p.Problems.Count(problem.Warning) > 0
	if !p.Live && (p.Problems.Failed() || warned) {
		fmt.Fprintf(w, "Target\t%s is as it was, because of the errors\n", address)
		return
	}
	writeSummary(w, p.Summary, progress.Upload)
	writeChanges(w, p.Changes, o.Preview)
	writeReceipt(w, p.Receipt, p.Checked, o.Preview)
	switch {
	case o.Preview:
		fmt.Fprintf(w, "Target\t%s is as it was, because this is a dry run\n", address)
	case o.Shard.Count > 0:
		fmt.Fprintf(w, "Target\t%s has share %d of %d; a plain publish makes the release\n", address, o.Shard.Index, o.Shard.Count)
	default:
		fmt.Fprintf(w, "Live\trelease %d at %s\n", p.Receipt.Number, address)
		writeLink(w, p.Receipt.Link, p.Receipt.Number)
	}
}

// writeChanges counts a long list, unless all of it is wanted.
func writeChanges(w io.Writer, c merge.Changes, all bool) {
	const most = 10
	c = c.Apart()
	renamed := renameLines(c.Moved)
	if len(renamed) > most && !all {
		renamed = []string{size.Plural(len(c.Renamed), "file")}
	}
	changed := slices.Clone(c.Changed)
	for i, path := range changed {
		if c.OnlySettings(path) {
			changed[i] += " (settings only)"
		}
	}
	for _, list := range []struct {
		label string
		lines []string
	}{{"Added", c.Added}, {"Changed", changed}, {"Removed", c.Removed}, {"Renamed", renamed}} {
		if len(list.lines) > most && !all {
			fmt.Fprintf(w, "%s\t%s\n", list.label, size.Plural(len(list.lines), "file"))
		} else if len(list.lines) > 0 {
			fmt.Fprintf(w, "%s\t%s\n", list.label, strings.Join(list.lines, "\n\t"))
		}
	}
	if len(renamed) > 0 {
		fmt.Fprintf(w, "\t%s\n", merge.NewNames)
	}
}

func writeReceipt(w io.Writer, r upload.Receipt, checked int, dryRun bool) {
	verb := "Uploaded"
	if dryRun {
		verb = "Would upload"
	}
	fmt.Fprintf(w, "%s\t%s, %s; %s there already\n", verb, size.Plural(len(r.Uploaded), "file"), r.Bytes, size.Count(r.Unchanged))
	if checked > 0 {
		fmt.Fprintf(w, "Checked\t%s at the public URL\n", size.Plural(checked, "file"))
	}
}
