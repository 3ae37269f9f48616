package cli

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/keys"
	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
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
	flags.StringVar(&t.To, "to", "", "the `TARGET`: a folder, or s3://BUCKET/PREFIX (default: the one in the settings)")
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
func (t *targetFlags) on(run func(ctx context.Context, dir string, remote pipeline.Remote) error) *cobra.Command {
	return onProject(t.cmd, func(ctx context.Context, dir string) error {
		remote, err := t.remote(dir)
		if err != nil {
			return err
		}
		return run(ctx, dir, remote)
	})
}

func (t *targetFlags) remote(dir string) (pipeline.Remote, error) {
	p, err := project.Open(dir)
	if err != nil {
		return pipeline.Remote{}, err
	}
	chosen, err := t.over(p)
	return pipeline.Remote{Target: &chosen, Keys: new(keys.Store).Keys}, err
}

func (t *targetFlags) over(p *project.Project) (project.Target, error) {
	if t.cmd.Flags().Changed("to") && strings.TrimSpace(t.To) == "" {
		return t.Target, usagef("--to is empty")
	}
	for flag, value := range map[string]string{"--public-url": t.PublicURL, "--game-origin": t.GameOrigin} {
		if u, err := url.Parse(value); value != "" && (err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http") {
			return t.Target, usagef("%s takes an address that starts with https:// and holds no password", flag)
		}
	}
	set := p.Settings.Target
	chosen := project.Target{
		To: cmp.Or(t.To, set.To), Endpoint: cmp.Or(t.Endpoint, set.Endpoint), Region: cmp.Or(t.Region, set.Region),
		PublicURL: t.PublicURL, GameOrigin: cmp.Or(t.GameOrigin, set.GameOrigin),
	}
	if t.To+t.Endpoint+t.Region == "" {
		chosen.PublicURL = cmp.Or(t.PublicURL, set.PublicURL)
		return chosen, nil
	}
	address, err := target.ParseAddress(chosen.To, chosen.Endpoint, chosen.Region)
	switch {
	case err != nil:
		return chosen, usageError{err}
	case address.IsFolder() && t.Endpoint+t.Region != "":
		return chosen, usagef("--endpoint and --region need a target such as --to s3://BUCKET/PREFIX")
	case address.IsFolder():
		address.Folder, err = filepath.Abs(address.Folder)
		chosen.To = address.Folder
	}
	// The settings' public URL shows the settings' target, and no other.
	if usual, err := pipeline.AddressOf(p); err == nil && usual == address {
		chosen.PublicURL = cmp.Or(t.PublicURL, set.PublicURL)
	}
	return chosen, err
}

// splitProject reads "[DIR] NAME…". A folder of art is a name, so the first
// argument is DIR only if it is plainly a project.
func splitProject(args []string) (dir string, names []string) {
	if len(args) > 0 && (isProject(args[0]) || !isProject(".")) {
		return args[0], args[1:]
	}
	return ".", args
}

func isProject(dir string) bool {
	return slices.ContainsFunc([]string{lock.File, project.SettingsFile, project.CacheDir}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
