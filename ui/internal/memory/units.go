package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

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
	goToWidth = 36
)

// units is the table of what a match holds.
type units struct {
	host        view.Host
	result      *pipeline.Result
	nodes, rows []node
	largest     size.DecodedBytes
	open        map[string]bool
	query       string
	sortBy      int
	reversed    bool

	titles  []*kit.Text
	list    *widget.List
	none    *kit.Text
	content fyne.CanvasObject
}

func newUnits(host view.Host) *units {
	u := &units{host: host, open: map[string]bool{}, sortBy: 1, none: kit.Body("Nothing in this match has that name.").In(look.Muted)}
	header := kit.Row(0)
	for i, c := range columns {
		title := kit.Caption(c.title)
		cell := kit.NewPressable(kit.Inset(look.Gap, look.Tight, title), func() { u.sort(i) })
		u.titles = append(u.titles, title)
		if c.width == 0 {
			header.Add(kit.Grow(cell))
		} else {
			title.Align = fyne.TextAlignTrailing
			header.Add(kit.Sized(c.width, 0, cell))
		}
	}
	header.Add(kit.Sized(goToWidth+look.Gap, 0, kit.Spring()))
	u.list = rowList(func() int { return len(u.rows) }, func() fyne.CanvasObject { return newUnitRow(u) },
		func(i int, o fyne.CanvasObject) { o.(*unitRow).set(u.rows[i]) })
	u.content = table(header, container.NewStack(u.list, container.NewCenter(u.none)))
	return u
}

// rowList is a list whose rows answer clicks themselves.
func rowList(length func() int, create func() fyne.CanvasObject, update func(int, fyne.CanvasObject)) *widget.List {
	list := widget.NewList(length, create, update)
	list.HideSeparators = true
	list.OnSelected = list.Unselect
	return list
}

func table(header, rows fyne.CanvasObject) fyne.CanvasObject {
	return kit.Column(2, kit.Inset(look.Tight, 0, header), kit.Rule(), kit.Grow(kit.Pad(look.Tight, rows)))
}

func (u *units) set(r *pipeline.Result, report budget.Report) {
	u.result = r
	u.nodes = nodesOf(report)
	u.largest = 1
	for _, n := range u.nodes {
		u.largest = max(u.largest, n.Decoded)
	}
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
	u.list.ScrollTo(max(0, slices.IndexFunc(u.rows, func(n node) bool { return n.id == name || n.picture == path })))
}

func (u *units) refresh() {
	found := slices.DeleteFunc(slices.Clone(u.nodes), func(n node) bool { return !strings.Contains(strings.ToLower(n.Name), u.query) })
	u.rows = flatten(found, u.open, func(a, b node) int {
		if u.reversed {
			a, b = b, a
		}
		return cmp.Or(columns[u.sortBy].order(a, b), cmp.Compare(b.Decoded, a.Decoded), cmp.Compare(a.id, b.id))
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

type unitRow struct {
	widget.BaseWidget
	table                                *units
	node                                 node
	arrow                                *widget.Icon
	thumb                                *kit.Thumb
	name, detail, memory, download, plan *kit.Text
	bar                                  *kit.Bar
	goTo                                 *kit.PushButton
	inset                                *canvas.Rectangle
	line                                 *fyne.Container
	press                                *kit.Pressable
}

func newUnitRow(u *units) *unitRow {
	right := func(t *kit.Text) *kit.Text { return t.Aligned(fyne.TextAlignTrailing) }
	r := &unitRow{
		table: u, arrow: widget.NewIcon(nil), thumb: kit.NewThumb(u.host, 32), name: kit.Body("").Elastic(), detail: kit.Caption("").Elastic(),
		memory: right(kit.Strong("")), download: right(kit.Body("")), plan: right(kit.Body("")), bar: kit.NewBar(0, look.Accent), inset: &canvas.Rectangle{},
	}
	r.goTo = kit.Quiet("", theme.VisibilityIcon(), r.visit)
	cell := func(i int, o fyne.CanvasObject) fyne.CanvasObject {
		return kit.Sized(columns[i].width, 0, kit.Inset(look.Gap, 0, o))
	}
	r.line = kit.Row(0, r.inset, kit.Sized(indent+look.Tight, indent, r.arrow), kit.NewPanel(look.Well, 5, kit.Pad(2, r.thumb)),
		kit.Grow(kit.Inset(look.Gap+2, 0, kit.Column(0, r.name, r.detail))),
		cell(1, kit.Row(look.Gap, kit.Grow(r.bar), kit.Sized(64, 0, r.memory))), cell(2, r.download), cell(3, r.plan),
		kit.Sized(goToWidth+look.Gap, 0, container.NewCenter(r.goTo)))
	r.press = kit.NewPressable(kit.Inset(0, 1, r.line), func() {
		if len(r.node.children) == 0 {
			r.visit()
			return
		}
		u.open[r.node.id] = !u.open[r.node.id]
		u.refresh()
	})
	r.ExtendBaseWidget(r)
	return r
}

func (r *unitRow) set(n node) {
	r.node = n
	switch {
	case len(n.children) == 0:
		r.arrow.SetResource(nil)
	case r.table.open[n.id]:
		r.arrow.SetResource(theme.MenuDropDownIcon())
	default:
		r.arrow.SetResource(theme.MenuExpandIcon())
	}
	r.inset.SetMinSize(fyne.NewSize(float32(n.depth*indent), 1))
	r.name.SetText(strings.ReplaceAll(n.Name, "/", " / "))
	r.detail.SetText(n.detail)
	r.memory.SetText(n.Decoded.String())
	r.download.SetText(n.Download.String())
	r.bar.Set(float64(n.Decoded)/float64(r.table.largest), look.Accent)
	switch n.Preloaded {
	case n.Decoded:
		r.plan.Set("Yes", look.Good)
	case 0:
		r.plan.Set("No", look.Muted)
	default:
		r.plan.Set(fmt.Sprintf("%.0f%%", min(max(n.preloaded()*100, 1), 99)), look.Ink)
	}
	kit.ShowIf(n.picture != "", r.goTo)
	if n.picture == "" {
		r.thumb.ShowIcon(look.SheetsIcon)
	} else {
		r.thumb.Load(preview.SubjectIn(r.table.result, n.picture))
	}
	kit.Arrange(r.line)
}

// visit opens the row's art in the view that shows it best.
func (r *unitRow) visit() {
	n := r.node
	for len(n.children) > 0 {
		n = n.children[0]
	}
	switch preview.ArtAt(r.table.result.Catalog, n.picture).Kind {
	case asset.KindBaked, asset.KindSheet, asset.KindSprite:
		r.table.host.Show(view.Sheets, n.picture)
	case asset.KindImage, asset.KindStill:
		r.table.host.Show(view.Compare, n.picture)
	}
}

func (r *unitRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.press) }
