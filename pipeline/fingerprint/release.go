// Package fingerprint is the third stage. It gives every file its hashed name
// and writes the JSON that ties them together. A release is a pure function of
// the lock's entries, so any machine can make it, with or without the art.
package fingerprint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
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
	Entries lock.Entries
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

// Run makes the release of a finished build.
func Run(ctx context.Context, store *cache.Store, winners *compress.Winners) (*Release, error) {
	if winners.Problems.Failed() {
		return nil, winners.Problems.Sorted()
	}
	return assemble(ctx, store, winners.Entries)
}

// With returns the release of other entries, such as these merged with what is live.
func (r *Release) With(entries lock.Entries) (*Release, error) {
	return assemble(context.Background(), r.store, entries)
}

// Open returns a file's bytes, or fs.ErrNotExist if they are not on this machine.
func (r *Release) Open(f File) ([]byte, error) {
	if data, ok := r.documents[f.Hash]; ok {
		return data, nil
	}
	return r.store.Get(f.File)
}

func assemble(ctx context.Context, store *cache.Store, entries lock.Entries) (*Release, error) {
	groups := entries.ByGroup()
	names := slices.Sorted(maps.Keys(groups))
	built, refusals := make([]*group, len(names)), make([]problem.List, len(names))
	err := parallel.Each(ctx, len(names), func(i int) error {
		if refusals[i] = check(groups[names[i]]); len(refusals[i]) == 0 {
			built[i] = buildGroup(names[i], groups[names[i]])
		}
		return nil
	})
	if refused := slices.Concat(refusals...); err != nil || len(refused) > 0 {
		return nil, cmp.Or(err, error(refused.Sorted()))
	}
	r := &Release{Entries: entries, store: store, documents: map[digest.Content][]byte{}}
	manifest := format.Manifest{Version: format.Version, Groups: map[string]string{}}
	for _, g := range built {
		if g.indexPath != "" {
			manifest.Groups[g.index.Group] = g.indexPath
		}
		r.Files, r.Problems = append(r.Files, g.files...), append(r.Problems, g.problems...)
		maps.Copy(r.documents, g.documents)
	}
	r.Manifest = encode(manifest)
	slices.SortFunc(r.Files, func(a, b File) int {
		if a.Wave != b.Wave {
			return a.Wave - b.Wave
		}
		return cmp.Compare(a.Path, b.Path)
	})
	return r, nil
}

// check refuses a group that would not draw rightly.
func check(entries lock.Entries) (problems problem.List) {
	refuse := func(key, fault, fix string) {
		problems = append(problems, problem.Problem{Severity: problem.Error, Path: key, Text: fault, Fix: fix})
	}
	for _, sheet := range entries.Mixed() {
		refuse(sheet, "The lock mixes lines from two builds of this sheet, so its sprites would be cut from the wrong place.",
			"Build on a machine that has this group's art, or take the group's lines in "+lock.File+" from one side of the merge.")
	}
	names := make(map[string]string, len(entries))
	for key, e := range entries {
		if e.Removed {
			continue
		}
		name := project.Identity(key)
		if other, taken := names[name]; taken {
			refuse(max(key, other), fmt.Sprintf("It has the same name as %s, apart from capitals or extension.", min(key, other)),
				"Rename one of them, or remove it from the release (kiln remove).")
		}
		if names[name] = key; e.Encoded() && slices.ContainsFunc(e.Pictures(), func(p lock.Picture) bool { return p.Winner == "" }) {
			refuse(key, "It has not been compressed.", "Build again.")
		}
	}
	return problems
}
