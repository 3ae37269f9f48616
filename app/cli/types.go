package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/typings"
)

// typesResult is the JSON of kiln types.
type typesResult struct {
	Names   int  `json:"names"`
	Changed bool `json:"changed"`
	// Release is set when the names are a target's.
	Release int `json:"release,omitempty"`
	// It has either File or TypeScript.
	File       string `json:"file,omitempty"`
	TypeScript string `json:"typescript,omitempty"`
}

func (a *app) typesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "types [DIR]",
		Short: "Write TypeScript for the release's names",
		Long: `Write TypeScript for the names of the sprites, images, sequences, media, units,
factions and groups. With that file among a game's sources, a name that the
release lacks fails to compile.

The names are those of the art in DIR, which is packed but not encoded. With
--live, --release or --to they are those of a published release, and no art is
needed. A file that this command did not write is never replaced.`,
		Example: `  kiln types art --out game/src/art.d.ts
  kiln types art --to production --release 41 --out game/src/art.d.ts`,
	}
	flags := cmd.Flags()
	out := flags.StringP("out", "o", "", "the `FILE` to write, such as src/art.d.ts (default: standard output)")
	live := flags.Bool("live", false, "take the names from the target's live release")
	number := flags.Int("release", 0, "take the names from the target's release `N`")
	cmd.MarkFlagsMutuallyExclusive("live", "release")
	return addTargetFlags(cmd).on(func(ctx context.Context, dir string, remote target.Remote) (err error) {
		if flags.Changed("release") && *number < 1 {
			return usagef("--release is %d, and must be a number from kiln history", *number)
		}
		if flags.Changed("out") {
			err = checkTypesFile("--out", *out)
		}
		if err != nil {
			return err
		}
		var names typings.Names
		var result typesResult
		var problems problem.List
		if *live || slices.ContainsFunc([]string{"release", "to", "endpoint", "region"}, flags.Changed) {
			names, result.Release, err = publishedNames(ctx, dir, remote, *number)
		} else {
			names, problems, err = a.localNames(ctx, dir)
		}
		if err != nil {
			return err
		}
		if problems.Failed() || a.strict && problems.Count(problem.Warning) > 0 {
			return a.report(nil, problems, nil)
		}
		return a.writeTypes(names, *out, result, problems)
	})
}

// checkTypesFile finds out before a long build that its outcome could not be written.
func checkTypesFile(flag, path string) error {
	if !slices.Contains([]string{".ts", ".mts", ".cts"}, filepath.Ext(path)) {
		return usagef("%s is %q, and must be a TypeScript file such as src/art.d.ts", flag, path)
	}
	return typings.CheckFile(path)
}

func (a *app) localNames(ctx context.Context, dir string) (typings.Names, problem.List, error) {
	r, err := pipeline.Build(ctx, dir, pipeline.Options{Through: progress.Pack, Preview: true, Progress: a.meter.show})
	if err != nil {
		return typings.Names{}, nil, err
	}
	return typings.Of(r.Catalog, r.Project.Settings), r.Problems, nil
}

// publishedNames returns those of a numbered release, or for 0 of the live one, and its number.
func publishedNames(ctx context.Context, dir string, remote target.Remote, number int) (typings.Names, int, error) {
	t, release, err := history.Open(ctx, dir, remote, number)
	settings := project.Defaults()
	// A release of version 1 has no record of its settings.
	if err == nil && release.Record.Settings != "" {
		settings, err = t.ReadSettings(ctx, release.Record)
	}
	return typings.Of(release.Catalog, settings), release.Record.Number, err
}

func (a *app) writeTypes(names typings.Names, file string, result typesResult, problems problem.List) (err error) {
	result.Names = names.Count()
	if file == "" {
		result.TypeScript = string(names.TypeScript())
		return a.report(result, problems, func(w io.Writer) { fmt.Fprint(w, result.TypeScript) })
	}
	result.File = file
	result.Changed, err = names.Write(file)
	if err != nil {
		return err
	}
	return a.report(result, problems, func(w io.Writer) {
		verb := "already has"
		if result.Changed {
			verb = "now has"
		}
		fmt.Fprintf(w, "%s %s %s.\n", file, verb, size.Plural(result.Names, "name"))
	})
}
