// Package library is the Library view: a drop zone for each group, and a
// browser for the files in one.
package library

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// View is the Library.
type View struct {
	view.Defaults
	host    view.ProjectHost
	library *workspace.Library
	outlook *workspace.Outlook
	// group is the open zone's, or empty while all zones are shown.
	group string

	title, line *kit.Text
	back, add   *kit.PushButton
	search      *kit.Entry
	header      *fyne.Container
	packing     *kit.Segments
	proposal    *proposal
	zones       *zoneGrid
	browser     *browser
	content     *fyne.Container
}

// New returns the view.
func New(host view.ProjectHost) *View {
	v := &View{host: host, title: kit.Title("").Elastic(), line: kit.Body("").In(look.Muted).Elastic()}
	v.zones = newZoneGrid(v)
	v.browser = newBrowser(v)
	v.back = kit.Button("Library", theme.NavigateBackIcon(), func() { v.Back() })
	v.search = kit.Search("Search", func(string) {
		v.show()
		v.browser.grid.ScrollToTop()
	})
	v.add = kit.Button("Add", theme.ContentAddIcon(), func() { v.offerAdd(v.add, v.folder()) })
	v.packing = kit.NewSegments([]string{packedSide, looseSide}, func(side string) { v.setPacking(v.library.Zone(v.group), side == packedSide) })
	v.proposal = newProposal(v)
	v.header = kit.Row(look.Gap+look.Tight, v.back, kit.Grow(kit.Column(0, v.title, v.line)), v.packing, kit.Sized(240, 0, v.search), v.add)
	v.content = kit.Column(0, kit.Inset(look.Margin, look.Wide, v.header), v.proposal.content, kit.Grow(container.NewStack(v.zones.scroll, v.browser.content)))
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	if s.Outlook != v.outlook && s.Library == v.library {
		v.browser.details.set(v.browser.selection())
	}
	v.outlook = s.Outlook
	if s.Library != v.library {
		v.library = s.Library
		v.zones.set(s)
		v.show()
	}
}

// Reveal implements view.View.
func (v *View) Reveal(path string) {
	if v.library.Zone(path) != nil {
		v.open(path)
		return
	}
	v.open(v.library.GroupOf(path))
	v.browser.reveal(path)
}

// Back goes from a zone or a search to all zones.
func (v *View) Back() { v.open("") }

// RemoveSelected removes the files that are selected in the browser.
func (v *View) RemoveSelected() {
	if v.browser.content.Visible() {
		v.remove(v.browser.selection())
	}
}

// SelectAll selects every file in the browser.
func (v *View) SelectAll() { v.browser.selectAll() }

func (v *View) open(group string) {
	v.group = group
	v.browser.chosen = map[string]bool{}
	v.search.SetText("")
	v.show()
	v.browser.grid.ScrollToTop()
}

// folder is the open zone's, or empty.
func (v *View) folder() string {
	if zone := v.library.Zone(v.group); zone != nil {
		return zone.Folder
	}
	return ""
}

func (v *View) show() {
	zone := v.library.Zone(v.group)
	query := v.search.Typed()
	browsing := zone != nil || query != ""
	kit.ShowIf(browsing, v.browser.content, v.back)
	kit.ShowIf(!browsing, v.zones.scroll)
	kit.ShowIf(zone != nil && zone.CanPack(), v.packing)
	v.proposal.show(!browsing)
	v.title.SetText("Library")
	switch {
	case zone != nil:
		v.title.SetText(strings.ReplaceAll(zone.Group, "/", " / "))
		v.line.SetText(summary(zone) + " · drop files here to add them")
		v.packing.Select(map[bool]string{true: packedSide, false: looseSide}[zone.Packed])
		v.browser.set(zone.Search(query), query)
	case browsing:
		v.browser.set(v.library.Search(query), query)
		v.line.SetText(size.Plural(len(v.browser.items), "file") + " found")
	case v.library.Files == 0:
		v.line.SetText("Nothing here yet. Drop pictures or folders on a zone below, then press Publish.")
	default:
		v.line.SetText(size.Plural(v.library.Files, "file") + " · drop pictures or folders on a zone to add them")
	}
	v.header.Refresh()
	v.content.Layout.Layout(v.content.Objects, v.content.Size())
}

func summary(z *workspace.Zone) string {
	if len(z.Items) == 0 {
		return "Empty"
	}
	text := size.Plural(len(z.Items), "file")
	if z.Absent > 0 {
		text += " (" + size.Count(z.Absent) + " not here)"
	}
	if z.Memory > 0 {
		text += " · " + z.Memory.String() + " memory"
	}
	return text
}

// Target returns the folder of the zone at a position in the window, or "" for
// a miss. A category's spare tile gives the category alone, to start the question from.
func (v *View) Target(at fyne.Position) (folder, category string) {
	if v.zones.scroll.Visible() {
		if local, inside := within(v.zones.scroll, at); inside {
			return v.zones.target(local.Add(v.zones.scroll.Offset))
		}
	} else if _, inside := within(v.content, at); inside {
		return v.folder(), ""
	}
	return "", ""
}

// within takes the origin for a miss: that is what Wayland reports for any drop.
func within(o fyne.CanvasObject, at fyne.Position) (local fyne.Position, inside bool) {
	local = at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(o))
	return local, !at.IsZero() && local.X >= 0 && local.Y >= 0 && local.X < o.Size().Width && local.Y < o.Size().Height
}
