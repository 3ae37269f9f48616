// Package publish is the Publish view: the four stages, what they will change,
// and the target with its releases.
package publish

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// View is the Publish page.
type View struct {
	view.Defaults
	desk  view.Desk
	state workspace.State

	stages  *stages
	changes *changes
	savings *savings
	target  *targetCard
	history *history
	more    *widget.Button
	content fyne.CanvasObject

	// starting covers the time from the press until the publish has ended.
	starting bool
	asking   bool
	askedAt  time.Time
}

// New returns the view.
func New(desk view.Desk) *View {
	v := &View{desk: desk}
	v.stages, v.changes, v.savings, v.target, v.history = newStages(v), newChanges(), newSavings(), newTarget(v), newHistory(v)
	v.more = kit.Button("More", theme.MenuDropDownIcon(), v.offerMore)
	v.more.IconPlacement = widget.ButtonIconTrailingText
	header := kit.Header("Publish", kit.Body("Players get the whole new release, or keep the whole old one"), v.more)
	columns := kit.Panes(look.Wide,
		kit.Grow(kit.Column(look.Wide, v.stages.card, v.savings.card, v.history.card)),
		kit.Sized(360, 0, kit.Column(look.Wide, v.changes.card, v.target.card)))
	v.content = kit.Column(0, kit.Inset(look.Margin, look.Wide, header), kit.Grow(kit.Page(columns)))
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	before := v.state
	v.state = s
	reshaped := v.stages.set(s)
	if s.Result != before.Result || s.History != before.History || s.Publishing() != before.Publishing() || before.Library == nil {
		v.changes.set(s)
		v.savings.set(s)
		v.target.set(s)
		v.history.set(s)
		reshaped = true
	}
	if kit.EnableIf(!s.Publishing(), v.more); reshaped {
		v.content.Refresh()
	}
	if s.History == nil && s.Activity != workspace.Packing {
		v.askTarget()
	}
}

// staleAfter is when the list of releases is read again as the page is opened.
// Others may have published.
const staleAfter = time.Minute

// Update implements view.View.
func (v *View) Update(*pipeline.Result) {
	if time.Since(v.askedAt) > staleAfter && !v.state.Publishing() {
		v.askTarget()
	}
}

func (v *View) askTarget() {
	if v.asking || v.state.Blocked() && v.state.History == nil && !v.askedAt.IsZero() {
		return
	}
	v.asking, v.askedAt = true, time.Now()
	v.desk.Go(func(ctx context.Context) (func(), error) {
		v.desk.Workspace().ReadHistory(ctx)
		return func() { v.asking = false; v.Observe(v.state) }, nil
	})
}

// Reveal implements view.View. It finds out whether one file is live.
func (v *View) Reveal(path string) { v.target.verify(pipeline.VerifyOptions{Names: []string{path}}) }

func (v *View) offerMore() {
	item := func(label, text, verb string, o pipeline.PublishOptions) *fyne.MenuItem {
		return fyne.NewMenuItem(label+"…", func() {
			ask.Confirm(v.desk.Window(), label+"?", text, nil, kit.Primary(verb, nil, func() { v.start(o) }))
		})
	}
	menu := widget.NewPopUpMenu(fyne.NewMenu("",
		item("Pack every sheet afresh", "Sheets may come out smaller, but players download all of them again.",
			"Repack and publish", pipeline.PublishOptions{Repack: true}),
		item("Compress everything again", "Nothing is taken from the cache or from the target, so it takes as long as the first time.",
			"Compress and publish", pipeline.PublishOptions{Reencode: true}),
		item("Publish over newer files", "The files on this computer go live, even where someone else has published a later version.",
			"Overwrite", pipeline.PublishOptions{Overwrite: true}),
	), v.desk.Window().Canvas())
	menu.ShowAtRelativePosition(fyne.NewPos(v.more.Size().Width-menu.MinSize().Width, v.more.Size().Height), v.more)
}
