package preview

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/source"
)

// Encodes is a picture's contest, with the pixels of every file in it.
type Encodes struct {
	compress.Comparison
	OriginalBytes size.FileBytes
	Source        *image.NRGBA
	// Pictures has one for each candidate. An exact one shares Source, and one
	// that failed is nil.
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
	e.Comparison, err = r.Winners.Compare(ctx, key)
	if err != nil {
		return Encodes{}, err
	}
	art := ArtAt(r.Catalog, key)
	e.Source, err = source.Decode(e.Original, art.Picture.Data)
	if err != nil {
		return Encodes{}, err
	}
	e.OriginalBytes = size.FileBytes(len(e.Original))
	paths := spritePaths(r.Catalog[art.Picture.Group])
	for _, name := range art.Picture.SpriteNames() {
		e.Sprites = append(e.Sprites, paths[name])
	}
	for _, c := range e.Candidates {
		if err := ctx.Err(); err != nil {
			return Encodes{}, err
		}
		// The contest has decoded an exact file already, and found every byte the same.
		picture := e.Source
		switch {
		case c.Failure != "":
			picture = nil
		case !c.Exact:
			picture, err = source.DecodePublished(c.Data)
		}
		if err != nil {
			return Encodes{}, fmt.Errorf("%s: %w", c.Label(), err)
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
	if i := slices.Index(e.Sprites, path); i >= 0 && i < len(c.Regions) {
		return c.Regions[i]
	}
	return c.Damage
}
