// Package fingerprint is the third stage. It gives every file its hashed name
// and writes the JSON that ties them together. A release is a pure function of
// a catalog and the settings, so any machine can make it, with or without the art.
package fingerprint

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// The waves of a release. Each names only files of the ones before.
const (
	waveMedia = iota
	waveCoordinates
	// waveFirstPage is for the Pixi page that names the other pages.
	waveFirstPage
	waveIndex
)

// Release is everything that a player can fetch.
type Release struct {
	Catalog asset.Catalog
	// Manifest is the content of manifest.json.
	Manifest []byte
	// Files holds all the rest, by wave and then by path.
	Files []File
	// Problems holds warnings about the exports.
	Problems problem.List

	store     *cache.Store
	documents map[digest.Content][]byte
}

// File is one file of a release, under a name that holds its hash.
type File struct {
	Path string
	digest.File
	// Wave is 0 for images and media. A file names only files of earlier
	// waves, so those are written first.
	Wave int
}

// Run makes the release of a finished build. If it would not draw rightly, the
// error is a problem.List.
func Run(ctx context.Context, store *cache.Store, winners *compress.Winners, settings project.Settings) (*Release, error) {
	if winners.Problems.Failed() {
		return nil, winners.Problems.Sorted()
	}
	catalog := winners.Catalog
	names := slices.Sorted(maps.Keys(catalog))
	groups := make([]*group, len(names))
	refusals := make([]problem.List, len(names))
	err := parallel.Each(ctx, len(names), func(i int) error {
		refusals[i] = check(names[i], catalog[names[i]])
		if len(refusals[i]) == 0 {
			groups[i] = buildGroup(names[i], catalog[names[i]], settings)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if refused := slices.Concat(refusals...); len(refused) > 0 {
		return nil, refused.Sorted()
	}
	r := &Release{Catalog: catalog, store: store, documents: map[digest.Content][]byte{}}
	manifest := format.Manifest{Version: format.Version, Groups: map[string]string{}, Places: placesOf(catalog)}
	for _, g := range groups {
		if g.indexPath != "" {
			manifest.Groups[g.index.Group] = g.indexPath
		}
		r.Files = append(r.Files, g.files...)
		r.Problems = append(r.Problems, g.problems...)
		maps.Copy(r.documents, g.documents)
	}
	r.Manifest = encode(manifest)
	slices.SortFunc(r.Files, func(a, b File) int { return cmp.Or(a.Wave-b.Wave, cmp.Compare(a.Path, b.Path)) })
	return r, nil
}

// placesOf returns nothing for a project whose rules move no art.
func placesOf(c asset.Catalog) map[string]string {
	if !c.HasMoved() {
		return nil
	}
	groups := map[string]string{}
	for name, g := range c {
		for path, a := range g.Assets() {
			if a.Sprite != nil || a.Kind == asset.KindImage {
				path = a.Name
			}
			groups[format.Lower(path)] = name
		}
	}
	return format.PlacesOf(groups)
}

// Open returns a file's bytes, or fs.ErrNotExist if they are not on this machine.
func (r *Release) Open(f File) ([]byte, error) {
	if data, ok := r.documents[f.Hash]; ok {
		return data, nil
	}
	return r.store.Get(f.File)
}
