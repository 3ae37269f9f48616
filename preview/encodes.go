package preview

import (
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
	Source *image.NRGBA
	// Pictures has one for each candidate. An exact one shares Source, and one
	// that failed is nil.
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
	e.readSettings(r.Project.Settings, r.Catalog[art.Picture.Group], art)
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
