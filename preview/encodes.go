package preview

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/source"
)

// Encodes is a picture's contest, with the pixels of every file in it.
type Encodes struct {
	pipeline.Comparison
	OriginalBytes size.FileBytes
	Source        *image.NRGBA
	// Pictures has one for each candidate. An exact one shares Source.
	Pictures []*image.NRGBA
	// Sprites are those on a sheet, in the order of each candidate's Regions.
	Sprites []string
}

// comparing is held for one picture at a time, so that racing down a list
// cannot pile up sheets in memory.
var comparing sync.Mutex

// Compare decodes the very files that would be published for the sheet or image
// at key. It encodes them first if no build has.
func Compare(ctx context.Context, r *pipeline.Result, key string) (e Encodes, err error) {
	comparing.Lock()
	defer comparing.Unlock()
	if err := ctx.Err(); err != nil {
		return Encodes{}, err
	}
	if e.Comparison, err = r.Compare(ctx, key); err != nil {
		return Encodes{}, err
	}
	e.Source, err = source.Decode(e.Original, r.Entries[key].Data)
	if err != nil {
		return Encodes{}, err
	}
	e.OriginalBytes = size.FileBytes(len(e.Original))
	if r.Entries[key].Kind == lock.Sheet {
		e.Sprites = r.Entries.BySheet()[key]
	}
	for _, c := range e.Candidates {
		if err := ctx.Err(); err != nil {
			return Encodes{}, err
		}
		// The contest has decoded an exact file already, and found every byte the same.
		picture := e.Source
		if !c.Exact {
			if picture, err = source.DecodePublished(c.Data); err != nil {
				return Encodes{}, fmt.Errorf("%s: %w", c.Label(), err)
			}
		}
		e.Pictures = append(e.Pictures, picture)
	}
	return e, nil
}

// Saving returns the fraction of the original's bytes that a candidate saves.
// It is negative for a larger file.
func (e Encodes) Saving(candidate int) float64 {
	return 1 - float64(e.Candidates[candidate].Bytes)/float64(max(1, e.OriginalBytes))
}

// Damage returns what a candidate did to one sprite or, given any other path, to
// the whole picture.
func (e Encodes) Damage(candidate int, path string) contest.Damage {
	c := e.Candidates[candidate]
	if i, ok := slices.BinarySearch(e.Sprites, path); ok && i < len(c.Regions) {
		return c.Regions[i]
	}
	return c.Damage
}
