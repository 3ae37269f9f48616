package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Step is one change that can be taken back.
type Step struct {
	// Name follows the word "Undo", as in "adding 3 files".
	Name   string
	revert func(*tree) error
}

// change runs do, which names what it did, and makes that a step. The step is
// nil if nothing was done.
func (w *Workspace) change(do func(*tree) (name string, err error)) (*Step, error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	t, err := openTree(w.dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	name, err := do(t)
	edits := t.edits
	if len(edits) == 0 {
		return nil, err
	}
	step := &Step{name, func(t *tree) error { return t.revert(edits) }}
	w.setSteps(append(w.steps, step))
	return step, err
}

func (w *Workspace) setSteps(steps []*Step) {
	w.steps = steps
	w.update(func(s *State) {
		if s.Undo = nil; len(steps) > 0 {
			s.Undo = steps[len(steps)-1]
		}
	})
	w.Refresh()
}

// Undo takes a step back. It does nothing the second time.
func (w *Workspace) Undo(step *Step) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	i := slices.Index(w.steps, step)
	if i < 0 {
		return nil
	}
	t, err := openTree(w.dir)
	if err != nil {
		return err
	}
	defer t.close()
	defer func() { w.setSteps(slices.Delete(w.steps, i, i+1)) }()
	return step.revert(t)
}

// Edit changes the settings file, and keeps its comments.
func (w *Workspace) Edit(changes ...project.Change) (*Step, error) {
	return w.change(func(t *tree) (string, error) {
		return "the change of settings", t.rewrite(project.SettingsFile, true, func() error { return project.Edit(w.dir, changes...) })
	})
}

// rewrite notes what write does to one of Spritekiln's own files. needed says
// whether an undo is incomplete without it.
func (t *tree) rewrite(name string, needed bool, write func() error) error {
	before, err := os.ReadFile(t.disk(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	if after, err := os.ReadFile(t.disk(name)); err == nil && !bytes.Equal(before, after) {
		t.edits = append(t.edits, edit{path: name, before: before, after: after, needed: needed})
	}
	return nil
}

// unwrite puts such a file back, unless that would lose a later change to it.
func (t *tree) unwrite(e edit) error {
	switch now, _ := os.ReadFile(t.disk(e.path)); {
	case !bytes.Equal(now, e.after) && !e.needed:
		return nil
	case !bytes.Equal(now, e.after):
		return problem.Problem{
			Severity: problem.Warning, Path: e.path, Text: "It was left as it is, because it has changed again since.",
			Fix: "Check that it says what you want.",
		}
	case e.before == nil:
		return t.root.Remove(e.path)
	}
	return os.WriteFile(t.disk(e.path), e.before, 0o666)
}
