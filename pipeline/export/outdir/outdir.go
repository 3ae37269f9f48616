// Package outdir keeps an export's files in a folder that is someone else's. A record
// there says which files are the export's own, and no others are changed.
package outdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// File is one file of an export.
type File struct {
	Path string
	Hash digest.Content
	// Read is called only if the file has to be written.
	Read func() ([]byte, error)
}

// Outcome is what an export did, by paths in the folder.
type Outcome struct {
	Written   []string `json:"written"`
	Removed   []string `json:"removed"`
	Unchanged int      `json:"unchanged"`
	// Replaced lists those of Written that took the place of someone else's file.
	Replaced []string `json:"replaced"`
}

// Folder is an out folder, as one export sees it.
type Folder struct {
	dir string
	// own is the export's last record, and next the one that it will leave.
	own, next *record
	others    []*record
	root      *os.Root
}

// Open reads the records in dir, which need not exist, for an export of some images.
func Open(dir, projectDir, formatName string, images []File) (*Folder, error) {
	records, err := readRecords(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &Folder{dir: dir, own: &record{}, others: records, next: newRecord(dir, projectDir, formatName)}
	i := slices.IndexFunc(records, func(r *record) bool { return r.name == f.next.name })
	if i < 0 {
		// A project that was moved, or a teammate's copy of it, is known by its art. One that
		// is still in its place is another project, however much art the two share.
		i = slices.IndexFunc(records, func(r *record) bool { return r.Format == formatName && !r.inPlace(dir) && r.hasMostOf(images) })
	}
	if i >= 0 {
		f.own = records[i]
		f.others = slices.Delete(records, i, i+1)
	}
	f.next.Marked = f.own.Marked || slices.ContainsFunc(f.others, func(r *record) bool {
		return i < 0 && r.Format != formatName && !r.Marked
	})
	return f, nil
}

// Marked reports whether the images need the format in their names. If two formats shared
// a sheet, exporting one would leave the other with the coordinates of an earlier build.
func (f *Folder) Marked() bool { return f.next.Marked }

// plan is what has to change.
type plan struct {
	images, data []File
	// stale lists the export's own files that it no longer has.
	stale []string
	// foreign lists the files in the way that are not the export's own.
	foreign []string
	// found holds what is at each path that the export has or had.
	found    map[string]content
	problems problem.List
}

// Sync makes the folder hold some images, and the data files that name them. If a file
// that is not its own is in the way, it gives that to keep first, or with no keep
// changes nothing. The problems are about files that it left.
func (f *Folder) Sync(ctx context.Context, images, data []File, keep func(path string, data []byte) error) (done Outcome, problems problem.List, err error) {
	err = os.MkdirAll(f.dir, 0o777)
	if err == nil {
		f.root, err = os.OpenRoot(f.dir)
	}
	if err != nil {
		return done, nil, err
	}
	defer f.root.Close()
	p, err := f.plan(ctx, images, data, keep != nil)
	if err != nil {
		return done, nil, err
	}
	err = f.apply(ctx, p, keep)
	done = Outcome{Written: []string{}, Removed: append([]string{}, p.stale...), Replaced: append([]string{}, p.foreign...)}
	for _, file := range slices.Concat(p.images, p.data) {
		done.Written = append(done.Written, file.Path)
	}
	done.Unchanged = len(f.next.Files) - len(done.Written)
	return done, p.problems, err
}

func (f *Folder) plan(ctx context.Context, images, data []File, mayReplace bool) (*plan, error) {
	f.next.Files = map[string]digest.Content{}
	for _, file := range slices.Concat(images, data) {
		f.next.Files[file.Path] = file.Hash
	}
	found, err := f.survey(ctx)
	if err != nil {
		return nil, err
	}
	p := &plan{found: found}
	f.findStale(p)
	p.images = f.findChanged(p, images, mayReplace)
	p.data = f.findChanged(p, data, mayReplace)
	if p.problems.Failed() {
		return nil, p.problems
	}
	return p, nil
}

func (f *Folder) survey(ctx context.Context) (map[string]content, error) {
	all := maps.Clone(f.next.Files)
	maps.Copy(all, f.own.Files)
	maps.Copy(all, f.own.Before)
	paths := slices.Collect(maps.Keys(all))
	contents := make([]content, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) (err error) {
		contents[i], err = f.look(paths[i])
		return err
	})
	found := make(map[string]content, len(paths))
	for i, path := range paths {
		found[path] = contents[i]
	}
	return found, err
}

func (f *Folder) look(path string) (content, error) {
	info, err := f.root.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err != nil:
		return content{}, problem.Refusal(f.disk(path), fmt.Sprintf("It cannot be reached: %v.", errors.Unwrap(err)),
			"Check that the folders on its way are folders, and not files or links that lead elsewhere.")
	case !project.IsFile(info.Mode()):
		return content{exists: true}, nil
	}
	data, err := f.root.ReadFile(path)
	return contentOf(path, data), err
}

func (f *Folder) disk(path string) string { return filepath.Join(f.dir, filepath.FromSlash(path)) }

// owner returns the other export that wrote a file, if one did.
func (f *Folder) owner(path string, found content) *record {
	i := slices.IndexFunc(f.others, func(r *record) bool { return r.wrote(path, found) })
	if i < 0 {
		return nil
	}
	return f.others[i]
}

func (f *Folder) findStale(p *plan) {
	for _, path := range slices.Sorted(maps.Keys(p.found)) {
		switch found := p.found[path]; {
		case f.next.Files[path] != "" || !found.exists || f.owner(path, found) != nil:
		case f.own.wrote(path, found):
			p.stale = append(p.stale, path)
		default:
			p.problems = append(p.problems, problem.Problem{
				Severity: problem.Warning, Path: f.disk(path),
				Text: "It is no longer part of the export, and stays because it has been edited.", Fix: "Delete it if the game does not use it.",
			})
		}
	}
}

// findChanged takes a file that already holds the right bytes for its own, so a lost record costs nothing.
func (f *Folder) findChanged(p *plan, files []File, mayReplace bool) (changed []File) {
	leaving := map[string]bool{}
	for _, path := range p.stale {
		leaving[format.Fold(path)] = true
	}
	for _, file := range files {
		found := p.found[file.Path]
		own, other := f.own.wrote(file.Path, found), f.owner(file.Path, found)
		// Where only capitals have changed, the file that was found may be the stale one.
		if found.is(file.Hash) && (own || other == nil) && !leaving[format.Fold(file.Path)] {
			continue
		}
		changed = append(changed, file)
		recorded := len(f.own.hashes[format.Fold(file.Path)]) > 0
		inTheWay := problem.Refusal(f.disk(file.Path), "The export would replace it, and did not write it.", "Move it away, or export to another folder.")
		inTheWay.Kind, inTheWay.Action = problem.InTheWay, problem.ReplaceFiles
		switch {
		case !found.exists || own || recorded && found.empty: // A power cut can leave a new file empty.
			continue
		case !found.plain:
			inTheWay.Text, inTheWay.Action = "It is a folder or a link, where the export has a file.", ""
		case mayReplace:
			p.foreign = append(p.foreign, file.Path)
			continue
		case other != nil:
			inTheWay.Text = fmt.Sprintf("It belongs to another export: that of the project %q as %s.", other.Project, other.Format)
			inTheWay.Fix = "Give each export a folder of its own."
		case recorded:
			inTheWay.Text = "It has been edited since it was exported."
			inTheWay.Fix = "Keep the edited copy under another name, or delete it."
		}
		p.problems = append(p.problems, inTheWay)
	}
	return changed
}
