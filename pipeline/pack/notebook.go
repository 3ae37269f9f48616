package pack

import (
	"maps"
	"sync"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/pack/internal/layout"
)

// revision changes whenever the same files would give other facts or pixels.
const revision = 1

// notes is what a group remembers between runs. One record holds it all, since
// a file for each sprite would cost more than the rest of an unchanged build.
type notes struct {
	Facts map[question]facts
	// Drawn holds the PNG of each picture that was drawn, by its recipe.
	Drawn map[digest.Recipe]digest.File
	Draft draft
}

// draft is an atlas's layout that the lock does not have yet. It keeps the
// sheets stable over runs that stop short of writing the lock.
type draft struct {
	// Over identifies the lock's layout that it followed.
	Over     digest.Recipe
	Sheets   []layout.Sheet
	Repacked bool
}

// notebook reads the last run's notes and writes this one's, so that whatever
// is no longer asked for is forgotten.
type notebook struct {
	store *cache.Store
	key   digest.Recipe
	last  notes

	mu      sync.Mutex
	next    notes
	changed bool
}

func openNotebook(store *cache.Store, group string) *notebook {
	n := &notebook{store: store, key: digest.RecipeOf("pack", revision, codec.Revision, group)}
	if !store.Load(n.key, &n.last) {
		n.last = notes{}
	}
	n.next = notes{Facts: make(map[question]facts, len(n.last.Facts)), Drawn: map[digest.Recipe]digest.File{}, Draft: n.last.Draft}
	return n
}

// facts returns the answer to q, calling find only if it is not noted.
func (n *notebook) facts(q question, find func() (facts, error)) (facts, error) {
	f, noted := n.last.Facts[q]
	if noted = noted && (f.Original.Hash == q.Source || n.store.Has(f.Original)); !noted {
		var err error
		if f, err = find(); err != nil {
			return f, err
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.next.Facts[q], n.changed = f, n.changed || !noted
	return f, nil
}

// drawn returns the PNG for a recipe, calling draw only if it is not at hand.
func (n *notebook) drawn(recipe digest.Recipe, draw func() ([]byte, error)) (digest.File, error) {
	png, noted := n.last.Drawn[recipe]
	if noted = noted && n.store.Has(png); !noted {
		data, err := draw()
		if err == nil {
			png, err = n.store.Put(data)
		}
		if err != nil {
			return png, err
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.next.Drawn[recipe], n.changed = png, n.changed || !noted
	return png, nil
}

func (n *notebook) setDraft(d draft) {
	old := n.next.Draft
	if d.Over != old.Over || d.Repacked != old.Repacked || !sameLayout(d.Sheets, old.Sheets) {
		n.next.Draft, n.changed = d, true
	}
}

// close saves the notes. A run that did not finish forgets nothing.
func (n *notebook) close(finished bool) error {
	if !n.changed {
		return nil
	}
	if !finished {
		maps.Copy(n.next.Facts, n.last.Facts)
		maps.Copy(n.next.Drawn, n.last.Drawn)
	}
	return n.store.Save(n.key, n.next)
}
