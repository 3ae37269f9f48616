// Package problems is the Problems view: one list of all that is wrong, each
// row with its file, cause and fix.
package problems

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
)

// View is the list of problems.
type View struct {
	view.Defaults
	host  view.ProjectHost
	state workspace.State

	line       *kit.Text
	search     *kit.Entry
	copy       *kit.PushButton
	list       kit.ProblemList
	rows, body *fyne.Container
	page       fyne.CanvasObject
	content    fyne.CanvasObject
}

// New returns the view.
func New(host view.ProjectHost) *View {
	v := &View{host: host, line: kit.Body(""), body: container.NewStack()}
	v.search = kit.Search("Search", func(string) { v.show() })
	v.copy = kit.Button("Copy all", theme.ContentCopyIcon(), func() {
		fyne.CurrentApp().Clipboard().SetContent(v.state.Problems.Error())
		host.Say("Copied " + size.Plural(len(v.state.Problems), "line") + ".")
	})
	v.rows = container.NewStack()
	v.page = kit.Page(kit.Card(v.rows))
	v.list = kit.ProblemList{Buttons: v.actions, Resized: v.page.Refresh}
	header := kit.Header("Problems", v.line, kit.Sized(240, 0, v.search), v.copy)
	v.content = kit.Column(0, kit.Inset(look.Margin, look.Wide, header), kit.Grow(v.body))
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	same := v.state.Library != nil && slices.Equal(s.Problems, v.state.Problems) && checked(s) == checked(v.state)
	v.state = s
	if !same {
		v.show()
	}
}

// checked is false until the art has been looked at once.
func checked(s workspace.State) bool { return s.Check != nil }

func (v *View) show() {
	all := v.state.Problems
	query := strings.ToLower(v.search.Typed())
	v.line.SetText(tally(all))
	kit.EnableIf(len(all) > 0, v.copy)
	found := slices.DeleteFunc(slices.Clone(all), func(p problem.Problem) bool { return !strings.Contains(strings.ToLower(p.Error()), query) })
	switch {
	case len(all) == 0 && !checked(v.state):
		kit.Fill(v.body, kit.Empty(theme.HistoryIcon(), "Still checking", "Each file is read as it is packed, and then looked over for slips."))
	case len(all) == 0:
		kit.Fill(v.body, kit.Empty(theme.ConfirmIcon(), "Nothing is wrong", "A file that is skipped or cannot be read shows here, with the cause and the fix."))
	case len(found) == 0:
		kit.Fill(v.body, kit.Empty(theme.SearchIcon(), "Nothing found", "Try part of a file's name, or of the message."))
	default:
		refocus := kit.HoldFocus(v.host.Window().Canvas(), v.rows)
		v.rows.Objects = []fyne.CanvasObject{v.list.Rows(found)}
		kit.Fill(v.body, v.page)
		refocus()
	}
}

func tally(all problem.List) string {
	var parts []string
	for _, severity := range []problem.Severity{problem.Error, problem.Warning, problem.Note} {
		if n := all.Count(severity); n > 0 {
			parts = append(parts, size.Plural(n, string(severity)))
		}
	}
	if len(parts) == 0 {
		return "Each shows its file, the cause and the fix"
	}
	return strings.Join(parts, " · ")
}

// actions carry out the fix of some problems of a kind, and lead from one to its file.
func (v *View) actions(some problem.List) []*kit.PushButton {
	action := view.ActionButton(v.host, some...)
	if some[0].Severity != problem.Note {
		action.Importance = widget.HighImportance
	}
	buttons := []*kit.PushButton{action}
	isSlip := some[0].Kind.IsSlip()
	if isSlip {
		buttons = append(buttons, v.slipButtons(some)...)
	}
	if some[0].Kind == problem.OverLimit {
		buttons = append(buttons, kit.Button("Show in "+string(view.Budget), nil, func() { v.host.Show(view.Budget, "") }))
	}
	if len(some) == 1 {
		buttons = append(buttons, v.links(some[0], action.Hidden && !isSlip)...)
	}
	if slices.ContainsFunc(some, func(p problem.Problem) bool { return slices.Contains(v.state.Reported, p) }) {
		buttons = append(buttons, kit.Button("Dismiss", nil, func() { v.host.Workspace().Dismiss(some...) }))
	}
	return buttons
}

// links lead to a file. Unless there is room for two, the Library's own leads on to the disk.
func (v *View) links(p problem.Problem, room bool) []*kit.PushButton {
	path := p.Path
	show := func(name view.Name) *kit.PushButton {
		return kit.Button("Show in "+string(name), nil, func() { v.host.Show(name, path) })
	}
	disk := kit.Button(reveal.Label(), nil, func() { v.host.ShowOnDisk(v.host.Workspace().Path(path)) })
	switch {
	case p.Kind == problem.FaultyCrop:
		return []*kit.PushButton{show(view.Sheets)}
	case !format.SafePath(path):
		return nil
	case v.state.Library.Has(path) && room:
		return []*kit.PushButton{show(view.Library), disk}
	case v.state.Library.Has(path):
		return []*kit.PushButton{show(view.Library)}
	case v.state.Result != nil && preview.ArtAt(v.state.Result.Catalog, path).Kind == asset.KindSheet:
		return []*kit.PushButton{show(view.Sheets)}
	}
	return []*kit.PushButton{disk}
}
