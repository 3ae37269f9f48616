package preview

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Encodes is a picture's contest, with the pixels of every file in it.
type Encodes struct {
	compress.Comparison
	Key  string
	Tier int
	// Partial means that all candidates but the winner are empty, and perhaps that too.
	Partial bool
	Source  *image.NRGBA
	// Pictures has one for each candidate. An exact one shares Source, and one
	// that failed or is empty is nil.
	Pictures []*image.NRGBA
	// Sprites holds the source of each one on a sheet, in the order of each candidate's
	// Regions, and keys holds their keys.
	Sprites, keys []string

	// needs has one for each of Sprites, or else just the picture's own.
	needs          []needs
	defaultQuality int
	data           bool
}

// needs is what the settings ask for one source.
type needs struct {
	project.Treatment
	exact bool
}

// comparing is held for one picture at a time, so that racing down a list
// cannot pile up sheets in memory.
var comparing sync.Mutex

// Known decodes what needs no encoding of one tier of the sheet or image at key: its
// original and any winner that a build has found. The result is Partial.
func Known(ctx context.Context, r *pipeline.Result, key string, tier int) (e Encodes, err error) {
	comparing.Lock()
	defer comparing.Unlock()
	if err := ctx.Err(); err != nil {
		return Encodes{}, err
	}
	e = Encodes{Key: key, Tier: tier, Partial: true}
	e.Comparison, err = r.Winners.Known(key, tier)
	if err != nil {
		return Encodes{}, err
	}
	art := ArtAt(r.Catalog, key)
	e.Source, err = source.Decode(e.Original, art.Picture.Data)
	if err != nil {
		return Encodes{}, err
	}
	e.readSettings(r.Project.Settings, r.Catalog[art.Picture.Group], art)
	return e.decoded(ctx, Encodes{})
}

// Complete returns the encodes with all of the very files that could be published. It
// encodes those that no build has.
func (e Encodes) Complete(ctx context.Context, r *pipeline.Result) (all Encodes, err error) {
	comparing.Lock()
	defer comparing.Unlock()
	all = e
	all.Partial = false
	all.Comparison, err = r.Winners.Compare(ctx, e.Key, e.Tier)
	if err != nil {
		return Encodes{}, err
	}
	return all.decoded(ctx, e)
}

// decoded returns the encodes with their Pictures. It takes what it can from earlier ones.
func (e Encodes) decoded(ctx context.Context, earlier Encodes) (Encodes, error) {
	e.Pictures = make([]*image.NRGBA, len(e.Candidates))
	for i, c := range e.Candidates {
		err := ctx.Err()
		switch {
		case err != nil || !c.Measured:
		case c.Exact: // The contest has decoded it already, and found every byte the same.
			e.Pictures[i] = e.Source
		case earlier.Source != nil && bytes.Equal(c.Data, earlier.Candidates[i].Data):
			e.Pictures[i] = earlier.Pictures[i]
		default:
			e.Pictures[i], err = source.DecodePublished(c.Data)
		}
		if err != nil {
			return Encodes{}, fmt.Errorf("%s: %w", c.Label(), err)
		}
	}
	return e, nil
}

func (e *Encodes) readSettings(s project.Settings, g asset.Group, art Art) {
	e.data = art.Picture.Data
	e.defaultQuality = s.Compress.AVIFQuality
	paths, exact := spritePaths(g), s.Exactness(g)
	for _, name := range art.Picture.SpriteNames() {
		e.Sprites = append(e.Sprites, paths[name])
		e.keys = append(e.keys, SpriteKey(g, paths[name], name))
		e.needs = append(e.needs, needs{s.Treatment(paths[name]), exact[name].Kept()})
	}
	if len(e.Sprites) == 0 {
		e.needs = []needs{{s.Treatment(cmp.Or(art.Path, art.Key)), e.Exactness.Kept()}}
	}
}

// WinnerBytes returns the size of the file that players download.
func (e Encodes) WinnerBytes() size.FileBytes {
	if e.Winner < 0 {
		return size.FileBytes(len(e.Original))
	}
	return e.Candidates[e.Winner].Bytes
}

// Files counts the artist's files that a sheet is made of.
func (e Encodes) Files() int { return len(slices.Compact(slices.Sorted(slices.Values(e.Sprites)))) }

// Damage returns what a candidate did to one sprite, to the worst of one file's or, given
// any other key, to the whole picture. A sheet has the score of its worst sprite or frame,
// as the floor judges it.
func (e Encodes) Damage(c contest.Candidate, key string) contest.Damage {
	var own []contest.Damage
	for i, d := range c.Regions[:min(len(c.Regions), len(e.Sprites))] {
		if e.Sprites[i] == key || e.keys[i] == key {
			own = append(own, d)
		}
	}
	if len(own) > 0 {
		return slices.MinFunc(own, func(a, b contest.Damage) int { return cmp.Compare(a.Score, b.Score) })
	}
	c.Score = c.LowestScore
	return c.Damage
}
