// Spritekiln is the window: drop art on a zone, and press Publish.
package main

import (
	"fmt"
	"os"
	"strings"

	"spritekiln/assets"
	"spritekiln/ui"
	"spritekiln/ui/picker"
)

const usage = `usage: spritekiln [DIR]

Opens the window on the project in DIR, or on the last one. kiln is the command line.`

func main() {
	args := os.Args[1:]
	switch asked, err := picker.Answer(args); {
	case asked:
		exitOn(err)
	case len(args) == 0:
		exitOn(ui.Run(""))
	case args[0] == "--version":
		fmt.Println("spritekiln", assets.Version)
	case args[0] == "--help" || args[0] == "-h":
		fmt.Println(usage)
	case len(args) > 1 || strings.HasPrefix(args[0], "-"):
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	default:
		exitOn(ui.Run(args[0]))
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "spritekiln:", err)
		os.Exit(1)
	}
}
