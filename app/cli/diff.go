package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview/changes"
)

// diffQuery is what the flags of kiln diff ask.
type diffQuery struct {
	target        *targetFlags
	budget        budgetQuery
	lock, page    string
	markdown, all bool
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [DIR]",
		Short: "Show what a publish would change, and what that costs",
		Long: `Compare the folder with a target, or with another lock: what is added, changed,
removed and renamed, and each match's download and memory before and after.

It encodes what has changed, and writes only the cache and the page that --html
names. Changes and a publish's questions do not fail it. With --lock it needs no
keys and no network, and a spritekiln.toml beside that lock is compared too.`,
		Example: `  kiln diff art
  kiln diff art --to production --html changes.html
  kiln diff art --match dwarves,elves --device "4 GB phone"
  git show main:art/spritekiln.lock | kiln diff art --lock - --markdown`,
	}
	q := diffQuery{target: addTargetFlags(cmd)}
	flags := cmd.Flags()
	flags.StringVar(&q.lock, "lock", "", "compare with the lock in `FILE`, or with - on standard input, and not with a target")
	flags.StringVar(&q.page, "html", "", "also write a page with the pictures side by side to `FILE`")
	flags.BoolVar(&q.markdown, "markdown", false, "print Markdown that fits a comment on a pull request")
	flags.BoolVar(&q.all, "all", false, "list every file and match in the text")
	readBudget := q.budget.addFlags(cmd)
	return onProject(cmd, func(ctx context.Context, dir string) error {
		switch {
		case q.markdown && a.json:
			return usagef("--markdown and --json cannot both be given")
		case flags.Changed("lock") && slices.ContainsFunc([]string{"to", "endpoint", "region"}, flags.Changed):
			return usagef("--lock takes the place of a target, so it cannot go with --to, --endpoint or --region")
		// An address is not repeated, since it may hold a password.
		case flags.Changed("lock") && (q.lock == "" || strings.Contains(q.lock, "://")):
			return usagef("--lock takes a file on this machine, or - for standard input")
		case flags.Changed("html") && (!project.IsPageName(q.page) || strings.Contains(q.page, "://")):
			return usagef("--html takes a file on this machine whose name ends in .html")
		}
		if err := readBudget(); err != nil {
			return err
		}
		return a.runDiff(ctx, dir, q)
	})
}

func (a *app) runDiff(ctx context.Context, dir string, q diffQuery) error {
	if err := checkPage(dir, q.page); err != nil {
		return err
	}
	d, lock, err := a.difference(ctx, dir, q)
	if err != nil {
		return err
	}
	report, err := changes.New(d, lock, func(library *budget.Library) (budget.Grid, error) {
		return q.budget.judge(library, advice.Devices(d.After.Settings))
	})
	if err == nil && q.page != "" {
		err = writePage(ctx, report, q.page)
	}
	if err != nil {
		return err
	}
	return a.report(report, d.Problems, func(w io.Writer) {
		if q.markdown {
			_, _ = io.WriteString(w, report.Markdown()) // It is a buffer.
		} else {
			report.WriteText(w, q.all)
		}
	})
}

// difference also returns what to call the other lock, if there is one.
func (a *app) difference(ctx context.Context, dir string, q diffQuery) (*pipeline.Difference, string, error) {
	if q.lock == "" {
		remote, err := q.target.remote(dir)
		if err != nil {
			return nil, "", err
		}
		d, err := pipeline.DiffTarget(ctx, dir, remote, a.meter.show)
		return d, "", err
	}
	other := pipeline.OtherLock{Name: "standard input", From: a.stdin}
	if q.lock != "-" {
		info, err := os.Stat(q.lock)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			return nil, "", problem.Refusal(q.lock, "There is no such lock to compare with.", "Give the path of a spritekiln.lock.")
		}
		file, err := os.Open(q.lock)
		if err != nil {
			return nil, "", err
		}
		defer file.Close()
		other = pipeline.OtherLock{Name: filepath.Base(q.lock), From: file, Dir: filepath.Dir(q.lock)}
	}
	d, err := pipeline.DiffLock(ctx, dir, other, a.meter.show)
	return d, other.Name, err
}

// checkPage refuses, before any work, a page that has no folder or would replace a file of the project.
func checkPage(dir, page string) error {
	if page == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(page)); err != nil {
		return problem.Refusal(page, "There is no folder for this page.", "Make the folder, or name another.")
	}
	root, _ := filepath.Abs(dir) // If either fails, so does opening the project.
	place, _ := filepath.Abs(page)
	_, inside := project.Within(project.Resolve(place), project.Resolve(root))
	if info, err := os.Stat(page); err == nil && info.Size() > 0 && inside && !project.IsDiffPage(page) {
		return problem.Refusal(page, "The page would replace a file of the project.", "Give it another name.")
	}
	return nil
}

func writePage(ctx context.Context, report *changes.Report, file string) error {
	page, err := report.Page(ctx)
	if err != nil {
		return err
	}
	return os.WriteFile(file, page, 0o666)
}
