package library

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// targets lists the zones that dragged files can be dropped on.
type targets struct {
	zones   []*workspace.Zone
	lit     *workspace.Zone
	list    *kit.List
	content fyne.CanvasObject
}

const targetHeight = 30

func newTargets() *targets {
	t := &targets{}
	t.list = kit.NewList(func() int { return len(t.zones) },
		newTargetRow,
		func(i int, o fyne.CanvasObject) { o.(*targetRow).set(t.zones[i], t.zones[i] == t.lit) })
	t.content = kit.Card(kit.Heading("Move to"), kit.Grow(t.list))
	t.content.Hide()
	return t
}

func (t *targets) show(zones []*workspace.Zone) {
	t.zones = zones
	t.content.Show()
	t.content.Refresh()
	t.list.ScrollToTop()
}

func (t *targets) light(z *workspace.Zone) {
	if z != t.lit {
		t.lit = z
		t.list.Refresh()
	}
}

func (t *targets) zoneAt(at fyne.Position) *workspace.Zone {
	local, inside := within(t.list, at)
	if i := int((local.Y + t.list.GetScrollOffset()) / (targetHeight + theme.Padding())); inside && i < len(t.zones) {
		return t.zones[i]
	}
	return nil
}

func (t *targets) scrollBy(by float32) { t.list.ScrollToOffset(t.list.GetScrollOffset() + by) }

type targetRow struct {
	widget.BaseWidget
	name  *kit.Text
	marks *marks
}

func newTargetRow() fyne.CanvasObject {
	r := &targetRow{name: kit.Body("").Elastic(), marks: newMarks(7)}
	r.ExtendBaseWidget(r)
	return r
}

func (r *targetRow) set(z *workspace.Zone, lit bool) {
	r.name.SetText(strings.ReplaceAll(z.Group, "/", " / "))
	r.marks.set(lit, false)
}

func (r *targetRow) CreateRenderer() fyne.WidgetRenderer {
	row := kit.Row(look.Gap, kit.Icon(theme.FolderIcon(), look.Muted, 18), kit.Grow(r.name))
	return widget.NewSimpleRenderer(container.NewStack(kit.Sized(0, targetHeight, kit.Inset(look.Gap, 0, row)), r.marks))
}
