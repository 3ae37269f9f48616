package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/project"
)

// Trash takes a project's files out of the way without destroying them.
type Trash struct {
	// Root is the project's folder. No name or link can lead outside it.
	Root *os.Root
	bin  string
}

// OpenTrash returns the trash for one change to the project in dir.
func OpenTrash(dir string) (*Trash, error) {
	root, err := os.OpenRoot(dir)
	return &Trash{root, path.Join(project.TrashDir, time.Now().Format("2006-01-02 15.04.05"))}, err
}

// Close lets go of the project's folder.
func (t *Trash) Close() { _ = t.Root.Close() } // A folder's handle has nothing to flush.

// Discard moves a file to the trash, and returns its path there.
func (t *Trash) Discard(file string) (string, error) {
	trashed, err := t.placeFor(file)
	if err == nil {
		err = t.Rename(file, trashed)
	}
	return trashed, err
}

// Keep puts the content of a file that is not the project's in the trash.
func (t *Trash) Keep(name string, data []byte) error {
	trashed, err := t.placeFor(name)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(t.Root.Name(), filepath.FromSlash(trashed)), data)
}

// placeFor returns a free path in the trash, and makes its folder.
func (t *Trash) placeFor(file string) (string, error) {
	wanted := path.Join(t.bin, file)
	trashed := wanted
	for n := 2; t.has(trashed); n++ {
		trashed = fmt.Sprintf("%s (%d)%s", format.Stem(wanted), n, path.Ext(wanted))
	}
	err := t.Root.MkdirAll(path.Dir(trashed), 0o777)
	if err == nil {
		err = hideFromGit(filepath.Join(t.Root.Name(), project.TrashDir))
	}
	return trashed, err
}

// Rename moves a file or a folder within the project. It waits for a reader, such as a
// build, since Windows does not move what is open.
func (t *Trash) Rename(from, to string) error {
	rename := func(from, to string) error {
		return atomicfile.Retry(func() error { return t.Root.Rename(from, to) })
	}
	if format.Fold(from) != format.Fold(to) {
		return rename(from, to)
	}
	// Some disks do nothing if only capitals change.
	between := from + " (renaming)"
	if t.has(between) {
		return &fs.PathError{Op: "rename", Path: between, Err: fs.ErrExist}
	}
	if err := rename(from, between); err != nil {
		return err
	}
	if err := rename(between, to); err != nil {
		return errors.Join(err, rename(between, from))
	}
	return nil
}

func (t *Trash) has(name string) bool {
	_, err := t.Root.Lstat(name)
	return err == nil
}
