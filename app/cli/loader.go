package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"spritekiln/assets/loader"
)

func (a *app) loaderCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "loader OUT",
		Short: "Write the browser loader into a game",
		Long: `Write the browser loader into the folder OUT: ` + loader.Entry + `, its adapters
for PixiJS and Phaser, their type declarations, and a folder of the modules that
they import. They need no build step. Run it again to update them; other files
in OUT are left alone.`,
		Example:           "  kiln loader game/src/vendor",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			if filepath.Base(dir) == loader.Entry {
				dir = filepath.Dir(dir)
			} else if ext := filepath.Ext(dir); ext == ".js" || ext == ".mjs" {
				return usagef("OUT is the folder to put %s in, such as %s", loader.Entry, filepath.Dir(dir))
			}
			files, err := loader.Write(dir)
			if err != nil {
				return err
			}
			entry := filepath.Join(dir, loader.Entry)
			return a.report(map[string]any{"entry": entry, "files": files}, nil, func(w io.Writer) {
				fmt.Fprintf(w, "The loader is %s. In a module beside it:\n\n", entry)
				fmt.Fprintf(w, "  import { open } from \"./%s\";\n", loader.Entry)
				fmt.Fprintln(w, `  const art = await open("https://cdn.example.com/game/");`)
			})
		},
	}
}
