package memory

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

const (
	indent    = 20
	goToWidth = 28
)

// units is the table of what a match holds.
type units struct {
	host        view.Host
	result      *pipeline.Result
	nodes, rows []node
	largest     size.DecodedBytes
	open        map[string]bool
	// current is the id of the selected row.
	current  string
	clicks   kit.Clicks
	query    string
	sortBy   int
	reversed bool

	// textured means that the device holds GPU textures.
	textured bool

	titles  []*kit.Text
	list    *kit.List
	none    *kit.Text
	content fyne.CanvasObject
}

func newUnits(host view.Host) *units {
	u := &units{host: host, open: map[string]bool{}, sortBy: 1, none: kit.Body("Nothing in this match has that name.").In(look.Muted)}
	header := kit.Row(0)
	for i, c := range columns {
		title := kit.Caption(c.title)
		cell := kit.NewPressable(kit.Inset(look.Tight, look.Tight, title), func() { u.sort(i) })
		u.titles = append(u.titles, title)
		if c.width == 0 {
			header.Add(kit.Grow(cell))
		} else {
			title.Align = fyne.TextAlignTrailing
			header.Add(kit.Sized(c.width, 0, cell))
		}
	}
	header.Add(kit.Sized(goToWidth+look.Gap, 0, kit.Spring()))
	u.list = kit.NewList(func() int { return len(u.rows) }, func() fyne.CanvasObject { return newUnitRow(u) },
		func(i int, o fyne.CanvasObject) { o.(*unitRow).set(u.rows[i]) })
	u.list.Cursor = kit.Cursor{Current: u.selected, OnMove: func(to int) { u.choose(u.rows[to]) }, OnKey: u.key}
	u.content = table(header, container.NewStack(u.list, container.NewCenter(u.none)))
	return u
}

func table(header, rows fyne.CanvasObject) fyne.CanvasObject {
	return kit.Column(2, kit.Inset(look.Tight, 0, header), kit.Rule(), kit.Grow(kit.Pad(look.Tight, rows)))
}

func (u *units) set(r *pipeline.Result, report budget.Report) {
	u.result = r
	u.nodes = nodesOf(report)
	u.largest = 1
	for _, n := range u.nodes {
		u.largest = max(u.largest, n.Held)
	}
	u.textured = report.GPU != ""
	u.refresh()
}

func (u *units) sort(by int) {
	u.reversed = by == u.sortBy && !u.reversed
	u.sortBy = by
	u.refresh()
	u.list.ScrollToTop()
}

func (u *units) filter(query string) {
	u.query = query
	u.refresh()
	u.list.ScrollToTop()
}

func (u *units) reveal(path string) {
	name := asset.UnitName(path)
	u.open[name] = true
	u.refresh()
	if i := slices.IndexFunc(u.rows, func(n node) bool { return n.id == name || n.picture == path }); i >= 0 {
		u.list.ScrollTo(i)
		u.choose(u.rows[i])
	}
}

func (u *units) selected() int {
	return slices.IndexFunc(u.rows, func(n node) bool { return n.id == u.current })
}

func (u *units) choose(n node) {
	u.current = n.id
	u.list.Refresh()
}

// key opens and closes the selected row with Right and Left. Space shows its art, and Enter edits that.
func (u *units) key(key fyne.KeyName) bool {
	i := u.selected()
	if i < 0 {
		return false
	}
	switch n := u.rows[i]; {
	case kit.IsEnter(key):
		u.edit(n)
	case key == fyne.KeySpace:
		u.visit(n)
	case key == fyne.KeyRight, key == fyne.KeyLeft:
		u.unfold(n, key == fyne.KeyRight)
	default:
		return false
	}
	return true
}

func (u *units) unfold(n node, open bool) {
	u.open[n.id] = open
	u.refresh()
}

func (u *units) edit(n node) {
	if n.editKey != "" {
		u.host.EditArt(n.editKey)
	}
}

// visit opens a row's art in the view that shows it best.
func (u *units) visit(n node) {
	for len(n.children) > 0 {
		n = n.children[0]
	}
	switch preview.ArtAt(u.result.Catalog, n.picture).Kind {
	case asset.KindBaked, asset.KindSheet, asset.KindSprite:
		u.host.Show(view.Sheets, n.picture)
	case asset.KindImage, asset.KindStill:
		u.host.Show(view.Compare, n.picture)
	}
}

func (u *units) refresh() {
	found := slices.DeleteFunc(slices.Clone(u.nodes), func(n node) bool { return !strings.Contains(strings.ToLower(n.Name), u.query) })
	u.rows = flatten(found, u.open, func(a, b node) int {
		if u.reversed {
			a, b = b, a
		}
		return cmp.Or(columns[u.sortBy].order(a, b), cmp.Compare(b.Held, a.Held), cmp.Compare(a.id, b.id))
	})
	for i, title := range u.titles {
		switch {
		case i != u.sortBy:
			title.Set(columns[i].title, look.Muted)
		case u.reversed == (i == 0):
			title.Set(columns[i].title+" ↓", look.Accent)
		default:
			title.Set(columns[i].title+" ↑", look.Accent)
		}
	}
	kit.ShowIf(len(u.rows) == 0 && u.query != "", u.none)
	u.list.Refresh()
}
