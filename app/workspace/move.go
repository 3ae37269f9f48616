package workspace

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/workdir"
)

// Moved is a rename, a move or a deletion that has been carried out.
type Moved struct {
	*move.Plan
	// Step is nil if there was nothing to do.
	Step *Step
	// Sentence says what was done, as in "Renamed archer.png to ranger.png."
	Sentence string
}

// deed is what a step does, in words.
type deed struct{ doing, done, what string }

func renaming(what, to string) deed { return deed{"renaming", "Renamed", what + " to " + to} }

// Move renames or moves files and folders, with all that belongs to them.
func (w *Workspace) Move(ctx context.Context, moves ...move.Move) (Moved, error) {
	return w.keepHouse(ctx, func(art *move.Art) (*move.Plan, error) { return art.Move(moves...) }, func(*move.Plan) deed { return describe(moves) })
}

// MoveNamed is Move for names as people type them, which [move.Art.Named] describes.
func (w *Workspace) MoveNamed(ctx context.Context, from, to string) (Moved, error) {
	return w.keepHouse(ctx, func(art *move.Art) (*move.Plan, error) { return art.Named(from, to) }, func(*move.Plan) deed { return renaming(from, to) })
}

// RenameFaction gives a faction a new name in every category.
func (w *Workspace) RenameFaction(ctx context.Context, from, to string) (Moved, error) {
	return w.keepHouse(ctx, func(art *move.Art) (*move.Plan, error) { return art.RenameFaction(from, to) },
		func(*move.Plan) deed { return renaming("the faction "+from, to) })
}

// FollowRenames completes the renames that some problems offer.
func (w *Workspace) FollowRenames(ctx context.Context, offers ...problem.Problem) (Moved, error) {
	var moves []move.Move
	for _, p := range offers {
		moves = append(moves, move.Move{From: p.Path, To: p.To, Made: true})
	}
	moved, err := w.Move(ctx, moves...)
	if err == nil {
		w.Dismiss(offers...)
	}
	return moved, err
}

// Renames returns the problems that offer to complete a rename made in the file manager.
func (s State) Renames() problem.List {
	return slices.DeleteFunc(slices.Clone(s.found), func(p problem.Problem) bool { return p.Action != problem.Move })
}

func describe(moves []move.Move) deed {
	if len(moves) == 0 {
		return deed{}
	}
	first := moves[0]
	what, folder := path.Base(first.From), path.Dir(first.To)
	inPlace := true
	for _, m := range moves {
		inPlace = inPlace && path.Dir(m.From) == path.Dir(m.To) && !m.Merge
		for folder != "." && !strings.HasPrefix(m.To, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	if len(moves) > 1 {
		what = size.Plural(len(moves), "item")
	}
	switch {
	case inPlace && len(moves) == 1:
		return renaming(what, path.Base(first.To))
	case inPlace || folder == "." && len(moves) > 1:
		return deed{"renaming", "Renamed", what}
	case len(moves) == 1 && path.Base(first.From) != path.Base(first.To):
		return deed{"moving", "Moved", first.From + " to " + first.To}
	case folder == ".":
		folder = "the project folder"
	}
	return deed{"moving", "Moved", what + " to " + folder}
}

// keepHouse makes a plan from the folder as it is now, and carries it out whole or not at all.
func (w *Workspace) keepHouse(ctx context.Context, plan func(*move.Art) (*move.Plan, error), word func(*move.Plan) deed) (m Moved, err error) {
	if w.State().Publishing() {
		return m, problem.Refusal("", "Art cannot be moved or removed during a publish.", "Wait for it, or cancel it.")
	}
	m.Step, err = w.change(func(t *tree) (string, error) {
		art, err := move.Survey(ctx, w.dir)
		if err == nil {
			m.Plan, err = plan(art)
		}
		if err != nil {
			return "", err
		}
		d := word(m.Plan)
		m.Sentence = d.done + " " + d.what + "."
		err = t.whole(func() error { return w.carryOut(ctx, t, m.Plan) })
		if err == nil && len(m.Absent) > 0 {
			t.noteAbsent(m.Absent)
		}
		return d.doing + " " + d.what, err
	})
	return m, err
}

func (w *Workspace) carryOut(ctx context.Context, t *tree, plan *move.Plan) (err error) {
	published := t.publishedSince()
	if len(plan.Made) > 0 {
		t.noteMade(plan.Made, published)
	}
	for _, step := range plan.Steps {
		if step.To == "" {
			err = t.discard(step.From)
		} else {
			err = t.move(step.From, step.To)
		}
		if err != nil {
			return err
		}
	}
	for _, folder := range plan.Emptied {
		t.removeIfEmpty(folder)
	}
	for _, file := range slices.Sorted(maps.Keys(plan.Units)) {
		if err := t.write(file, plan.Units[file]); err != nil {
			return err
		}
	}
	if len(plan.Settings) > 0 {
		err = t.editSettings(plan.Settings)
	}
	if err != nil || len(plan.Sources) == 0 {
		return err
	}
	return w.mark(ctx, t, plan, published)
}

// mark has the old names leave the release. Its undo is a move back, so that it is right
// also once the new names have been published.
func (w *Workspace) mark(ctx context.Context, t *tree, plan *move.Plan, published func() bool) error {
	if err := workdir.MarkMoved(ctx, w.dir, plan.Sources, nil); err != nil {
		return err
	}
	undo := func() error {
		handStays := !published()
		back := map[string]string{}
		var unmarked []string
		for from, to := range plan.Sources {
			if to == "" || plan.Made[from] != "" && handStays {
				unmarked = append(unmarked, from)
			} else {
				back[to] = from
			}
		}
		return workdir.MarkMoved(w.ctx, w.dir, back, unmarked)
	}
	t.onUndo(undo, func(t *tree) error { return w.mark(w.ctx, t, plan, published) })
	return nil
}

// Notes says what a move means beyond its new names, in whole sentences. It may be empty.
func (m Moved) Notes() string {
	var notes []string
	if len(m.Kept) > 0 {
		notes = append(notes, "It keeps the settings that its old place gave it: "+strings.Join(m.Kept, ", ")+".")
	}
	if m.Published && len(m.Moved) > 0 {
		notes = append(notes, "From the next publish, the game's code must use the new name.")
	}
	return strings.Join(notes, " ")
}
