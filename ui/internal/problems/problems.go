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

	line    *kit.Text
	search  *kit.Entry
	copy    *kit.PushButton
	body    *fyne.Container
	content fyne.CanvasObject
}

// New returns the view.
func New(host view.ProjectHost) *View {
	v := &View{host: host, line: kit.Body(""), body: container.NewStack()}
	v.search = kit.Search("Search", func(string) { v.show() })
	v.copy = kit.Button("Copy all", theme.ContentCopyIcon(), func() {
		fyne.CurrentApp().Clipboard().SetContent(v.state.Problems.Error())
		host.Say("Copied " + size.Plural(len(v.state.Problems), "line") + ".")
	})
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
	same := v.state.Library != nil && slices.Equal(s.Problems, v.state.Problems) && (s.Result == nil) == (v.state.Result == nil)
	v.state = s
	if !same {
		v.show()
	}
}

func (v *View) show() {
	all := v.state.Problems
	query := strings.ToLower(v.search.Typed())
	v.line.SetText(tally(all))
	kit.EnableIf(len(all) > 0, v.copy)
	found := slices.DeleteFunc(slices.Clone(all), func(p problem.Problem) bool { return !strings.Contains(strings.ToLower(p.Error()), query) })
	switch {
	case len(all) == 0 && v.state.Result == nil:
		kit.Fill(v.body, kit.Empty(theme.HistoryIcon(), "Still checking", "Each file is read as it is packed."))
	case len(all) == 0:
		kit.Fill(v.body, kit.Empty(theme.ConfirmIcon(), "Nothing is wrong", "A file that is skipped or cannot be read shows here, with the cause and the fix."))
	case len(found) == 0:
		kit.Fill(v.body, kit.Empty(theme.SearchIcon(), "Nothing found", "Try part of a file's name, or of the message."))
	default:
		rows := kit.Paged(len(found), func(i int) fyne.CanvasObject {
			return kit.ProblemRow(view.BesideButton(found[i]), v.actions(found[i])...)
		})
		kit.Fill(v.body, kit.Page(kit.Card(rows)))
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

// actions carry out its fix, and lead from a problem to its file.
func (v *View) actions(p problem.Problem) (buttons []fyne.CanvasObject) {
	ws := v.host.Workspace()
	action := view.ActionButton(v.host, p)
	if p.Severity != problem.Note {
		action.Importance = widget.HighImportance
	}
	buttons = append(buttons, action)
	show := func(name view.Name) {
		buttons = append(buttons, kit.Button("Show in "+string(name), nil, func() { v.host.Show(name, p.Path) }))
	}
	switch {
	case p.Path == "":
	case v.state.Library.Has(p.Path):
		show(view.Library)
	case v.state.Result != nil && preview.ArtAt(v.state.Result.Catalog, p.Path).Kind == asset.KindSheet:
		show(view.Sheets)
		return buttons
	}
	// Four buttons would leave no room for the words, and the Library has this one too.
	if format.SafePath(p.Path) && (action.Hidden || len(buttons) == 1) {
		buttons = append(buttons, kit.Button(reveal.Label(), nil, func() { v.host.ShowOnDisk(ws.Path(p.Path)) }))
	}
	if slices.Contains(v.state.Reported, p) {
		buttons = append(buttons, kit.Button("Dismiss", nil, func() { ws.Dismiss(p) }))
	}
	return buttons
}
