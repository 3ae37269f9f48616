package bucket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
)

func (f folder) List(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	anyCase := f.ignoresCapitals()
	err := fs.WalkDir(os.DirFS(f.dir), path.Dir(prefix), func(key string, entry fs.DirEntry, err error) error {
		if err != nil || !isFile(entry.Type()) || key == lockName {
			return f.unlessGone(ctx, err)
		}
		object := Object{Key: key, AnyCase: anyCase}
		if !strings.HasPrefix(object.normalise(key), object.normalise(prefix)) {
			return nil
		}
		err = atomicfile.Retry(func() error { return f.describe(&object, entry) })
		if err == nil {
			objects = append(objects, object)
		}
		return f.unlessGone(ctx, err)
	})
	return objects, err
}

// unlessGone ends a walk on an error, but not for a file that has gone: another
// publisher's files come and go during it.
func (f folder) unlessGone(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return ctx.Err()
	}
	return fmt.Errorf("listing %s: %w", f.dir, err)
}

// isFile includes the files of OneDrive and its like, which Go calls irregular.
func isFile(mode fs.FileMode) bool { return (mode &^ fs.ModeIrregular).IsRegular() }

func (f folder) onDisk(key string) string { return filepath.Join(f.dir, filepath.FromSlash(key)) }

// ignoresCapitals reports whether what is in the folder answers to its name in
// both cases. It writes nothing, because the folder may be read-only.
func (f folder) ignoresCapitals() bool {
	entries, _ := os.ReadDir(f.dir) // The walk reports a folder that cannot be read.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		lowerName, upperName := strings.ToLower(entry.Name()), strings.ToUpper(entry.Name())
		lower, lowerErr := os.Lstat(f.onDisk(lowerName))
		upper, upperErr := os.Lstat(f.onDisk(upperName))
		return lowerName != upperName && lowerErr == nil && upperErr == nil && os.SameFile(lower, upper)
	})
}

// normalise returns a name as the disk that holds the object compares it.
func (o Object) normalise(name string) string {
	if o.AnyCase {
		return format.Fold(name)
	}
	return name
}

// describe reads no file that cannot be part of a release: the folder may be
// shared with a whole web site.
func (f folder) describe(object *Object, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	object.Bytes = size.FileBytes(info.Size())
	object.Modified = info.ModTime()
	name := object.normalise(object.Key)
	if _, hashed := format.HashIn(name); !hashed && name != format.ManifestPath {
		return nil
	}
	file, err := f.identify(f.onDisk(object.Key))
	object.MD5 = file.MD5
	object.Version = Version(file.Hash)
	return err
}
