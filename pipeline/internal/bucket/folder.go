package bucket

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// Identify describes the file at an absolute path. It may answer from memory
// for a file that it can tell is untouched.
type Identify func(path string) (digest.File, error)

// folder reaches its files through os.Root, so that not even a symbolic link
// leads a write outside it.
type folder struct {
	dir      string
	identify Identify
}

// NewFolder returns the bucket in dir, which is made by the first write.
func NewFolder(dir string, identify Identify) Bucket { return folder{dir, identify} }

var partialName = regexp.MustCompile(`^\.kiln-[A-Z2-7]{26}\.tmp$`)

// IsPartial reports whether key is what a killed write left in a folder.
func IsPartial(key string) bool { return partialName.MatchString(path.Base(key)) }

func (f folder) Check(context.Context) error {
	for dir := f.dir; ; dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		switch {
		case err == nil && info.IsDir():
			return nil
		case err == nil:
			return failure(fmt.Sprintf("%s is a file, and the target must be a folder.", dir), "Choose another target.")
		case errors.Is(err, fs.ErrPermission) || dir == filepath.Dir(dir):
			return err
		}
	}
}

func (f folder) List(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	err := fs.WalkDir(os.DirFS(f.dir), path.Dir(prefix), func(key string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasPrefix(key, prefix) {
			var object Object
			if object, err = f.describe(key, entry); err == nil {
				objects = append(objects, object)
			}
		}
		// Another publisher's files come and go during the walk.
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return ctx.Err()
		}
		return fmt.Errorf("listing %s: %w", f.dir, err)
	})
	return objects, err
}

// describe reads no file that cannot be part of a release: the folder may be
// shared with a whole web site.
func (f folder) describe(key string, entry fs.DirEntry) (Object, error) {
	info, err := entry.Info()
	if err != nil {
		return Object{}, err
	}
	object := Object{Key: key, Bytes: size.FileBytes(info.Size()), Modified: info.ModTime()}
	if _, hashed := format.HashIn(key); !hashed && key != format.ManifestPath {
		return object, nil
	}
	file, err := f.identify(filepath.Join(f.dir, filepath.FromSlash(key)))
	object.MD5, object.Version = file.MD5, Version(file.Hash)
	return object, err
}

// within runs do in the folder, once the keys are known to stay inside it.
func (f folder) within(ctx context.Context, keys []string, do func(*os.Root) error) error {
	if err := errors.Join(ctx.Err(), checkKeys(keys...)); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	if err := errors.Join(do(root), root.Close()); err != nil {
		return fmt.Errorf("in %s: %w", f.dir, err)
	}
	return nil
}

func (f folder) Get(ctx context.Context, key string) (data []byte, _ Version, err error) {
	err = f.within(ctx, []string{key}, func(root *os.Root) (err error) {
		data, err = root.ReadFile(key)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", ErrNotFound
	}
	if err != nil {
		return nil, "", errors.Join(f.Check(ctx), err)
	}
	return data, Version(digest.Of(data)), nil
}

// Headers answers for the web server that the folder will be given to.
func (f folder) Headers(ctx context.Context, key string) (Headers, error) {
	err := f.within(ctx, []string{key}, func(root *os.Root) error {
		_, err := root.Stat(key)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return Headers{}, ErrNotFound
	}
	return HeadersFor(key), err
}

func (f folder) Put(ctx context.Context, key string, data []byte) error {
	if err := os.MkdirAll(f.dir, 0o755); err != nil { //nolint:gosec // A web server must read it.
		return err
	}
	return f.within(ctx, []string{key}, func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(key), 0o755); err != nil {
			return err
		}
		partial := path.Join(path.Dir(key), ".kiln-"+rand.Text()+".tmp")
		file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
			err = root.Rename(partial, key)
		}
		if err != nil {
			_ = root.Remove(partial) // Failing that, a prune removes it.
		}
		return err
	})
}

func (f folder) Swap(ctx context.Context, key string, data []byte, old Version) error {
	unlock, err := f.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_, current, err := f.Get(ctx, key)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if current != old {
		return ErrChanged
	}
	return f.Put(ctx, key, data)
}

// lock shuts out other swaps. Its file is removed on the way out, so a waiter
// may win a file that has lost its name, and must then start again.
func (f folder) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(f.dir, 0o755); err != nil { //nolint:gosec // A web server must read it.
		return nil, err
	}
	name := filepath.Join(f.dir, ".kiln-swap")
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return nil, failure(name+" is in the way of the target's lock.", "Delete it.")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		lock := flock.New(name, flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return nil, fmt.Errorf("waiting for another publish to %s: %w", f.dir, err)
		}
		held, err := lock.Stat()
		if named, gone := os.Stat(name); err == nil && gone == nil && os.SameFile(held, named) {
			return func() { _, _ = os.Remove(name), lock.Unlock() }, nil
		}
		if err := errors.Join(lock.Unlock(), ctx.Err()); err != nil {
			return nil, err
		}
	}
}

func (f folder) Delete(ctx context.Context, keys []string) error {
	err := f.within(ctx, keys, func(root *os.Root) error {
		for _, key := range keys {
			if err := root.Remove(key); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
