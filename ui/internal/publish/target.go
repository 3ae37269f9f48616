package publish

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/upload"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
)

// targetCard is the card of where a publish goes. It runs one job there at a time.
type targetCard struct {
	view          *View
	card          fyne.CanvasObject
	facts         *fyne.Container
	change, check *widget.Button
	busy          *fyne.Container
	doing         *kit.Text
	// stop is nil while there is no job.
	stop context.CancelFunc
}

func newTarget(v *View) *targetCard {
	c := &targetCard{view: v, facts: kit.Column(look.Gap), doing: kit.Body("").In(look.Accent).Elastic()}
	c.change = kit.Button("Change…", nil, func() { v.askTargetDetails(v.state.Project.Settings.Target) })
	c.check = kit.Button("Is my art live?", look.CloudIcon, func() { c.verify(pipeline.VerifyOptions{}) })
	c.busy = kit.Row(look.Gap, kit.Grow(c.doing), kit.Button("Stop", nil, func() { c.stop() }))
	c.busy.Hide()
	c.card = kit.Card(kit.Row(look.Gap, kit.Grow(kit.Heading("Target")), c.change), c.facts, c.check, c.busy)
	return c
}

func (c *targetCard) set(s workspace.State) {
	desk, t := c.view.desk, s.Project.Settings.Target
	kit.EnableIf(!s.Publishing(), c.change, c.check)
	fact := func(label, value string, more ...fyne.CanvasObject) {
		c.facts.Add(kit.Row(look.Gap, append([]fyne.CanvasObject{kit.Grow(kit.Column(0, kit.Caption(label), kit.Body(value).Elastic()))}, more...)...))
	}
	c.facts.Objects = nil
	switch address, err := pipeline.AddressOf(s.Project); {
	case err != nil:
		c.facts.Add(kit.ProblemRow(problem.From(err)[0]))
	case address.IsFolder():
		fact("A folder", t.To, kit.Quiet(reveal.Label(), nil, func() { desk.ShowOnDisk(address.Folder) }))
	default:
		fact(kindOf(t)+" bucket", address.String())
		if t.Endpoint != "" {
			fact("Endpoint", address.Endpoint)
		}
		if s.History != nil {
			c.facts.Add(c.keysRow(s.History.Keys))
		}
	}
	if t.PublicURL != "" {
		fact("Players fetch from", t.PublicURL)
	}
}

func (c *targetCard) keysRow(place keys.Place) fyne.CanvasObject {
	words := kit.NewParagraph("The keys are "+string(place)+".", look.Muted)
	if place == keys.Memory || place == keys.Nowhere {
		words.Set(words.String(), look.Warn)
	}
	forget := kit.Quiet("Forget", nil, func() {
		c.view.desk.Go(func(context.Context) (func(), error) { return nil, c.view.desk.Workspace().ForgetKeys() })
	})
	forget.Hidden = place != keys.Memory && place != keys.Keyring
	return kit.Row(look.Gap, kit.Grow(words), forget)
}

// job runs work at the target, with a line that says so and a way to stop it.
func (c *targetCard) job(label string, work func(context.Context) (then func(), err error)) {
	if c.stop != nil || c.view.state.Publishing() {
		c.view.desk.Say("The target is busy. Try again when that has finished.")
		return
	}
	stopped, stop := context.WithCancel(context.Background())
	c.doing.SetText(label + "…")
	c.setJob(stop)
	c.view.desk.Go(func(ctx context.Context) (func(), error) {
		defer context.AfterFunc(ctx, stop)()
		then, err := work(stopped)
		return func() {
			stop()
			if c.setJob(nil); err == nil {
				then()
			}
		}, err
	})
}

func (c *targetCard) setJob(stop context.CancelFunc) {
	c.stop = stop
	kit.ShowIf(stop != nil, c.busy)
	kit.ShowIf(stop == nil, c.check)
	c.view.content.Refresh()
}

func (c *targetCard) verify(o pipeline.VerifyOptions) {
	desk := c.view.desk
	var said time.Time
	o.Progress = func(e progress.Event) {
		if e.Stage == progress.Upload && time.Since(said) > 250*time.Millisecond {
			said = time.Now()
			desk.Do(func() { c.doing.SetText("Checking " + size.Count(e.Done) + " of " + size.Count(e.Total) + "…") })
		}
	}
	c.job("Checking", func(ctx context.Context) (func(), error) {
		found, err := desk.Workspace().Verify(ctx, o)
		return func() { c.report(found, o) }, err
	})
}

func (c *targetCard) report(found *pipeline.Verified, o pipeline.VerifyOptions) {
	w, subject := c.view.desk.Window(), "your art"
	if len(o.Names) > 0 {
		subject = o.Names[0]
	}
	if problems := found.Problems(); len(problems) > 0 {
		var repair []*widget.Button
		if !o.Repair && slices.ContainsFunc(found.Findings, func(f upload.Finding) bool { return f.Fault == upload.WrongHeaders }) {
			repair = append(repair, kit.Button("Repair headers", nil, func() { o.Repair = true; c.verify(o) }))
		}
		ask.Tell(w, "Players do not get "+subject+" as it should be", problems, repair...)
		return
	}
	title, text := "Yes, "+subject+" is live", fmt.Sprintf("%s of release %d: the same here and in the target", size.Plural(found.Checked, "file"), found.Number)
	switch {
	case found.Number == 0:
		title, text = "Nothing is live yet", "There is no art here, and no release in the target."
	case found.PublicURL == "":
		text += ". Give the target a public URL to check what players are served too."
	default:
		text += ", and at " + found.PublicURL + "."
	}
	ask.Dialog(w, title, kit.NewParagraph(text, look.Ink), kit.Primary("OK", nil, nil))
}
