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

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/atomicfile"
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

func newPartialName() string { return atomicfile.TempPrefix + rand.Text() + ".tmp" }

// IsPartial reports whether key is what a killed write or ProveConditionalWrites
// left behind.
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
	err = f.within(ctx, []string{key}, func(root *os.Root) error {
		return atomicfile.Retry(func() (err error) {
			data, err = root.ReadFile(key)
			return err
		})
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
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		return err
	}
	return f.within(ctx, []string{key}, func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(key), 0o755); err != nil {
			return err
		}
		partial := path.Join(path.Dir(key), newPartialName())
		file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		err = errors.Join(err, file.Sync(), file.Close())
		if err == nil {
			err = atomicfile.Retry(func() error { return root.Rename(partial, key) })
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
	return compareAndPut(ctx, f, key, data, old)
}

func (f folder) Delete(ctx context.Context, keys []string) error {
	err := f.within(ctx, keys, func(root *os.Root) error {
		for _, key := range keys {
			err := atomicfile.Retry(func() error { return root.Remove(key) })
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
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
