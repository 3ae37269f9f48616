package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// tree makes one change to a project's files, and notes how to take it back.
// It works through an os.Root, so no name or link can lead it outside.
type tree struct {
	dir  string
	root *os.Root
	// listings holds each folder's names by their identity.
	listings map[string]map[string][]string
	trash    *workdir.Trash
	edits    []edit
}

// edit is one thing done to a path: a folder made, a file added or a file moved to
// the trash. What the engine did comes with the function that takes it back.
type edit struct {
	path    string
	folder  bool
	trashed string
	undo    func() error
}

func openTree(dir string) (*tree, error) {
	trash, err := workdir.OpenTrash(dir)
	if err != nil {
		return nil, err
	}
	return &tree{dir: dir, root: trash.Root, listings: map[string]map[string][]string{}, trash: trash}, nil
}

func (t *tree) close() { t.trash.Close() }

func (t *tree) onUndo(undo func() error) { t.edits = append(t.edits, edit{undo: undo}) }

func (t *tree) disk(p string) string { return filepath.Join(t.dir, filepath.FromSlash(p)) }

// relative is the inverse of disk.
func (t *tree) relative(disk string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(disk, t.dir)), "/")
}

func nfc(p string) string { return norm.NFC.String(p) }

func identity(p string) string { return project.Identity(nfc(p)) }

func (t *tree) listing(folder string) map[string][]string {
	if t.listings[folder] == nil {
		t.listings[folder] = map[string][]string{}
		entries, _ := fs.ReadDir(t.root.FS(), folder) // A folder that is still to be made is empty.
		for _, e := range entries {
			t.addName(path.Join(folder, e.Name()))
		}
	}
	return t.listings[folder]
}

// namesake returns the file that p would collide with, or "". Of several, it
// prefers the one that is spelled as p is.
func (t *tree) namesake(p string) string {
	names := t.listing(path.Dir(p))[identity(path.Base(p))]
	switch {
	case len(names) == 0:
		return ""
	case slices.Contains(names, path.Base(p)):
		return p
	}
	return path.Join(path.Dir(p), names[0])
}

func (t *tree) exists(p string) bool {
	_, err := t.root.Lstat(p)
	return err == nil
}

// isFile reports whether p is there and is not a folder.
func (t *tree) isFile(p string) bool {
	info, err := t.root.Lstat(p)
	return err == nil && !info.IsDir()
}

func (t *tree) addName(p string) {
	names := t.listing(path.Dir(p))
	id := identity(path.Base(p))
	if !slices.Contains(names[id], path.Base(p)) {
		names[id] = append(names[id], path.Base(p))
	}
}

func (t *tree) dropName(p string) {
	names := t.listing(path.Dir(p))
	id := identity(path.Base(p))
	names[id] = slices.DeleteFunc(names[id], func(name string) bool { return name == path.Base(p) })
}

// spell writes the folders of a file's path as the disk has them, so that
// Units/Dwarf joins units/dwarf.
func (t *tree) spell(file string) (string, error) {
	folder := "."
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		folder = path.Join(folder, name)
		existing := t.namesake(folder)
		if existing == "" {
			continue
		}
		folder = existing
		if info, err := t.root.Stat(folder); err != nil || !info.IsDir() {
			return "", problem.Problem{
				Path: nfc(folder), Text: "Nothing can be put there: it is a file, or a link that leads out of the project.",
				Fix: "Choose another folder, or copy the files there yourself.",
			}
		}
	}
	return path.Join(folder, path.Base(file)), nil
}

func (t *tree) makeFolder(folder string) error {
	if folder == "." || t.namesake(folder) != "" {
		return nil
	}
	if err := t.makeFolder(path.Dir(folder)); err != nil {
		return err
	}
	if err := t.root.Mkdir(folder, 0o777); err != nil {
		return err
	}
	t.noteAdded(folder)
	t.edits[len(t.edits)-1].folder = true
	return nil
}

func (t *tree) noteAdded(p string) {
	t.addName(p)
	t.edits = append(t.edits, edit{path: p})
}

// discard moves a file to the trash.
func (t *tree) discard(p string) error {
	if _, err := t.spell(p); err != nil {
		return problem.Problem{
			Path: nfc(p), Text: "Not removed: a link leads out of the project to it.", Fix: "Remove it in your file manager.",
		}
	}
	trashed, err := t.trash.Discard(p)
	if err != nil {
		return err
	}
	t.dropName(p)
	t.edits = append(t.edits, edit{path: p, trashed: trashed})
	return nil
}

// revert takes edits back, the last first. It destroys nothing: an added file
// may have been painted on since, so it goes to the trash.
func (t *tree) revert(edits []edit) error {
	var errs []error
	for _, e := range slices.Backward(edits) {
		switch {
		case e.folder && t.isFile(e.path): // A file has taken its name.
		case e.folder:
			_ = t.root.Remove(e.path) // A folder that has gained other files stays.
		case e.undo != nil:
			errs = append(errs, e.undo())
		case e.trashed != "":
			errs = append(errs, t.restore(e))
		case t.isFile(e.path):
			errs = append(errs, t.discard(e.path))
		}
	}
	return errors.Join(errs...)
}

func (t *tree) restore(e edit) error {
	to, err := t.spell(e.path)
	if err != nil {
		return err
	}
	if err := t.makeFolder(path.Dir(to)); err != nil {
		return err
	}
	to = t.freeName(to)
	if err := t.root.Rename(e.trashed, to); err != nil {
		return problem.Problem{Path: nfc(e.path), Text: "It cannot be put back: " + err.Error() + ".", Fix: "Look for it in " + project.TrashDir + "."}
	}
	t.noteAdded(to)
	return nil
}
