package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Copy carries out an import. A file that is replaced goes to the trash. On an
// error the receipt still tells, and can undo, what was done before it.
func (w *Workspace) Copy(ctx context.Context, plan *Import) (Receipt, error) {
	settings := w.State().Project.Settings
	r := Receipt{Identical: len(plan.identical), Skipped: plan.skipped, placer: settings.Placer(), sidecars: map[string]project.Sidecar{}}
	var landed []*planned
	step, err := w.change(func(t *tree) (name string, err error) {
		landed, err = t.copyAll(ctx, plan.copies, &r)
		w.withdrawOnUndo(t, r.newNames)
		for _, c := range plan.identical {
			if t.isFile(c.to) {
				landed = append(landed, c.at(nfc(c.to)))
				err = errors.Join(err, t.offerSidecar(c.incoming, &r))
			}
		}
		rules := settingsFor(settings.WithSidecars(r.sidecars), landed, plan.FPS)
		if len(rules) > 0 {
			err = errors.Join(err, t.editSettings(rules))
		}
		if err == nil {
			r.Rules = rules
		}
		return "adding " + size.Plural(cmp.Or(len(r.Copied), len(landed)), "file"), err
	})
	r.Step = step
	for _, c := range landed {
		if c.sheet != nil {
			r.Sheets = append(r.Sheets, c.sheet)
		}
	}
	r.Likely = likelySheets(settings.WithSidecars(r.sidecars), landed)
	return r, err
}

// copyAll returns the files that were copied, at the paths that they were given.
func (t *tree) copyAll(ctx context.Context, copies []*planned, r *Receipt) (landed []*planned, err error) {
	for _, c := range copies {
		if err := ctx.Err(); err != nil {
			return landed, err
		}
		copied, err := t.copyFile(c, r)
		if unread, ok := errors.AsType[unreadable](err); ok {
			r.Skipped = append(r.Skipped, unread.Problem)
		} else if err != nil {
			return landed, err
		}
		if copied != "" {
			r.Copied = append(r.Copied, copied)
			landed = append(landed, c.at(copied))
		}
	}
	return landed, nil
}

// unreadable is a fault of one dropped file, which does not stop the others.
type unreadable struct{ problem.Problem }

// copyFile returns the file's project path, or "" if it was not copied.
func (t *tree) copyFile(c *planned, r *Receipt) (string, error) {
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
	partial, err := t.copyHidden(c.incoming, to)
	if err != nil {
		return "", err
	}
	defer t.root.Remove(partial) //nolint:errcheck // It is gone unless something failed, and that is reported.
	replaced := ""
	if old := t.namesake(to); choice == Replace && t.isFile(old) {
		replaced = old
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
	if err := t.trash.Rename(partial, to); err != nil {
		return "", err
	}
	t.noteAdded(to)
	if to != replaced {
		r.newNames = append(r.newNames, nfc(to))
	}
	return nfc(to), t.bringSidecar(c.incoming, to, replaced, r)
}

// copyHidden copies a file to a hidden name beside to, so that no build sees half of it.
func (t *tree) copyHidden(from incoming, to string) (string, error) {
	src, err := from.open()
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

// freeName marks a taken name as a copy: a number alone would make the file
// a frame of an animation. It asks the disk too, since a rename overwrites in
// silence, and a file may have been saved since its folder was listed.
func (t *tree) freeName(p string) string {
	free := p
	for n := 2; t.namesake(free) != "" || t.exists(free); n++ {
		free = fmt.Sprintf("%s (copy %d)%s", format.Stem(p), n, path.Ext(p))
	}
	return free
}
