package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/project"
)

func (a *app) initCommand() *cobra.Command {
	var withSample bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Make a project's folders, settings and .gitignore",
		Long:  "Make a project's folders, its commented settings and a .gitignore. Whatever is\nthere already is kept.",
		Example: `  kiln init art
  kiln init demo --sample`,
	}
	cmd.Flags().BoolVar(&withSample, "sample", false, "fill it with a small game's art")
	return onProject(cmd, func(_ context.Context, dir string) error {
		create := project.Init
		next := "Put art in folders such as units/<faction>/, then run kiln publish."
		if withSample {
			create = workspace.AddSample
			next = "It has sample art. Run kiln publish on it."
		}
		dir, err := filepath.Abs(dir)
		if err == nil {
			err = create(dir)
		}
		if err != nil {
			return err
		}
		return a.report(map[string]string{"dir": dir}, nil, func(w io.Writer) {
			fmt.Fprintf(w, "The project is in %s. %s\n", dir, next)
		})
	})
}
