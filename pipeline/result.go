package pipeline

import (
	"context"
	"io/fs"

	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Result is what a build made. It does not change, and may be used from many
// goroutines.
type Result struct {
	Project *project.Project
	Sources project.Sources
	// Locked is the lock as it was, and Entries has this build laid over it.
	// A picture that is still to be encoded has only its original.
	Locked, Entries lock.Entries
	// Problems is sorted, worst first.
	Problems problem.List
	// Held lists published files that this build would have dropped or put
	// back to an earlier version. It left out the local files that would have
	// done so; AllowRemovals lets them in.
	Held    []string
	Summary Summary
	// Release is nil unless the fingerprint stage ran, with no error before it.
	Release *fingerprint.Release

	// lockFile is the lock as it was found, or nil.
	lockFile fs.FileInfo
	store    *cache.Store
	sheets   *pack.Sheets
	winners  *compress.Winners
}

// Comparison is all four encodes of one picture.
type Comparison = compress.Comparison

// Read returns one of the entries' files, or fs.ErrNotExist if it is not on
// this machine.
func (r *Result) Read(f digest.File) ([]byte, error) { return r.store.Get(f) }

// Compare returns the contest of the sheet or image at key, from the cache or
// else by running it. The error is fs.ErrNotExist if its source is not here.
func (r *Result) Compare(ctx context.Context, key string) (Comparison, error) {
	return r.winners.Compare(ctx, key)
}

// Damage returns what its lossy winner did to each sprite and image, by path.
// A sheet that was encoded elsewhere stands for its sprites.
func (r *Result) Damage() map[string]contest.Damage { return r.winners.Damage() }

// Predict returns the entries with the baked sheets' sizes and tiers as other
// settings would make them. It touches no pixels.
func (r *Result) Predict(s project.Settings) lock.Entries { return r.sheets.Predict(r.Entries, s) }
