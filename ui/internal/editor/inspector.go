package editor

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/viewer"
)

// tool is one tab of the editor. It is asked nothing while there is no draft.
type tool interface {
	// show fills its controls from the frame in sight. It is called for every frame that plays.
	show()
	// figures returns what it draws on that frame.
	figures() []figure
}

// tab is a tool with its place in the inspector.
type tab struct {
	name    string
	tool    tool
	content fyne.CanvasObject
	// scopes are those that it offers, and usual is the one that it starts with for a single file.
	scopes       []draft.Scope
	usual, scope draft.Scope
}

// inspector is the column of controls, under the choice of what they apply to.
type inspector struct {
	view    *View
	all     []*tab
	current *tab
	tool    tool
	sizes   *sizeTool
	reaches []draft.Reach
	// reach is what the chosen scope covered when the frame in sight was last chosen by hand.
	reach draft.Reach

	tabs         *kit.Segments
	scope        *kit.Select
	scoping      fyne.CanvasObject
	fault        *kit.Paragraph
	notice       fyne.CanvasObject
	page, column *fyne.Container
	scroll       *container.Scroll
	content      fyne.CanvasObject
}

func newInspector(v *View) *inspector {
	in := &inspector{view: v, page: kit.Column(0), fault: kit.NewParagraph("", look.Ink), sizes: newSizeTool(v)}
	every := []draft.Scope{draft.OneFrame, draft.OneClip, draft.WholeAnimation, draft.WholeUnit, draft.Selection}
	pivot, slice, marks, timing := newPivotTool(v), newSliceTool(v), newMarkTool(v), newTimingTool(v)
	in.all = []*tab{
		{name: "Pivot", tool: pivot, content: pivot.content, scopes: every, usual: draft.WholeUnit},
		{name: "Nine-slice", tool: slice, content: slice.content, scopes: every[1:], usual: draft.OneClip},
		{name: "Points and boxes", tool: marks, content: marks.content, scopes: every, usual: draft.OneClip},
		{name: "Animation", tool: timing, content: timing.content, scopes: every[2:], usual: draft.WholeAnimation},
		{name: "Size", tool: in.sizes, content: in.sizes.content, scopes: every[2:], usual: draft.WholeUnit},
	}
	var names []string
	for _, t := range in.all {
		names = append(names, t.name)
	}
	in.tabs = kit.NewSegments(names, func(name string) { in.open(slices.Index(names, name)) })
	in.scope = kit.NewSelect(nil, func(string) { in.scopeChosen() })
	in.scoping = kit.Field("Changes apply to", kit.Outlined(in.scope))
	in.scroll = container.NewVScroll(kit.Pad(gap, kit.Column(look.Wide, in.scoping, in.page)))
	in.notice = kit.Pad(look.Gap, kit.Notice(look.Bad, kit.Column(0, in.fault)))
	in.column = kit.Column(0, kit.Grow(in.scroll), in.notice)
	in.content = viewer.Frame(in.column)
	in.turnTo(in.all[0])
	return in
}

// reset starts each tool at its usual scope, or on all that was selected. The tab stays as it
// was left, unless the art is plainly for another.
func (in *inspector) reset(c *draft.Clip) {
	for _, t := range in.all {
		t.scope = t.usual
		if in.view.draft.Several() {
			t.scope = draft.Selection
		}
	}
	_, sliced := draft.Get[[4]int](in.view.draft, c.Frames[0], draft.Borders)
	switch {
	case sliced && in.current == in.all[0]:
		in.turnTo(in.all[1])
	case len(c.Frames) > 1 && !sliced && in.current == in.all[1]:
		in.turnTo(in.all[0])
	}
}

// open turns to a tab.
func (in *inspector) open(i int) {
	in.view.saver.finish()
	in.turnTo(in.all[i])
	in.rescope()
}

func (in *inspector) turnTo(t *tab) {
	in.rest()
	in.view.player.hideAside()
	in.current = t
	in.tool = t.tool
	in.tabs.Select(t.name)
	kit.Fill(in.page, t.content)
	in.scroll.ScrollToTop()
}

func (in *inspector) rest() {
	in.sizes.rest()
	in.refuse("")
	in.reaches = nil
	in.reach = draft.Reach{}
}

// rescope lists the scopes that mean something for the frame in sight, and shows that frame.
func (in *inspector) rescope() {
	v := in.view
	in.reaches = v.draft.Reaches(v.player.clip, v.player.frame, in.current.scopes...)
	in.reach = v.draft.Reach(v.player.clip, v.player.frame, in.current.scope)
	in.scope.Options = nil
	for _, r := range in.reaches {
		in.scope.Options = append(in.scope.Options, r.Label)
		if r.Same(in.reach) {
			in.scope.Selected = r.Label
			in.reach = r
		}
	}
	in.scope.Refresh()
	kit.ShowIf(len(in.reaches) > 1, in.scoping)
	v.show()
	in.arrange()
}

// arrange lays the controls out again, after some have come or gone.
func (in *inspector) arrange() { in.scroll.Refresh() }

// refuse says why what was typed was not taken, until the next edit.
func (in *inspector) refuse(why string) {
	in.fault.SetText(why)
	if showOnly(why != "", in.notice) || why != "" {
		in.column.Refresh()
	}
}

func (in *inspector) scopeChosen() {
	chosen := in.reaches[in.scope.SelectedIndex()].Scope
	in.view.saver.finish()
	in.current.scope = chosen
	in.rescope()
	in.reachOfEdit()
}

// reachOfEdit returns what an edit covers. Unless that is all of the animation, it stops that
// first, so that the edit is to the frame that was in sight.
func (in *inspector) reachOfEdit() draft.Reach {
	if p := in.view.player; !p.paused && !in.reach.Covers(p.clip) {
		p.pause(true)
	}
	return in.reach
}
