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
	// cut is what a paste would move, and cutKeys holds its paths and groups.
	cut     subject
	cutKeys map[string]bool
	drag    *drag

	title, line   *kit.Text
	back, add     *kit.PushButton
	search        *kit.Entry
	header        *fyne.Container
	packing       *kit.Segments
	proposal      *proposal
	renames       *renames
	zones         *zoneGrid
	browser       *browser
	page, content *fyne.Container
}

// New returns the view.
func New(host view.ProjectHost) *View {
	v := &View{host: host, title: kit.Title("").Elastic(), line: kit.Body("").In(look.Muted).Elastic()}
	v.drag = newDrag(v)
	v.renames = newRenames(v)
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
	v.header = kit.Row(look.Gap+look.Tight, v.back, kit.Grow(v.title), v.packing, kit.Sized(240, 0, v.search), v.add)
	v.page = kit.Column(0, kit.Inset(look.Margin, look.Gap+look.Tight, kit.Column(2, v.header, v.line)), v.renames.content, v.proposal.content,
		kit.Grow(container.NewStack(v.zones.keyed, v.browser.content)))
	v.content = container.NewStack(v.page, v.drag.layer)
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	if s.Outlook != v.outlook && s.Library == v.library {
		v.browser.details.set(v.browser.selected())
	}
	v.outlook = s.Outlook
	if s.Library != v.library {
		v.library = s.Library
		v.zones.set(s)
		v.renames.set(s.Renames())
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

// Leave implements view.View.
func (v *View) Leave() { v.drag.stop() }

// Back goes from a zone or a search to all zones. There it drops the selection, and what was cut.
func (v *View) Back() {
	focused := v.host.Window().Canvas().Focused() == v.browser.grid
	if !v.browsing() {
		v.zones.choose()
		v.cut, v.cutKeys = subject{}, nil
	}
	v.open("")
	v.zones.placeCards()
	if focused {
		kit.Focus(v.zones.keyed)
	}
}

func (v *View) browsing() bool { return v.browser.content.Visible() }

func (v *View) open(group string) {
	v.group = group
	v.browser.choose()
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
	kit.ShowIf(!browsing, v.zones.keyed)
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
	kit.Arrange(v.page)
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
	if _, inside := within(v.content, at); inside && v.browsing() {
		return v.folder(), ""
	}
	switch place := v.zones.placeAt(at); {
	case v.browsing():
		return "", ""
	case place.zone != nil:
		return place.zone.Folder, ""
	default:
		return "", place.category
	}
}

// within takes the origin for a miss: that is what Wayland reports for any drop.
func within(o fyne.CanvasObject, at fyne.Position) (local fyne.Position, inside bool) {
	local = at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(o))
	return local, !at.IsZero() && local.X >= 0 && local.Y >= 0 && local.X < o.Size().Width && local.Y < o.Size().Height
}
