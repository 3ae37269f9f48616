// Package cli is the kiln command: its flags, its text and JSON output, and its
// exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"spritekiln/assets"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
)

const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	// exitLive is for a strict run whose warning came only once its release was live.
	exitLive = 3
)

// app is one run of kiln.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	json, strict   bool
	meter          *meter
	// understood is set once the arguments have been accepted.
	understood bool
	// live is set once this run has made a release live.
	live bool
}

// usageError is a mistake in the arguments that a command finds for itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs kiln with the arguments that follow its name, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, meter: newMeter(stderr)}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra reads os.Args.
	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case misused || !a.understood:
		fmt.Fprintf(stderr, "kiln: %s\nRun '%s --help' to see how it is used.\n", printable(err.Error()), cmd.CommandPath())
		return exitUsage
	case errors.Is(err, errReported) && a.live:
		return exitLive
	case errors.Is(err, errReported):
	case ctx.Err() != nil:
		_ = a.report(nil, problem.List{{
			Severity: problem.Error, Text: "Interrupted.", Fix: "Finished work is kept. Run it again to carry on.",
		}}, nil)
	default:
		_ = a.report(nil, problem.From(err), nil)
	}
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kiln",
		Short: "Pack, compress, fingerprint and upload game art",
		Long: `Kiln packs a folder of game art into atlases, encodes each image four ways and
keeps the smallest, puts a hash in every name, and uploads the result.

DIR is the project folder, by default the current one. The exit code is 0 when
done, 1 when something failed, and 2 for wrong usage.`,
		Example: `  kiln init art --sample
  kiln publish art
  kiln budget art --match dwarves,elves --device-gb 3`,
		Version:       fmt.Sprintf("%s, AVIF encoder: %s", assets.Version, contest.CurrentEncoder()),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	root.PersistentFlags().BoolVar(&a.strict, "strict", false, "fail on warnings too")
	a.addGroup(root, "Make a release:",
		a.initCommand(),
		a.importCommand(),
		a.packCommand(),
		a.compressCommand(),
		a.fingerprintCommand(),
		a.buildCommand(),
		a.uploadCommand(),
		a.publishCommand(),
	)
	a.addGroup(root, "Check it:",
		a.checkCommand(),
		a.diffCommand(),
		a.compareCommand(),
		a.budgetCommand(),
	)
	a.addGroup(root, "Look after what is published:",
		a.verifyCommand(),
		a.moveCommand(),
		a.removeCommand(),
		a.historyCommand(),
		a.rollbackCommand(),
		a.promoteCommand(),
		a.pinCommand(),
		a.unpinCommand(),
		a.fetchCommand(),
		a.pruneCommand(),
		a.keysCommand(),
	)
	a.addGroup(root, "Use it in a game:",
		a.exportCommand(),
		a.serveCommand(),
		a.loaderCommand(),
		a.typesCommand(),
	)
	return root
}

func (a *app) addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		run := cmd.RunE
		cmd.GroupID = title
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			a.understood = true
			return run(cmd, args)
		}
		root.AddCommand(cmd)
	}
}

// onProject makes cmd take an optional DIR, and run on that.
func onProject(cmd *cobra.Command, run func(ctx context.Context, dir string) error) *cobra.Command {
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return run(cmd.Context(), append(args, ".")[0])
	}
	return cmd
}
