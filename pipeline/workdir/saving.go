package workdir

import (
	"context"
	"os"
	"time"

	"spritekiln/pipeline/problem"
)

// quiet is how long a file must go unwritten to count as saved.
const quiet = time.Second

// AwaitSaves gives the files that could not be read time to finish saving. It
// reports whether any has been written since began, and so is worth another try.
func (f *Folder) AwaitSaves(ctx context.Context, began time.Time, problems problem.List) bool {
	newest := func() (written time.Time) {
		for _, p := range problems {
			if file, ok := f.Sources.Find(p.Path); ok && p.Severity == problem.Error {
				if info, err := os.Stat(file.Disk); err == nil && info.ModTime().After(written) {
					written = info.ModTime()
				}
			}
		}
		return written
	}
	before := newest()
	if time.Since(before).Abs() < quiet {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(quiet - max(time.Since(before), 0)):
		}
	}
	// A file's time runs a little behind the clock.
	after := newest()
	return !after.Equal(before) || after.After(began.Add(-quiet/10)) && after.Before(time.Now())
}
