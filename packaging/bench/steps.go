//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A result is one run of kiln: what it cost, and what it said with --json.
type result struct {
	Step        string  `json:"step"`
	WallSeconds float64 `json:"wallSeconds"`
	CPUSeconds  float64 `json:"cpuSeconds"`
	PeakBytes   int64   `json:"peakBytes"`

	Sprites           int     `json:"sprites"`
	Sheets            int     `json:"sheets"`
	SheetDecodedBytes int64   `json:"sheetDecodedBytes"`
	Encoded           int     `json:"encoded"`
	Encoder           string  `json:"encoder"`
	OriginalBytes     int64   `json:"originalBytes"`
	WinnerBytes       int64   `json:"winnerBytes"`
	MeanPSNR          float64 `json:"meanPsnr"`
	MaxAlphaError     float64 `json:"maxAlphaError"`
}

// shortRuns is the least number of runs of a step that is not cold. Those are
// short enough for chance to sway one.
const shortRuns = 5

func nothing() error { return nil }

type bench struct {
	kiln, dir string
	runs      int
	sprite    *sprite // Nil when there is none to change.
	results   []result
}

// steps measures one command of kiln, and leaves the art as it found it.
func (b *bench) steps(ctx context.Context, command string) error {
	if err := b.step(ctx, "cold "+command, command, b.runs, func() error { return removeOutput(b.dir) }); err != nil {
		return err
	}
	if err := b.step(ctx, "unchanged "+command, command, max(b.runs, shortRuns), nothing); err != nil {
		return err
	}
	if command == "build" {
		// Only a build writes the lock, which every later pack has to read.
		if err := b.step(ctx, "unchanged pack, with the lock", "pack", max(b.runs, shortRuns), nothing); err != nil {
			return err
		}
	}
	if b.sprite == nil {
		fmt.Fprintln(os.Stderr, "The project has no PNG sprite to change.")
		return nil
	}
	if err := b.step(ctx, "one sprite changed, "+command, command, max(b.runs, shortRuns), b.sprite.change); err != nil {
		return err
	}
	return b.sprite.restore()
}

func (b *bench) step(ctx context.Context, name, command string, count int, prepare func() error) error {
	fmt.Fprintln(os.Stderr, "Measuring:", name)
	runs := make([]result, count)
	for i := range runs {
		err := prepare()
		if err == nil {
			runs[i], err = b.run(ctx, command)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	slices.SortFunc(runs, func(a, b result) int { return cmp.Compare(a.WallSeconds, b.WallSeconds) })
	median := runs[len(runs)/2]
	median.Step = name
	b.results = append(b.results, median)
	return nil
}

func (b *bench) run(ctx context.Context, command string) (result, error) {
	var stdout, stderr bytes.Buffer
	kiln := exec.CommandContext(ctx, b.kiln, command, b.dir, "--json")
	kiln.Stdout, kiln.Stderr = &stdout, &stderr
	// What the last step wrote must not be flushed at this one's expense.
	syscall.Sync()
	start := time.Now()
	if err := kiln.Run(); err != nil {
		return result{}, fmt.Errorf("%w\n%.2000s%.2000s", err, &stderr, &stdout)
	}
	r := result{WallSeconds: time.Since(start).Seconds(), CPUSeconds: (kiln.ProcessState.UserTime() + kiln.ProcessState.SystemTime()).Seconds()}
	r.PeakBytes = kiln.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		r.PeakBytes *= 1024
	}
	err := json.Unmarshal(stdout.Bytes(), &r)
	return r, err
}
