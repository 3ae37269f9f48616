package publish

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
)

// targetCard is the card of where a publish goes. It runs one job there at a time.
type targetCard struct {
	view                        *View
	card                        fyne.CanvasObject
	facts                       *fyne.Container
	choice                      *kit.Select
	chooser                     fyne.CanvasObject
	add, change, check, promote *kit.PushButton
	actions                     *fyne.Container
	busy                        *fyne.Container
	doing                       *kit.Text
	// stop is nil while there is no job.
	stop context.CancelFunc
}

func newTarget(v *View) *targetCard {
	c := &targetCard{view: v, facts: kit.Column(look.Gap), doing: kit.Body("").In(look.Accent).Elastic()}
	c.choice = kit.NewSelect(nil, func(string) { v.host.Workspace().ChooseTarget(v.state.TargetNames()[c.choice.SelectedIndex()]) })
	c.chooser = kit.Outlined(c.choice)
	c.add = kit.Button("Add…", nil, func() { v.askTargetDetails(workspace.TargetEdit{New: true}) })
	c.change = kit.Button("Change…", nil, v.EditTarget)
	c.check = kit.Button("Is my art live?", look.CloudIcon, func() { v.Verify(false) })
	c.promote = kit.Button("Promote…", theme.MailForwardIcon(), c.askPromotion)
	c.actions = kit.Row(look.Gap, kit.Grow(c.check), c.promote)
	c.busy = kit.Row(look.Gap, kit.Grow(c.doing), kit.Button("Stop", nil, func() { c.stop() }))
	c.busy.Hide()
	c.card = kit.Card(kit.Row(look.Gap, kit.Grow(kit.Heading("Target")), c.add, c.change), c.chooser, c.facts, c.actions, c.busy)
	return c
}

// targetLabel names a target among others. The [target] table has no name.
func targetLabel(s project.Settings, name string) string {
	switch name {
	case "":
		return "The default target"
	case s.TargetName(""):
		return name + " (default)"
	}
	return name
}

func (c *targetCard) setChoices(s workspace.State) {
	c.choice.Options = nil
	for _, name := range s.TargetNames() {
		c.choice.Options = append(c.choice.Options, targetLabel(s.Project.Settings, name))
	}
	c.choice.Selected = targetLabel(s.Project.Settings, s.ChosenName())
	kit.ShowIf(len(s.Project.Settings.Targets) > 0, c.chooser)
	kit.ShowIf(len(c.choice.Options) > 1, c.promote)
	kit.EnableIf(!s.Publishing() && c.stop == nil, c.choice, c.add, c.change, c.check, c.promote)
}

func (c *targetCard) set(s workspace.State) {
	host := c.view.host
	t := s.Target()
	c.setChoices(s)
	fact := func(label, value string, more ...fyne.CanvasObject) {
		c.facts.Add(kit.Row(look.Gap, append([]fyne.CanvasObject{kit.Grow(kit.Column(0, kit.Caption(label), kit.Body(value).Elastic()))}, more...)...))
	}
	c.facts.Objects = nil
	switch address, err := s.Address(); {
	case err != nil:
		c.facts.Add(kit.ProblemRow(problem.From(err)[0]))
	case address.IsFolder():
		fact("A folder", t.To, kit.Quiet(reveal.Label(), nil, func() { host.ShowOnDisk(address.Folder) }))
	default:
		fact(string(target.FormOf(t).Kind)+" bucket", address.String())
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
		c.view.host.Go(func(context.Context) (func(), error) { return nil, c.view.host.Workspace().ForgetKeys() })
	})
	forget.Hidden = place != keys.Memory && place != keys.Keyring
	return kit.Row(look.Gap, kit.Grow(words), forget)
}

// job runs work at the target, with a line that says so and a way to stop it.
func (c *targetCard) job(label string, work func(context.Context) (then func(), err error)) {
	if c.stop != nil || c.view.state.Publishing() {
		c.view.host.Say("The target is busy. Try again when that has finished.")
		return
	}
	stopped, stop := context.WithCancel(context.Background())
	c.doing.SetText(label + "…")
	c.setJob(stop)
	c.view.host.Go(func(ctx context.Context) (func(), error) {
		defer context.AfterFunc(ctx, stop)()
		then, err := work(stopped)
		return func() {
			stop()
			c.setJob(nil)
			if err == nil {
				then()
			}
		}, err
	})
}

func (c *targetCard) setJob(stop context.CancelFunc) {
	c.stop = stop
	kit.ShowIf(stop != nil, c.busy)
	kit.ShowIf(stop == nil, c.actions)
	c.setChoices(c.view.state)
	c.view.content.Refresh()
}

func (c *targetCard) verify(o history.VerifyOptions) {
	host := c.view.host
	var said time.Time
	o.Progress = func(e progress.Event) {
		if e.Stage == progress.Upload && time.Since(said) > 250*time.Millisecond {
			said = time.Now()
			host.Do(func() { c.doing.SetText("Checking " + size.Count(e.Done) + " of " + size.Count(e.Total) + "…") })
		}
	}
	c.job("Checking", func(ctx context.Context) (func(), error) {
		found, err := host.Workspace().Verify(ctx, o)
		return func() { c.report(found, o) }, err
	})
}

func (c *targetCard) report(found *history.Verified, o history.VerifyOptions) {
	subject := "your art"
	if len(o.Names) > 0 {
		subject = o.Names[0]
	}
	if problems := found.Problems(); len(problems) > 0 {
		view.Tell(c.view.host, "Players do not get "+subject+" as it should be", problems)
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
	ask.Dialog(c.view.host.Window(), title, kit.NewParagraph(text, look.Ink), kit.Primary("OK", nil, nil))
}
