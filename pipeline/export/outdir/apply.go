package outdir

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/project"
)

// apply does all that is slow or may fail in a hidden folder, and heeds ctx only until then.
func (f *Folder) apply(ctx context.Context, p *plan, keep func(string, []byte) error) error {
	files := slices.Concat(p.images, p.data)
	if len(files)+len(p.stale) == 0 {
		return f.saveRecord(nil)
	}
	defer func() { _ = f.root.RemoveAll(f.staging()) }() // The next export tries again.
	err := f.stage(ctx, files)
	if err != nil {
		return err
	}
	for _, file := range p.foreign {
		data, err := f.root.ReadFile(file)
		if err == nil {
			err = keep(file, data)
		}
		if err != nil {
			return err
		}
	}
	for _, step := range f.steps(p) {
		if err := atomicfile.Retry(step); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) staging() string { return format.Stem(f.next.name) + ".tmp" }

func (f *Folder) staged(i int) string { return f.staging() + "/" + strconv.Itoa(i) }

func (f *Folder) stage(ctx context.Context, files []File) error {
	err := f.root.RemoveAll(f.staging())
	if err == nil {
		err = f.root.Mkdir(f.staging(), 0o777)
	}
	if err != nil {
		return err
	}
	return parallel.Each(ctx, len(files), func(i int) error {
		data, err := files[i].Read()
		if err != nil {
			return err
		}
		return f.root.WriteFile(f.staged(i), data, 0o666)
	})
}

// steps returns the changes that put the staged files in place. Stable names cannot all
// change at once, so the coordinates that are to change go before any image does. If the
// steps stop anywhere, a file may be missing, but none describes an image of another build.
func (f *Folder) steps(p *plan) (steps []func() error) {
	before := map[string]digest.Content{}
	removeFirst, staleImages := []string{}, []string{}
	for _, file := range p.stale {
		before[file] = p.found[file].hash
		if project.IsImage(file) {
			staleImages = append(staleImages, file)
		} else {
			removeFirst = append(removeFirst, file)
		}
	}
	files := slices.Concat(p.images, p.data)
	for i, file := range files {
		found := p.found[file.Path]
		if f.own.wrote(file.Path, found) {
			before[file.Path] = found.hash
		}
		if found.exists && i >= len(p.images) && len(p.images)+len(staleImages) > 0 {
			removeFirst = append(removeFirst, file.Path)
		}
	}
	steps = append(steps, func() error { return f.saveRecord(before) })
	for _, file := range slices.Concat(removeFirst, staleImages) {
		steps = append(steps, func() error { return f.remove(file) })
	}
	for i, file := range files {
		steps = append(steps, func() error { return f.place(f.staged(i), file.Path) })
	}
	return append(steps, func() error {
		f.removeEmptyFolders(p.stale)
		return f.saveRecord(nil)
	})
}

func (f *Folder) remove(file string) error {
	err := f.root.Remove(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f *Folder) place(staged, file string) error {
	err := f.root.MkdirAll(path.Dir(file), 0o777)
	if err != nil {
		return err
	}
	return f.root.Rename(staged, file)
}

func (f *Folder) removeEmptyFolders(removed []string) {
	for _, file := range removed {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			info, err := f.root.Lstat(folder)
			if err != nil || !info.IsDir() || f.root.Remove(folder) != nil {
				break
			}
		}
	}
}

// saveRecord leaves the record as it is if it would say the same.
func (f *Folder) saveRecord(before map[string]digest.Content) error {
	f.next.Before = before
	data := f.next.encode()
	saved, _ := f.root.ReadFile(f.next.name) // One that cannot be read is written.
	if bytes.Equal(data, bytes.ReplaceAll(saved, []byte("\r\n"), []byte("\n"))) {
		return nil
	}
	err := atomicfile.Write(f.disk(f.next.name), data)
	if err != nil || f.own.name == "" || f.own.name == f.next.name {
		return err
	}
	return f.remove(f.own.name)
}
