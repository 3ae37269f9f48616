package ui

import (
	"context"
	"strings"

	"spritekiln/app/workspace"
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
		if err := r.apply(h.ws, step); err != nil {
			return nil, err
		}
		back := r.opposite()
		taken := back.next(h.ws.State())
		return func() { h.frame.toast.show(r.past+" "+step.Name+".", back.verb, func() { back.take(h, taken) }) }, nil
	})
}
