// Package source turns the files that artists save into assets. It identifies a
// file's version, and measures an image by decoding it once.
package source

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

const maxMediaBytes = 1000 * size.MB

// File is an artist's file as it was at the start of a run.
type File struct {
	project.File
	Content digest.File
	// Version is empty if the file cannot be read, and Problems then says why.
	Version  digest.Content
	Problems problem.List
	// Unit is what a unit.json says.
	Unit *asset.Unit
}

// Identify finds the version of each file. It reads only those that have changed
// since they were last hashed, and each unit.json.
func Identify(ctx context.Context, store *cache.Store, found []project.File) ([]File, error) {
	files := make([]File, len(found))
	return files, parallel.Each(ctx, len(found), func(i int) error {
		files[i].File = found[i]
		if err := files[i].identify(store); err != nil {
			files[i].Problems = problem.List{files[i].unreadable(err)}
		}
		return nil
	})
}

func (f *File) identify(store *cache.Store) (err error) {
	f.Content, err = store.Identify(f.Disk, limitOf(f.Kind))
	if err != nil {
		return err
	}
	if f.Kind != asset.KindUnit {
		f.Version = f.Content.Hash
		return nil
	}
	data, err := f.Bytes()
	if err != nil {
		return err
	}
	unit, problems := project.ParseUnit(f.Path, data)
	f.Problems = problems
	if !problems.Failed() {
		f.Unit, f.Version = &unit, unitVersion(unit)
	}
	return nil
}

func limitOf(kind asset.Kind) size.FileBytes {
	switch kind {
	case asset.KindMedia:
		return maxMediaBytes
	case asset.KindUnit:
		return project.MaxUnitBytes
	}
	return codec.MaxFileBytes
}

// VersionOf returns the version that a file of some kind has with these bytes.
func VersionOf(kind asset.Kind, data []byte) digest.Content {
	if kind != asset.KindUnit {
		return digest.Of(data)
	}
	unit, _ := project.ParseUnit(project.UnitFile, data) // A faulty one matches no version that was published.
	return unitVersion(unit)
}

// unitVersion hashes what a unit.json says and not its bytes, which lets git
// change its line endings.
func unitVersion(u asset.Unit) digest.Content {
	said, _ := json.Marshal(u) // It was read from JSON.
	return digest.Of(said)
}

// Bytes returns the bytes that were identified, and no others.
func (f File) Bytes() ([]byte, error) {
	data, err := os.ReadFile(f.Disk)
	if err != nil {
		return nil, f.unreadable(err)
	}
	if digest.Of(data) != f.Content.Hash {
		return nil, ChangedWhileRead(f.Path)
	}
	return data, nil
}

// ChangedWhileRead is the fault of a file that is still being saved.
func ChangedWhileRead(path string) problem.Problem {
	return problem.Refusal(path, "It changed while it was being read.", "Build again once it has been saved.")
}

// unreadable makes a failure to read into a problem of the file.
func (f File) unreadable(err error) problem.Problem {
	p := problem.From(err)[0]
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		p.Text = "It cannot be read: " + cause.Err.Error() + "."
	}
	p.Path = f.Path
	return p
}
