package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Choice settles a clash.
type Choice int

// The choices.
const (
	Skip Choice = iota
	Replace
	KeepBoth
)

// Clash is a dropped file whose name is taken.
type Clash struct {
	// Path is the taken name, in the project.
	Path string
	// Old and New are the two files on disk.
	Old, New string
	Choice   Choice
}

// Import is a drop with a place for every file.
type Import struct {
	// Clashes wait for the artist's choices.
	Clashes []*Clash

	copies    []planned
	identical int
	skipped   problem.List
}

type planned struct {
	incoming
	clash *Clash
}

// Receipt says what an import did.
type Receipt struct {
	// Copied holds the project paths of the new files.
	Copied []string
	// Identical counts the files that were there already.
	Identical int
	Skipped   problem.List
	// Step undoes it. It is nil when nothing was copied.
	Step *Step

	placer project.Placer
}

// Groups returns the groups that files were copied to.
func (r Receipt) Groups() []string {
	groups := map[string]bool{}
	for _, p := range r.Copied {
		groups[r.placer.Of(p).Group] = true
	}
	return slices.Sorted(maps.Keys(groups))
}

// Plan gives the drop's loose files a folder, and finds the clashes.
func (w *Workspace) Plan(d *Drop, folder string) (*Import, error) {
	if len(d.loose) > 0 && !format.SafePath(folder) {
		return nil, problem.Problem{Path: folder, Text: "That is not a folder in the project.", Fix: "Choose another."}
	}
	t, err := openTree(w.dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	files := slices.Clone(d.laidOut)
	for _, f := range d.loose {
		files = append(files, incoming{f.from, under(folder, f.to)})
	}
	settings := w.State().Project.Settings
	plan := &Import{skipped: slices.Clone(d.Skipped)}
	claimed := map[string]incoming{}
	for _, f := range files {
		if !usualType(f.to) && !settings.Treatment(f.to).Publish {
			plan.skipped = append(plan.skipped, unwantedType(f.to))
			continue
		}
		f.to, err = t.spell(f.to)
		if err != nil {
			return nil, err
		}
		id := identity(f.to)
		other, taken := claimed[id]
		if old := t.namesake(f.to); !taken && old != "" {
			other = incoming{t.disk(old), old}
			taken = true
		}
		switch {
		case !taken:
			claimed[id] = f
			plan.copies = append(plan.copies, planned{incoming: f})
		case sameContent(other.from, f.from):
			plan.identical++
		default:
			clash := &Clash{Path: other.to, Old: other.from, New: f.from}
			plan.copies = append(plan.copies, planned{f, clash})
			plan.Clashes = append(plan.Clashes, clash)
		}
	}
	return plan, nil
}

func sameContent(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	x, errA := os.ReadFile(a)
	y, errB := os.ReadFile(b)
	return errA == nil && errB == nil && digest.Of(x) == digest.Of(y)
}

// Copy carries out an import. A file that is replaced goes to the trash. On an
// error the receipt still tells, and can undo, what was done before it.
func (w *Workspace) Copy(ctx context.Context, plan *Import) (Receipt, error) {
	r := Receipt{Identical: plan.identical, Skipped: plan.skipped, placer: w.State().Project.Settings.Placer()}
	step, err := w.change(func(t *tree) (string, error) {
		err := t.copyAll(ctx, plan.copies, &r)
		return "adding " + size.Plural(len(r.Copied), "file"), err
	})
	r.Step = step
	return r, err
}

func (t *tree) copyAll(ctx context.Context, copies []planned, r *Receipt) error {
	for _, c := range copies {
		if err := ctx.Err(); err != nil {
			return err
		}
		copied, err := t.copyFile(c)
		if unread, ok := errors.AsType[unreadable](err); ok {
			r.Skipped = append(r.Skipped, unread.Problem)
		} else if err != nil {
			return err
		}
		if copied != "" {
			r.Copied = append(r.Copied, copied)
		}
	}
	return nil
}

// unreadable is a fault of one dropped file, which does not stop the others.
type unreadable struct{ problem.Problem }

// copyFile returns the file's project path, or "" if it was not copied.
func (t *tree) copyFile(c planned) (string, error) {
	// The name may have been taken since the plan was made. Nobody agreed to
	// replace that file, so both are kept.
	choice := KeepBoth
	if c.clash != nil {
		choice = c.clash.Choice
	}
	if choice == Skip {
		return "", nil
	}
	to, err := t.spell(c.to)
	if err != nil {
		return "", err
	}
	partial, err := t.copyHidden(c.from, to)
	if err != nil {
		return "", err
	}
	defer t.root.Remove(partial) //nolint:errcheck // It is gone unless something failed, and that is reported.
	if old := t.namesake(to); choice == Replace && t.isFile(old) {
		if err := t.discard(old); err != nil {
			return "", err
		}
		// The game knows the sprite by the old spelling.
		to = format.Stem(old) + path.Ext(to)
		if format.Fold(to) == format.Fold(old) {
			to = old
		}
	}
	to = t.freeName(to)
	if err := t.root.Rename(partial, to); err != nil {
		return "", err
	}
	t.noteAdded(to)
	return nfc(to), nil
}

// copyHidden copies a file to a hidden name beside to, so that no build sees half of it.
func (t *tree) copyHidden(from, to string) (string, error) {
	src, err := os.Open(from)
	if err != nil {
		return "", unreadable{problem.Problem{
			Severity: problem.Warning, Path: path.Base(to), Text: "Not copied: it cannot be read.", Fix: problem.From(err)[0].Fix,
		}}
	}
	defer src.Close()
	if err := t.makeFolder(path.Dir(to)); err != nil {
		return "", err
	}
	partial := path.Join(path.Dir(to), "."+rand.Text()+".tmp")
	dst, err := t.root.Create(partial)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(dst, src)
	err = errors.Join(err, dst.Close())
	if err != nil {
		return "", errors.Join(err, t.root.Remove(partial))
	}
	return partial, nil
}

// freeName numbers a taken name in brackets: a bare number would make the file
// a frame of an animation. It asks the disk too, since a rename overwrites in
// silence, and a file may have been saved since its folder was listed.
func (t *tree) freeName(p string) string {
	free := p
	for n := 2; t.namesake(free) != "" || t.exists(free); n++ {
		free = fmt.Sprintf("%s (%d)%s", format.Stem(p), n, path.Ext(p))
	}
	return free
}

// AddGroup makes a folder in a category. A faction gets one in each category
// that has factions.
func (w *Workspace) AddGroup(category Category, name string) (*Step, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	parents := []string{category.Name}
	if category.HasFactions() {
		usual := usualCategories(w.State().Project.Settings)
		parents = slices.DeleteFunc(budget.FactionCategories(), func(c string) bool {
			return c != category.Name && !slices.Contains(usual, c)
		})
	}
	return w.change(func(t *tree) (string, error) {
		for _, parent := range parents {
			file, err := t.spell(path.Join(parent, nfc(name), project.UnitFile))
			if err == nil {
				err = t.makeFolder(path.Dir(file))
			}
			if err != nil {
				return "", err
			}
		}
		return "adding " + name, nil
	})
}
