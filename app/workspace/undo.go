package workspace

import (
	"slices"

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
		s.Undo = nil
		if len(steps) > 0 {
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
		return "the change of settings", t.editSettings(changes)
	})
}

func (t *tree) editSettings(changes []project.Change) error {
	undo, err := project.EditWithUndo(t.dir, changes...)
	if undo != nil {
		t.onUndo(undo)
	}
	return err
}
