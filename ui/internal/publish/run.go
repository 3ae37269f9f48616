package publish

import (
	"context"
	"fmt"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/workdir"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// Start publishes. It asks only about what would be removed, or about someone
// else's work that is in the way.
func (v *View) Start() { v.start(workspace.Request{}) }

func (v *View) start(r workspace.Request) {
	s := v.host.Workspace().State()
	if s.Activity == workspace.Idle && !s.Blocked() && s.Empty() && s.Outlook.Pending() == 0 {
		v.host.Say("There is nothing to publish yet. Drop art on a zone in the Library.")
		return
	}
	r.Message = v.stages.message.Typed()
	if offers := s.Renames(); len(offers) > 0 {
		v.askRenamedByHand(offers, r)
	} else {
		v.run(r)
	}
}

func (v *View) run(r workspace.Request) {
	if v.starting {
		return
	}
	v.starting = true
	v.host.Go(func(ctx context.Context) (func(), error) {
		p := v.host.Workspace().Publish(ctx, r)
		return func() { v.ended(p) }, nil
	})
}

func (v *View) ended(p *workspace.Publication) {
	v.starting = false
	if p.Live() && v.stages.message.Typed() == p.Request.Message {
		v.stages.message.SetText("")
	}
	switch {
	case p == nil:
	case p.Asks() && len(p.Outcome.Plan.Questions) > 0:
		questions := p.Outcome.Plan.Questions
		changes := slices.DeleteFunc(slices.Clone(questions), isRemoval)
		removals := slices.DeleteFunc(slices.Clone(questions), func(q merge.Question) bool { return !isRemoval(q) })
		v.askQuestions(p.Outcome, append(changes, removals...), p.Request)
	case p.Asks() && len(renamesAmong(p.Outcome)) > 0:
		v.askRenames(p.Outcome, p.Request)
	case p.Asks():
		v.askRemovals(p.Outcome.Removals, p.Request)
	case v.state.Publication != p: // The artist has gone to another page.
		headline, _, _ := ending(p)
		v.host.Say(headline + ".")
	}
}

// isRemoval reports whether keeping mine would remove someone's work. Each such question
// is asked by itself, after the others.
func isRemoval(q merge.Question) bool { return q.Here == "" }

// askQuestions asks about one file after another, and then publishes with the answers.
func (v *View) askQuestions(p *pipeline.Published, left []merge.Question, r workspace.Request) {
	if len(left) == 0 {
		v.run(r)
		return
	}
	q := left[0]
	all := kit.NewCheck("Do the same for the rest, without looking", nil)
	all.Hidden = len(left) == 1 || isRemoval(q) || isRemoval(left[1])
	keep := func(side merge.Side) func() {
		return func() {
			answered := 1
			for all.Checked && answered < len(left) && !isRemoval(left[answered]) {
				answered++
			}
			v.askQuestions(p, left[answered:], r.Keeping(side, left[:answered]...))
		}
	}
	body := kit.Column(look.Gap+look.Tight, append(v.atIssue(p, q),
		kit.NewParagraph("Players get the one that you keep. The files on this computer do not change.", look.Muted), all)...)
	title := "Which one should players get?"
	if total := len(p.Plan.Questions); total > 1 {
		title += fmt.Sprintf(" (%d of %s)", total-len(left)+1, size.Count(total))
	}
	keepMine := kit.Button("Keep mine", nil, keep(merge.Mine))
	keepTheirs := kit.Button("Keep theirs", nil, keep(merge.Theirs))
	if isRemoval(q) {
		keepMine.Text = "Remove it"
	}
	if q.To != "" {
		keepMine.Text = "Rename it anyway"
		keepTheirs.Text = "Keep both"
	}
	if q.Live == "" {
		keepTheirs.Text = "Leave it out"
	}
	ask.Dialog(v.host.Window(), title, body, ask.Cancel(), keepMine, keepTheirs)
}

// askRemovals asks first about what was removed on purpose, and then about the rest, so
// that the one yes cannot be taken for the other.
func (v *View) askRemovals(losses []workdir.Loss, r workspace.Request) {
	why := "This art was removed from the project, so players lose it. A rollback brings it back."
	asked := slices.DeleteFunc(slices.Clone(losses), func(l workdir.Loss) bool { return !l.Marked })
	if len(asked) == 0 {
		asked = losses
		why = "This art is live, and cannot stay beside your changes. It may be someone else's work. " +
			"To keep it, cancel and add it to the project."
	}
	var paths []string
	for _, loss := range asked {
		paths = append(paths, loss.Path)
	}
	ask.Confirm(v.host.Window(), "Take "+size.Plural(len(paths), "file")+" out of the release?", why, paths,
		ask.Danger("Remove and publish", func() { v.run(r.Removing(asked...)) }))
}

// AskOverwrite offers to publish some files over what is live or, given none, all that are
// known to be in the way.
func (v *View) AskOverwrite(paths ...string) {
	title := "Publish your version of " + size.Plural(len(paths), "file") + "?"
	text := "What is listed goes live with your other changes, in place of whatever the target has now."
	r := workspace.Request{Mine: paths}
	if len(paths) == 0 {
		title = "Publish over newer files?"
		text = "The files on this computer go live, even where someone else has published a later version."
		r = workspace.Request{Overwrite: true, Mine: v.state.Outlook.Held()}
	}
	ask.Confirm(v.host.Window(), title, text, r.Mine, ask.Danger("Overwrite", func() { v.start(r) }))
}

// AskReencode offers to publish without the cache.
func (v *View) AskReencode() {
	ask.Confirm(v.host.Window(), "Compress everything again?", "Nothing is taken from the cache or from the target, so it takes as long as the first time.", nil,
		kit.Primary("Compress and publish", nil, func() { v.start(workspace.Request{Reencode: true}) }))
}

func (v *View) askRepack() {
	ask.Confirm(v.host.Window(), "Pack every sheet afresh?", "Sheets may come out smaller, but players download all of them again.", nil,
		kit.Primary("Repack and publish", nil, func() { v.start(workspace.Request{Repack: true}) }))
}
