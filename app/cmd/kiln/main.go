// Kiln packs, compresses, fingerprints and uploads game art from a terminal.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"spritekiln/app/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second interrupt ends the program at once.
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
