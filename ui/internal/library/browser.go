package library

import (
	"path"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/asset"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// browser is a grid of files beside the details of those that are selected.
type browser struct {
	view  *View
	items []workspace.Item
	selection
	clicks kit.Clicks

	grid             *kit.Grid
	details          *details
	targets          *targets
	empty, unmatched fyne.CanvasObject
	content          fyne.CanvasObject
}

func newBrowser(v *View) *browser {
	b := &browser{view: v, details: newDetails(v), targets: newTargets()}
	b.grid = kit.NewGrid(func() int { return len(b.items) },
		func() fyne.CanvasObject { return newTile(b) },
		func(i int, o fyne.CanvasObject) { o.(*tile).set(i) })
	b.grid.Current = b.current
	b.grid.OnMove = func(i int) { b.click(i, kit.Modifiers()&fyne.KeyModifierShift) }
	b.empty = kit.Empty(look.DropIcon, "Drop art here", "Drag pictures or folders from your file manager, or press Add.")
	b.unmatched = kit.Empty(theme.SearchIcon(), "Nothing found", "Try part of a file's name, or of its folder's.")
	files := container.NewStack(kit.NewPanel(look.Surface, look.Radius, kit.Pad(look.Gap, b.grid)), b.empty, b.unmatched, kit.NewDashes(look.Edge))
	side := container.NewStack(b.details.content, b.targets.content)
	b.content = kit.Column(0, kit.Grow(kit.Inset(look.Margin, 0, kit.Panes(look.Wide, kit.Grow(files), side))),
		kit.Sized(0, look.Margin, kit.Spring()))
	return b
}

func (b *browser) set(items []workspace.Item, query string) {
	b.items = items
	b.keys = pathsOf(items)
	kit.ShowIf(len(items) == 0 && query == "", b.empty)
	kit.ShowIf(len(items) == 0 && query != "", b.unmatched)
	b.refresh()
}

func pathsOf(items []workspace.Item) []string {
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = item.Path
	}
	return paths
}

func (b *browser) refresh() {
	b.grid.Refresh()
	b.details.set(b.selected())
}

func (b *browser) selected() []workspace.Item { return among(&b.selection, b.items) }

func (b *browser) click(i int, held fyne.KeyModifier) {
	b.pick(i, held)
	b.refresh()
}

// reveal selects some files, and scrolls to the first.
func (b *browser) reveal(files ...string) {
	b.choose(files...)
	b.grid.ScrollTo(b.current())
	b.refresh()
}

// tile is one file in the grid.
type tile struct {
	widget.BaseWidget
	browser *browser
	index   int
	thumb   *kit.Thumb
	name    *kit.Text
	cell    *kit.Cell
	marks   *marks
}

func newTile(b *browser) *tile {
	t := &tile{browser: b, thumb: kit.NewThumb(b.view.host, 80), name: kit.Caption("").In(look.Ink).Aligned(fyne.TextAlignCenter).Elastic(), marks: newMarks(7)}
	content := kit.Sized(116, 0, kit.Inset(look.Tight, look.Gap, kit.Column(look.Tight, t.thumb, t.name)))
	t.cell = kit.NewCell(newGrip(b.view, container.NewStack(content, t.marks), t.tapped, t.held), nil)
	t.ExtendBaseWidget(t)
	return t
}

// tapped selects at once. The second click of two opens what the first has selected.
func (t *tile) tapped() {
	b, held := t.browser, kit.Modifiers()
	b.view.takeKeys()
	if !extends(held) && b.clicks.Double(b.keys[t.index]) {
		b.view.Open()
	} else {
		b.click(t.index, held)
	}
}

func (t *tile) held() {
	t.browser.view.takeKeys()
	t.browser.hold(t.index)
	t.browser.refresh()
}

func (t *tile) set(i int) {
	b := t.browser
	item := b.items[i]
	t.index = i
	// Every unit has a walk.png, so a unit's files are named with it.
	name := path.Base(item.Path)
	if parts := strings.Split(item.Path, "/"); len(parts) >= 4 && item.Source.First().Kind != asset.KindSprite {
		name = path.Join(parts[2:]...)
	}
	t.name.SetText(strings.TrimSuffix(name, ".png"))
	t.cell.SetSelected(b.chosen[item.Path])
	t.marks.set(b.chosen[item.Path] && b.cursor == item.Path, b.view.isCut(item.Path))
	showItem(t.thumb, item)
}

func (t *tile) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.cell) }
