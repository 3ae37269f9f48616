package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// targetFlags override the [target] table for one run.
type targetFlags struct {
	project.Target
	cmd *cobra.Command
}

func addTargetFlags(cmd *cobra.Command) *targetFlags {
	t := &targetFlags{cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&t.To, "to", "", "the `TARGET`: a name from the settings, a folder, or s3://BUCKET/PREFIX (default: [target])")
	flags.StringVar(&t.Endpoint, "endpoint", "", "the `URL` of an S3 service other than Amazon's")
	flags.StringVar(&t.Region, "region", "", "the bucket's `REGION`")
	return t
}

// withPublicURL adds the flags of a command that checks what players get.
func (t *targetFlags) withPublicURL() *targetFlags {
	t.cmd.Flags().StringVar(&t.PublicURL, "public-url", "", "the `URL` that players fetch the release from")
	t.cmd.Flags().StringVar(&t.GameOrigin, "game-origin", "", "the `SITE` that the game runs on, for the CORS check")
	return t
}

// on makes the command take an optional DIR, and run on that and its target.
func (t *targetFlags) on(run func(ctx context.Context, dir string, remote target.Remote) error) *cobra.Command {
	return onProject(t.cmd, func(ctx context.Context, dir string) error {
		remote, err := t.remote(dir)
		if err != nil {
			return err
		}
		return run(ctx, dir, remote)
	})
}

func (t *targetFlags) remote(dir string) (target.Remote, error) {
	if t.cmd.Flags().Changed("to") && strings.TrimSpace(t.To) == "" {
		return target.Remote{}, usagef("--to is empty")
	}
	return remoteOf(dir, t.Target)
}

// remoteOf returns the target that some flags pick, from the settings of the project in dir.
func remoteOf(dir string, typed project.Target) (target.Remote, error) {
	for flag, value := range map[string]string{"--public-url": typed.PublicURL, "--game-origin": typed.GameOrigin} {
		if value != "" && !project.IsWebAddress(value) {
			return target.Remote{}, usagef("%s takes an address that starts with https:// and holds no password", flag)
		}
	}
	p, err := project.Open(dir)
	if err != nil {
		return target.Remote{}, err
	}
	chosen, err := choose(p, typed)
	if err != nil {
		return target.Remote{}, usageError{err}
	}
	chosen.PublicURL = cmp.Or(typed.PublicURL, chosen.PublicURL)
	chosen.GameOrigin = cmp.Or(typed.GameOrigin, chosen.GameOrigin)
	return target.Remote{Target: &chosen, Keys: new(keys.Store).Keys}, nil
}

// choose lays the flags that say where a target is over a named one, or the default.
func choose(p *project.Project, typed project.Target) (project.Target, error) {
	set, named := p.Settings.TargetNamed(typed.To)
	if named {
		typed.To = ""
	} else {
		set, _ = p.Settings.TargetNamed("")
	}
	if typed.To+typed.Endpoint+typed.Region == "" {
		return set, nil
	}
	chosen := project.Target{
		To: cmp.Or(typed.To, set.To), Endpoint: cmp.Or(typed.Endpoint, set.Endpoint), Region: cmp.Or(typed.Region, set.Region),
		GameOrigin: set.GameOrigin,
	}
	// A folder on the command line is from the current one, and not from the project.
	here, err := os.Getwd()
	if err != nil {
		return chosen, err
	}
	address, err := target.AddressOf(here, chosen)
	switch {
	case err != nil:
		return chosen, err
	case address.IsFolder() && typed.Endpoint+typed.Region != "":
		return chosen, errors.New("--endpoint and --region need a target such as --to s3://BUCKET/PREFIX")
	case address.IsFolder():
		address.Folder = filepath.Clean(address.Folder)
		chosen.To = address.Folder
	}
	// A table's public URL and its single writer are true of its own address, and no other.
	for _, name := range append(p.Settings.TargetNames(), "") {
		known, _ := p.Settings.TargetNamed(name)
		if at, err := target.AddressOf(p.Dir, known); err == nil && at == address {
			chosen.PublicURL, chosen.SingleWriter = known.PublicURL, known.SingleWriter
		}
	}
	return chosen, nil
}

// splitProject reads "[DIR] NAME…". A folder of art is a name, so the first
// argument is DIR only if it is plainly a project, or outside this one.
func splitProject(args []string) (dir string, names []string) {
	if len(args) > 0 && (workspace.IsProject(args[0]) || !workspace.IsProject(".") || isOutside(args[0])) {
		return args[0], args[1:]
	}
	return ".", args
}

func isOutside(path string) bool {
	here, _ := os.Getwd() // If either fails the two do not match, and opening the project says why.
	there, _ := filepath.Abs(path)
	_, within := project.Within(project.Resolve(there), project.Resolve(here))
	return !within
}
