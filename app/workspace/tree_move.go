package workspace

import (
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path"
	"slices"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// whole runs do, and takes back what it did if it fails. Its undo and its redo are whole too.
func (t *tree) whole(do func() error) error {
	start := len(t.edits)
	err := do()
	edits := slices.Clone(t.edits[start:])
	if err != nil {
		_, stuck := t.revert(edits)
		err = errors.Join(err, stuck)
	}
	t.edits = t.edits[:start]
	if err != nil || len(edits) == 0 {
		return err
	}
	t.note(func(t *tree) error {
		return t.whole(func() error {
			for _, takeBack := range slices.Backward(edits) {
				if err := takeBack(t); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return nil
}

// move renames a file or a folder, and never replaces one.
func (t *tree) move(from, to string) error {
	from, err := t.spell(from)
	if err == nil {
		to, err = t.spell(to)
	}
	if err == nil {
		err = t.makeFolder(path.Dir(to))
	}
	if err != nil {
		return err
	}
	info, err := t.root.Lstat(from)
	if err != nil {
		return problem.Refusal(nfc(from), "Nothing was moved: it is no longer there.", "Look at the folder again.")
	}
	// Some disks answer for the new name with the file itself, if only its capitals change.
	if there, err := t.root.Lstat(to); err == nil && (format.Fold(from) != format.Fold(to) || !os.SameFile(info, there)) {
		return problem.Refusal(nfc(from), "Nothing was moved: there is already a "+nfc(to)+".", "Rename or remove that first.")
	}
	if err := t.trash.Rename(from, to); err != nil {
		fault := problem.From(err)[0]
		return problem.Refusal(nfc(from), "Nothing was moved, because this could not be: "+fault.Text+".", fault.Fix)
	}
	t.dropName(from)
	t.addName(to)
	if info.IsDir() {
		clear(t.listings)
	}
	t.note(func(t *tree) error { return t.move(to, from) })
	return nil
}

// noteMade is for files that were moved by hand. An undo leaves them, and the rename is offered
// again. Past a publish nothing would offer it, so they go back to where their settings are.
func (t *tree) noteMade(places map[string]string, published func() bool) {
	t.note(func(t *tree) error {
		if !published() {
			t.note(func(t *tree) error {
				t.noteMade(places, published)
				return nil
			})
			return nil
		}
		var renamed []string
		for old, place := range places {
			for old, place = path.Dir(old), path.Dir(place); !t.exists(old); old, place = path.Dir(old), path.Dir(place) {
				renamed = append(renamed, place)
			}
		}
		for _, old := range slices.Sorted(maps.Keys(places)) {
			if err := t.move(places[old], old); err != nil {
				return err
			}
		}
		slices.Sort(renamed)
		for _, folder := range slices.Backward(slices.Compact(renamed)) {
			t.removeIfEmpty(folder)
		}
		return nil
	})
}

// write gives a small file new bytes. What it had goes to the trash.
func (t *tree) write(file string, data []byte) error {
	file, err := t.spell(file)
	if err != nil {
		return err
	}
	old, err := t.root.Stat(file)
	if err == nil && old.Mode().Perm()&0o222 == 0 {
		return problem.Refusal(nfc(file), "It is read-only.", "Check it out, or make it writable.")
	}
	partial := path.Join(path.Dir(file), "."+rand.Text()+".tmp")
	defer t.root.Remove(partial) //nolint:errcheck // It is gone unless something failed, and that is reported.
	err = t.root.WriteFile(partial, data, 0o666)
	if err == nil && old != nil {
		err = t.discard(file)
	}
	if err == nil {
		err = t.trash.Rename(partial, file)
	}
	if err == nil {
		t.noteAdded(file)
	}
	return err
}
