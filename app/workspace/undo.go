package workspace

import (
	"slices"
	"strings"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// Step is one change that can be taken back. Taking it back is a step too, of the
// same name, and taking that back is a redo.
type Step struct {
	// Name follows the words "Undo" and "Redo", as in "adding 3 files".
	Name  string
	edits []edit
	// publishes is how often the folder had published when the step was made.
	publishes int
}

// change runs do, which names what it did, and makes that a step. The step is
// nil if nothing was done.
func (w *Workspace) change(do func(*tree) (name string, err error)) (*Step, error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	step, err := w.record(do)
	if step != nil {
		w.done = append(w.done, step)
		w.undone = nil
		w.showSteps()
	}
	return step, err
}

func (w *Workspace) record(do func(*tree) (name string, err error)) (*Step, error) {
	t, err := openTree(w.dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	publishes := workdir.Publishes(w.dir)
	name, err := do(t)
	if len(t.edits) == 0 {
		return nil, err
	}
	return &Step{name, t.edits, publishes}, err
}

func (w *Workspace) showSteps() {
	w.update(func(s *State) {
		s.Undo = latest(w.done)
		s.Redo = latest(w.undone)
	})
	w.Refresh()
}

func latest(steps []*Step) *Step {
	if len(steps) == 0 {
		return nil
	}
	return steps[len(steps)-1]
}

// Published reports whether the folder has published since a step, from the window or
// from kiln. Taking the step back then changes what players have, so ask first.
func (w *Workspace) Published(step *Step) bool { return workdir.Publishes(w.dir) != step.publishes }

// publishedSince returns a test of whether the folder has published after now.
func (t *tree) publishedSince() func() bool {
	publishes := workdir.Publishes(t.dir)
	return func() bool { return workdir.Publishes(t.dir) != publishes }
}

// Undo takes a step back. It does nothing the second time, but whatever was refused
// stays in the step, to be tried again.
func (w *Workspace) Undo(step *Step) error { return w.reverse(step, &w.done, &w.undone) }

// Redo takes back the undoing that [State.Redo] names. It does nothing the second time.
func (w *Workspace) Redo(step *Step) error { return w.reverse(step, &w.undone, &w.done) }

func (w *Workspace) reverse(step *Step, from, to *[]*Step) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	i := slices.Index(*from, step)
	if i < 0 {
		return nil
	}
	defer w.showSteps()
	opposite, err := w.record(func(t *tree) (_ string, err error) {
		step.edits, err = t.revert(step.edits)
		return step.Name, err
	})
	if len(step.edits) == 0 {
		*from = slices.Delete(*from, i, i+1)
	}
	if opposite != nil {
		*to = append(*to, opposite)
	}
	return err
}

// Waiting reports whether a step is still to be undone or redone.
func (w *Workspace) Waiting(step *Step) bool {
	w.changing.Lock()
	defer w.changing.Unlock()
	return slices.Contains(w.done, step) || slices.Contains(w.undone, step)
}

// Skip forgets a step, so that one that is refused does not bar the way to the others.
func (w *Workspace) Skip(step *Step) {
	w.changing.Lock()
	defer w.changing.Unlock()
	isIt := func(s *Step) bool { return s == step }
	w.done = slices.DeleteFunc(w.done, isIt)
	w.undone = slices.DeleteFunc(w.undone, isIt)
	w.showSteps()
}

// Edit changes the settings and sidecars, and keeps their comments. The step is named
// after done, the sentence that confirms it.
func (w *Workspace) Edit(done string, changes ...project.Change) (*Step, error) {
	first, _, _ := strings.Cut(done, ". ")
	return w.change(func(t *tree) (string, error) {
		return "“" + strings.TrimSuffix(first, ".") + "”", t.editSettings(changes)
	})
}

func (t *tree) editSettings(changes []project.Change) error {
	undo, err := project.EditWithUndo(t.dir, changes...)
	if undo != nil {
		t.onUndo(undo, func(t *tree) error { return t.editSettings(changes) })
	}
	return err
}
