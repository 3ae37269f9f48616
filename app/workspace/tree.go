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

// edit takes back one thing that was done. It works through the tree that it is
// given, which so learns how to do that thing again.
type edit func(*tree) error

func openTree(dir string) (*tree, error) {
	trash, err := workdir.OpenTrash(dir)
	if err != nil {
		return nil, err
	}
	return &tree{dir: dir, root: trash.Root, listings: map[string]map[string][]string{}, trash: trash}, nil
}

func (t *tree) close() { t.trash.Close() }

func (t *tree) note(e edit) { t.edits = append(t.edits, e) }

// onUndo notes something that the engine did. again does it anew, and notes it anew.
func (t *tree) onUndo(undo func() error, again edit) {
	t.note(func(t *tree) error {
		err := undo()
		if err == nil {
			t.note(again)
		}
		return err
	})
}

func (t *tree) disk(p string) string { return filepath.Join(t.dir, filepath.FromSlash(p)) }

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
	t.addName(folder)
	t.note(func(t *tree) error {
		t.removeIfEmpty(folder)
		return nil
	})
	return nil
}

// removeIfEmpty leaves a folder that holds anything, and a file that has taken its name.
func (t *tree) removeIfEmpty(folder string) {
	if t.isFile(folder) || t.root.Remove(folder) != nil {
		return
	}
	t.dropName(folder)
	t.note(func(t *tree) error { return t.makeFolder(folder) })
}

// noteAdded has an undo move the file to the trash, as it may have been painted on since.
func (t *tree) noteAdded(p string) {
	t.addName(p)
	t.note(func(t *tree) error {
		if !t.isFile(p) {
			return nil
		}
		return t.discard(p)
	})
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
	t.note(func(t *tree) error { return t.restore(p, trashed) })
	return nil
}

// revert takes edits back, the last first. It destroys nothing. It returns the edits that
// were refused, in their order. One that only warns has done all that it can.
func (t *tree) revert(edits []edit) (refused []edit, err error) {
	var errs []error
	for _, takeBack := range slices.Backward(edits) {
		err := takeBack(t)
		errs = append(errs, err)
		if problem.From(err).Failed() {
			refused = append(refused, takeBack)
		}
	}
	slices.Reverse(refused)
	return refused, errors.Join(errs...)
}

func (t *tree) restore(p, trashed string) error {
	to, err := t.spell(p)
	if err != nil {
		return err
	}
	if err := t.makeFolder(path.Dir(to)); err != nil {
		return err
	}
	// A picture and its working file may share a name.
	if other := t.namesake(to); t.exists(to) || project.IsWorkingFile(other) == project.IsWorkingFile(to) {
		to = t.freeName(to)
	}
	if err := t.trash.Rename(trashed, to); err != nil {
		return problem.Problem{Path: nfc(p), Text: "It cannot be put back: " + err.Error() + ".", Fix: "Look for it in " + project.TrashDir + "."}
	}
	t.addName(to)
	t.note(func(t *tree) error {
		if !t.exists(to) {
			return nil
		}
		return t.discard(to)
	})
	return nil
}
