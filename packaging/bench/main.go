//go:build unix

// Bench measures kiln on a temporary copy of a project: cold, with nothing
// changed, and with one sprite changed. The project itself is only read.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"text/tabwriter"

	"spritekiln/budget/size"
)

func main() {
	kiln := flag.String("kiln", "bin/kiln", "the `program` to measure")
	packOnly := flag.Bool("pack-only", false, "leave out the builds, which encode every image")
	runs := flag.Int("runs", 1, "run each step at least `n` times and report the run with the median time")
	asJSON := flag.Bool("json", false, "print JSON in place of a table")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] DIR")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 || *runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	commands := []string{"pack", "build"}
	if *packOnly {
		commands = commands[:1]
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	results, err := benchmark(ctx, *kiln, flag.Arg(0), commands, *runs)
	stop()
	if len(results) > 0 && *asJSON {
		err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(results))
	} else if len(results) > 0 {
		err = errors.Join(err, printTable(results))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// benchmark returns what it has measured even when a later step fails.
func benchmark(ctx context.Context, kiln, project string, commands []string, runs int) ([]result, error) {
	scratch, err := os.MkdirTemp("", "spritekiln-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	b := bench{kiln: kiln, dir: filepath.Join(scratch, "project"), runs: runs}
	if b.sprite, err = copyArt(ctx, project, b.dir); err != nil {
		return nil, err
	}
	for _, command := range commands {
		if err := b.steps(ctx, command); err != nil {
			return b.results, err
		}
	}
	return b.results, nil
}

func printTable(results []result) error {
	last := results[len(results)-1]
	fmt.Printf("%d sprites; %d cores, %s/%s; AVIF encoder: %s\n\n", last.Sprites, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, last.Encoder)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "step\twall\tCPU\tpeak memory\tsheets\tdecoded\tencoded\toriginals\twinners\tmean PSNR\tmax alpha error")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%.2f s\t%.2f s\t%.0f MB\t%d\t%s\t", r.Step, r.WallSeconds, r.CPUSeconds, float64(r.PeakBytes)/1e6, r.Sheets, size.DecodedBytes(r.SheetDecodedBytes))
		if strings.HasSuffix(r.Step, "build") {
			fmt.Fprintf(table, "%d\t%d B\t%d B\t%.2f dB\t%g", r.Encoded, r.OriginalBytes, r.WinnerBytes, r.MeanPSNR, r.MaxAlphaError)
		} else {
			fmt.Fprint(table, "-\t-\t-\t-\t-")
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}
