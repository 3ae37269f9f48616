package pack

import (
	"maps"
	"slices"
	"sync"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/source"
)

// revision changes whenever the same files would give other measurements or pixels.
const revision = 8

// cacheRecord is what a group remembers between runs. One record holds it all,
// since a file for each sprite would cost more than the rest of an unchanged build.
type cacheRecord struct {
	Measured map[source.MeasureKey]source.Reading
	// Drawn holds the PNG of each picture that was drawn, by its recipe.
	Drawn map[digest.Recipe]digest.File
	Draft draft
}

// draft is an atlas's layout that the lock does not have yet. It keeps the
// sheets stable over runs that stop short of writing the lock.
type draft struct {
	// Over identifies the carried layout that it followed.
	Over     digest.Recipe
	Sheets   []layout.Sheet
	Repacked bool
}

// packCache reads the last run's record and writes this one's, so that whatever
// is no longer asked for is forgotten.
type packCache struct {
	store *cache.Store
	key   digest.Recipe
	last  cacheRecord
	// sketch draws nothing. It leaves the record alone, so each new reading is saved by itself.
	sketch bool

	mu      sync.Mutex
	next    cacheRecord
	changed bool
}

func openCache(store *cache.Store, group string) *packCache {
	c := &packCache{store: store, key: digest.RecipeOf("pack", revision, codec.Revision, group)}
	if !store.Load(c.key, &c.last) {
		c.last = cacheRecord{}
	}
	c.next = cacheRecord{
		Measured: make(map[source.MeasureKey]source.Reading, len(c.last.Measured)),
		Drawn:    map[digest.Recipe]digest.File{}, Draft: c.last.Draft,
	}
	return c
}

// reading calls measure only if the result is not at hand.
func (c *packCache) reading(key source.MeasureKey, measure func() (source.Reading, error)) (m source.Reading, err error) {
	m, cached := c.last.Measured[key]
	if !cached && c.sketch {
		cached = c.store.Load(sketchKey(key), &m)
	}
	cached = cached && !slices.ContainsFunc(m.Parts, func(part source.Measurement) bool {
		return part.Original.Hash != key.Version && !c.store.Has(part.Original.File)
	})
	if !cached {
		m, err = measure()
	}
	if !cached && c.sketch && err == nil {
		err = c.store.Save(sketchKey(key), m)
	}
	if err != nil {
		return m, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.next.Measured[key] = m
	c.changed = c.changed || !cached
	return m, nil
}

func sketchKey(key source.MeasureKey) digest.Recipe {
	return digest.RecipeOf("sketch", revision, codec.Revision, key)
}

// drawn returns the PNG for a recipe, calling draw only if it is not at hand.
func (c *packCache) drawn(recipe digest.Recipe, draw func() ([]byte, error)) (digest.File, error) {
	png, cached := c.last.Drawn[recipe]
	cached = cached && c.store.Has(png)
	if !cached && c.sketch {
		return digest.File{}, nil
	}
	if !cached {
		data, err := draw()
		if err == nil {
			png, err = c.store.Put(data)
		}
		if err != nil {
			return png, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.next.Drawn[recipe] = png
	c.changed = c.changed || !cached
	return png, nil
}

func (c *packCache) setDraft(d draft) {
	old := c.next.Draft
	if d.Over != old.Over || d.Repacked != old.Repacked || !sameLayout(d.Sheets, old.Sheets) {
		c.next.Draft = d
		c.changed = true
	}
}

// close saves the record. A run that did not finish forgets nothing.
func (c *packCache) close(finished bool) error {
	if !c.changed {
		return nil
	}
	if !finished {
		maps.Copy(c.next.Measured, c.last.Measured)
		maps.Copy(c.next.Drawn, c.last.Drawn)
	}
	return c.store.Save(c.key, c.next)
}
