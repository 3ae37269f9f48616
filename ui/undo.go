package ui

import (
	"context"
	"strings"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
)

// reversal is Undo or Redo.
type reversal struct {
	verb, past string
	apply      func(*workspace.Workspace, *workspace.Step) error
	// next is the step that the menu's item would take.
	next func(workspace.State) *workspace.Step
}

var (
	undoing = &reversal{"Undo", "Undid", (*workspace.Workspace).Undo, func(s workspace.State) *workspace.Step { return s.Undo }}
	redoing = &reversal{"Redo", "Redid", (*workspace.Workspace).Redo, func(s workspace.State) *workspace.Step { return s.Redo }}
)

func (r *reversal) opposite() *reversal {
	if r == undoing {
		return redoing
	}
	return undoing
}

// label names what the menu's item would do. h is nil while no project is open.
func (r *reversal) label(h *projectHost) string {
	if h == nil || r.next(h.state) == nil {
		return r.verb
	}
	return r.verb + " " + r.next(h.state).Name
}

// takeNext is the menu's item.
func (r *reversal) takeNext(h *projectHost) { r.take(h, r.next(h.ws.State())) }

// take asks first if that would reach back past a publish.
func (r *reversal) take(h *projectHost, step *workspace.Step) {
	switch {
	case step == nil:
		h.Say("There is nothing to " + strings.ToLower(r.verb) + ".")
	case h.ws.State().Publishing():
		h.Say(r.verb + " has to wait until the publish has ended.")
	case h.ws.Published(step):
		ask.Confirm(h.Window(), r.verb+" past a publish?",
			"You have published since. If you "+strings.ToLower(r.verb)+" "+step.Name+", players will get that change with your next publish.",
			nil, kit.Button(r.verb+" anyway", nil, func() { r.run(h, step) }))
	default:
		r.run(h, step)
	}
}

func (r *reversal) run(h *projectHost, step *workspace.Step) {
	h.Go(func(context.Context) (func(), error) {
		err := r.apply(h.ws, step)
		if err != nil && h.ws.Waiting(step) {
			return func() { r.offerAgain(h, step, err) }, nil
		}
		if err != nil {
			return nil, err
		}
		back := r.opposite()
		taken := back.next(h.ws.State())
		return func() { h.frame.toast.show(r.past+" "+step.Name+".", back.verb, func() { back.take(h, taken) }) }, nil
	})
}

// offerAgain says why a step was refused. It stays the next one unless it is skipped.
func (r *reversal) offerAgain(h *projectHost, step *workspace.Step, refusal error) {
	skip := kit.Button("Skip this step", nil, func() {
		h.Go(func(context.Context) (func(), error) {
			h.ws.Skip(step)
			return func() { h.Say("Skipped " + step.Name + ".") }, nil
		})
	})
	again := kit.Primary("Try again", nil, func() { r.run(h, step) })
	list := kit.ProblemList{Resized: func() { ask.Refit(h.Window()) }, Buttons: func(problem.List) []*kit.PushButton { return nil }}
	ask.Dialog(h.Window(), "Could not "+strings.ToLower(r.verb)+" "+step.Name, list.Rows(problem.From(refusal)), ask.Cancel(), skip, again)
}
