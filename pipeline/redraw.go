package pipeline

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Redrawn is one file that has been packed alone.
type Redrawn struct {
	Catalog asset.Catalog
	// Originals holds the files of its pictures at full size.
	Originals map[digest.Content][]byte
}

// Redraw packs a version of a file as one side would, for when its published pixels are not
// to be had. It takes the file from the folder or from git's history, and fails with
// fs.ErrNotExist if neither has it. It may be called from only one goroutine at a time.
func (d *Difference) Redraw(ctx context.Context, side Side, file string, version digest.Content) (Redrawn, error) {
	if d.past == nil {
		d.past = d.folder.Past(ctx)
	}
	data := d.past.Read(ctx, file, version)
	if data == nil {
		return Redrawn{}, fs.ErrNotExist
	}
	// The project's cache would take a file that comes and goes for a rename.
	scratch, err := os.MkdirTemp("", "spritekiln-")
	if err != nil {
		return Redrawn{}, err
	}
	defer os.RemoveAll(scratch)
	old := side.Settings.Classify(file, filepath.Join(scratch, "art"+path.Ext(file)))
	err = os.WriteFile(old.Disk, data, 0o600)
	if err != nil {
		return Redrawn{}, err
	}
	store := cache.Open(filepath.Join(scratch, "cache"))
	files, err := source.Identify(ctx, store, []project.File{old})
	if err != nil {
		return Redrawn{}, err
	}
	sheets, err := pack.Run(ctx, store, files, pack.Options{
		Settings: side.Settings, Carried: unitOf(side.Catalog, old.Group, file), MayDrop: func(string) bool { return true }, Trial: true,
	})
	if err != nil {
		return Redrawn{}, err
	}
	r := Redrawn{sheets.Catalog, map[digest.Content][]byte{}}
	for _, p := range r.Catalog.Pictures() {
		original := p.Full().Original
		r.Originals[original.Hash], err = store.Get(original.File)
		if err != nil {
			return Redrawn{}, err
		}
	}
	return r, nil
}

// unitOf returns a catalog of only the unit.json that says how a file is cut, if there is one.
func unitOf(c asset.Catalog, group, file string) asset.Catalog {
	alone := asset.Catalog{}
	for path, s := range c[group].Sources {
		if s.First().Unit != nil && asset.UnitName(path) == asset.UnitName(file) {
			alone.Edit(group).Sources[path] = s
		}
	}
	return alone
}
