package publish

import (
	"context"
	"path"
	"slices"

	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
)

// Start publishes. It asks only about what would be removed, or about someone
// else's work that is in the way.
func (v *View) Start() { v.start(pipeline.PublishOptions{}) }

func (v *View) start(o pipeline.PublishOptions) {
	if v.starting {
		return
	} else if s := v.desk.Workspace().State(); s.Activity == workspace.Idle && !s.Blocked() && len(s.Result.Entries) == 0 {
		v.desk.Say("There is nothing to publish yet. Drop art on a zone in the Library.")
		return
	}
	v.starting = true
	v.desk.Go(func(context.Context) (func(), error) {
		removals, _ := v.desk.Workspace().Removals() // The publish reports a lock that cannot be read.
		return func() {
			if v.starting = false; len(removals) == 0 {
				v.run(o)
			} else {
				v.askRemovals("You removed these from the project, so players lose them. A rollback brings them back.", removals, o)
			}
		}, nil
	})
}

func (v *View) run(o pipeline.PublishOptions) {
	v.starting = true
	v.desk.Go(func(ctx context.Context) (func(), error) {
		p := v.desk.Workspace().Publish(ctx, o)
		return func() {
			switch v.starting = false; {
			case p == nil:
			case p.Outcome != nil && len(p.Outcome.Conflicts) > 0:
				v.askConflicts(p.Outcome.Conflicts, o)
			case p.Outcome != nil && len(p.Outcome.Removals) > 0:
				o.AllowRemovals = true
				v.askRemovals("These are live, but not on this computer, and may be someone else's work. "+
					"To keep them, cancel and add their art to the project.", p.Outcome.Removals, o)
			case v.state.Publication != p: // The artist has gone to another page.
				headline, _, _ := ending(p)
				v.desk.Say(headline + ".")
			}
		}, nil
	})
}

func (v *View) askRemovals(why string, files []string, o pipeline.PublishOptions) {
	ask.Confirm(v.desk.Window(), "Take "+size.Plural(len(files), "file")+" out of the release?", why, files,
		ask.Danger("Remove and publish", func() { v.run(o) }))
}

func (v *View) askConflicts(conflicts []lock.Conflict, o pipeline.PublishOptions) {
	var lines []string
	for _, c := range conflicts {
		lines = append(lines, c.Key)
		for _, key := range c.Mine {
			lines = append(lines, "      yours: "+path.Base(key))
		}
		for _, key := range c.Theirs {
			lines = append(lines, "      theirs: "+path.Base(key))
		}
	}
	answer := &o.Keep
	if o.Keep == lock.Both { // The sheets that were joined stay so.
		answer = &o.Rest
	}
	keep := func(side lock.Side) func() { return func() { *answer = side; v.run(o) } }
	text := "Keep mine replaces their work in the game. Keep theirs publishes the rest of yours. Either way your files stay as they are."
	answers := []*widget.Button{kit.Button("Keep theirs", nil, keep(lock.Theirs)), kit.Button("Keep mine", nil, keep(lock.Mine))}
	if o.Keep != lock.Both && slices.ContainsFunc(conflicts, lock.Conflict.Joinable) {
		text = "Where you changed different sprites of one sheet, Keep both packs yours onto theirs. " + text
		answers = append(answers, kit.Primary("Keep both", nil, keep(lock.Both)))
	}
	ask.Confirm(v.desk.Window(), "Someone else has published changes to these too", text, lines, answers...)
}
