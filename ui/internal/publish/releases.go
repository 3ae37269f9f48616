package publish

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

const day = 24 * time.Hour

// releases is the card of the releases that the target keeps.
type releases struct {
	view  *View
	card  fyne.CanvasObject
	prune *kit.PushButton
	rows  *fyne.Container
}

func newReleases(v *View) *releases {
	c := &releases{view: v, rows: kit.Column(0)}
	c.prune = kit.Button("Clean up…", nil, c.askRetention)
	c.card = kit.Card(kit.Row(look.Gap, kit.Grow(kit.Heading("Releases")), c.prune), c.rows)
	return c
}

func (c *releases) set(s workspace.State) {
	h := s.History
	kit.ShowIf(h != nil && len(h.Releases) > 0, c.prune)
	var body fyne.CanvasObject
	switch {
	case h == nil:
		body = kit.NewParagraph("Asking the target…", look.Muted)
	case h.Err != nil:
		fault := problem.From(h.Err)[0]
		body = kit.ProblemRow(fault, view.ActionButton(c.view.host, fault), kit.Button("Try again", nil, c.view.askTarget))
	case len(h.Releases) == 0:
		body = kit.NewParagraph("None yet. Each release is kept here, so that you can go back to it.", look.Muted)
	default:
		body = kit.Paged(len(h.Releases), func(i int) fyne.CanvasObject { return c.row(h.Releases[i], h.RolledBack()) })
	}
	c.rows.Objects = []fyne.CanvasObject{body}
}

func (c *releases) row(r history.ReleaseInfo, rolledBackTo int) fyne.CanvasObject {
	facts := []string{r.Time.Local().Format("2 Jan 2006, 15:04")}
	for i, n := range []int{r.Added, r.Changed, r.Removed} {
		if n > 0 {
			facts = append(facts, size.Count(n)+" "+[]string{"added", "changed", "removed"}[i])
		}
	}
	verb := "Roll back"
	if rolledBackTo > 0 && r.Number > rolledBackTo {
		verb = "Restore"
	}
	var action fyne.CanvasObject = kit.Button(verb, nil, func() { c.askRollback(r.Number, verb) })
	if r.Live {
		action = kit.NewBadge("Live", look.Good)
	}
	name := kit.Sized(104, 0, kit.Strong(fmt.Sprint("Release ", r.Number)))
	words := kit.Column(0)
	if r.Message != "" {
		words.Add(kit.NewParagraph(r.Message, look.Ink))
	}
	words.Add(kit.Body(strings.Join(facts, " · ")).In(look.Muted).Elastic())
	return kit.Column(look.Tight, kit.Row(look.Gap, name, kit.Grow(words), action), c.linkRow(r))
}

func (c *releases) askRollback(number int, verb string) {
	host := c.view.host
	ask.Confirm(host.Window(), fmt.Sprintf("Make release %d live?", number),
		"Players get it from their next load. The art on this computer does not change, and the other releases are kept.", nil,
		kit.Primary(verb, nil, func() {
			c.view.target.job("Rolling back", func(ctx context.Context) (func(), error) {
				return func() { host.Say(fmt.Sprintf("Release %d is live.", number)) }, host.Workspace().Rollback(ctx, number)
			})
		}))
}

func (c *releases) askRetention() {
	usual := history.DefaultRetention()
	count := kit.NewEntry("", "")
	days := kit.NewEntry("", "")
	var keep history.Retention
	list := kit.Primary("List what would go", nil, func() {
		c.view.target.job("Looking for unused files", func(ctx context.Context) (func(), error) {
			plan, err := c.view.host.Workspace().PlanPrune(ctx, keep)
			return func() { c.askPrune(plan) }, err
		})
	})
	read := func(string) {
		n, errN := strconv.ParseUint(count.Typed(), 10, 16)
		d, errD := strconv.ParseUint(days.Typed(), 10, 16)
		keep = history.Retention{Releases: int(n), Grace: time.Duration(d) * day}
		kit.EnableIf(errN == nil && errD == nil && n > 0, list)
	}
	count.OnChanged = read
	days.OnChanged = read
	count.SetText(strconv.Itoa(usual.Releases))
	days.SetText(strconv.Itoa(int(usual.Grace / day)))
	ask.Dialog(c.view.host.Window(), "Clean up the target", kit.Column(look.Wide,
		kit.NewParagraph("This finds Spritekiln's own files that no kept release needs. You see the list before anything is deleted.", look.Muted),
		kit.Row(look.Wide, kit.Grow(kit.Field("Releases to keep", count)), kit.Grow(kit.Field("Days to keep everything for", days)))),
		ask.Cancel(), list)
}

func (c *releases) askPrune(plan *history.Prune) {
	host := c.view.host
	if len(plan.Files) == 0 {
		host.Say("There is nothing to clean up.")
		return
	}
	var files []string
	for _, f := range plan.Files {
		files = append(files, f.Key)
	}
	text := fmt.Sprintf("It frees %s, and cannot be undone.", plan.Bytes)
	if n := len(plan.Releases); n > 0 {
		text += " You could no longer go back to " + size.Plural(n, "old release") + "."
	}
	if len(plan.Links) > 0 {
		text += " A game build that opens the manifest of one would get no art. To keep such a release, cancel and pin it."
	}
	ask.Confirm(host.Window(), "Delete "+size.Plural(len(files), "file")+" from the target?", text, files, ask.Danger("Delete", func() {
		c.view.target.job("Deleting", func(ctx context.Context) (func(), error) {
			deleted, err := host.Workspace().Prune(ctx, plan)
			return func() { host.Say("Deleted " + size.Plural(deleted, "file") + ".") }, err
		})
	}))
}
