// Package publish is the Publish view: the four stages, what they will change,
// and the target with its releases.
package publish

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/pipeline/history"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// View is the Publish page.
type View struct {
	view.Defaults
	host  view.ProjectHost
	state workspace.State

	stages   *stages
	changes  *changes
	savings  *savings
	target   *targetCard
	releases *releases
	more     *kit.PushButton
	scroll   *container.Scroll
	content  fyne.CanvasObject

	// starting covers the time from the press until the publish has ended.
	starting bool
	asking   bool
	askedAt  time.Time
}

// New returns the view.
func New(host view.ProjectHost) *View {
	v := &View{host: host}
	v.stages = newStages(v)
	v.changes = newChanges(host)
	v.savings = newSavings()
	v.target = newTarget(v)
	v.releases = newReleases(v)
	v.more = kit.Button("More", theme.MenuDropDownIcon(), v.offerMore)
	v.more.IconPlacement = widget.ButtonIconTrailingText
	header := kit.Header("Publish", kit.Body("Players get the whole new release, or keep the whole old one"), v.more)
	columns := kit.Panes(look.Wide,
		kit.Grow(kit.Column(look.Wide, v.stages.card, v.savings.card, v.releases.card)),
		kit.Sized(330, 0, kit.Column(look.Wide, v.target.card, v.changes.card)))
	v.scroll = kit.Page(columns)
	v.content = kit.Column(0, kit.Inset(look.Margin, look.Wide, header), kit.Grow(v.scroll))
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	before := v.state
	v.state = s
	reshaped := v.stages.set(s)
	if s.Result != before.Result || s.Project != before.Project || s.History != before.History || s.Outlook != before.Outlook || s.TargetName != before.TargetName ||
		s.Publishing() != before.Publishing() || before.Library == nil {
		v.changes.set(s)
		v.savings.set(s)
		v.target.set(s)
		v.releases.set(s)
		reshaped = true
	}
	kit.EnableIf(!s.Publishing(), v.more)
	if reshaped {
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
	v.asking = true
	v.askedAt = time.Now()
	v.host.Go(func(ctx context.Context) (func(), error) {
		v.host.Workspace().ReadHistory(ctx)
		return func() {
			v.asking = false
			v.Observe(v.state)
		}, nil
	})
}

// Reveal implements view.View. It finds out whether one file is live.
func (v *View) Reveal(path string) { v.target.verify(history.VerifyOptions{Names: []string{path}}) }

// Verify finds out whether all the art is live, and may repair wrong headers on the way.
func (v *View) Verify(repair bool) { v.target.verify(history.VerifyOptions{Repair: repair}) }

// ShowReleases reads the list of releases again, and scrolls to it.
func (v *View) ShowReleases() {
	v.askTarget()
	v.scroll.ScrollToOffset(v.releases.card.Position())
}

func (v *View) offerMore() {
	menu := widget.NewPopUpMenu(fyne.NewMenu("",
		fyne.NewMenuItem("Pack every sheet afresh…", v.askRepack),
		fyne.NewMenuItem("Compress everything again…", v.AskReencode),
		fyne.NewMenuItem("Publish over newer files…", func() { v.AskOverwrite() }),
	), v.host.Window().Canvas())
	menu.ShowAtRelativePosition(fyne.NewPos(v.more.Size().Width-menu.MinSize().Width, v.more.Size().Height), v.more)
}
