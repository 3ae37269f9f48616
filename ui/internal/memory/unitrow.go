package memory

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// unitRow is one row of the units table.
type unitRow struct {
	widget.BaseWidget
	table                                *units
	node                                 node
	arrow                                *widget.Icon
	thumb                                *kit.Thumb
	name, detail, memory, download, plan *kit.Text
	decoded                              *kit.Text
	bar                                  *kit.Bar
	goTo                                 *kit.Cell
	inset                                *canvas.Rectangle
	line, cost                           *fyne.Container
	press                                *kit.Cell
}

func newUnitRow(u *units) *unitRow {
	right := func(t *kit.Text) *kit.Text { return t.Aligned(fyne.TextAlignTrailing) }
	r := &unitRow{
		table: u, arrow: widget.NewIcon(nil), thumb: kit.NewThumb(u.host, 32), name: kit.Body("").Elastic(), detail: kit.Caption("").Elastic(),
		memory: right(kit.Strong("")), download: right(kit.Body("")), plan: right(kit.Body("")), bar: kit.NewBar(0, look.Accent), inset: &canvas.Rectangle{},
	}
	r.goTo = kit.NewCell(kit.Pad(look.Tight, kit.Icon(theme.VisibilityIcon(), look.Ink, indent)), func() { u.visit(r.node) })
	cell := func(i int, o fyne.CanvasObject) fyne.CanvasObject {
		return kit.Sized(columns[i].width, 0, kit.Inset(look.Tight, 0, o))
	}
	r.decoded = right(kit.Caption(""))
	r.cost = kit.Column(1, r.memory, r.bar, r.decoded)
	r.line = kit.Row(0, r.inset, kit.Sized(indent+look.Tight, indent, r.arrow), kit.NewPanel(look.Well, 5, kit.Pad(2, r.thumb)),
		kit.Grow(kit.Inset(look.Gap+2, 0, kit.Column(0, r.name, r.detail))),
		cell(1, r.cost), cell(2, r.download), cell(3, r.plan),
		kit.Sized(goToWidth+look.Gap, 0, container.NewCenter(r.goTo)))
	r.press = kit.NewCell(kit.Inset(0, 1, r.line), func() {
		n := r.node
		kit.Focus(u.list)
		u.choose(n)
		if u.clicks.Double(n.id) {
			u.edit(n)
		} else {
			u.unfold(n, !u.open[n.id])
		}
	})
	r.ExtendBaseWidget(r)
	return r
}

func (r *unitRow) set(n node) {
	r.node = n
	r.press.SetSelected(n.id == r.table.current)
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
	r.decoded.SetText("of " + n.Decoded.String())
	kit.ShowIf(r.table.textured, r.decoded)
	kit.ShowIf(!r.table.textured, r.bar)
	kit.Arrange(r.cost)
	r.memory.SetText(n.Held.String())
	r.download.SetText(n.Download.String())
	r.bar.Set(float64(n.Held)/float64(r.table.largest), look.Accent)
	switch n.Preloaded {
	case n.Held:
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

func (r *unitRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.press) }
