package library

import (
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/asset"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// browser is a grid of files beside the details of those that are selected.
type browser struct {
	view   *View
	items  []workspace.Item
	chosen map[string]bool
	// anchor is the item that a click with Shift selects from.
	anchor int

	grid             *widget.GridWrap
	details          *details
	empty, unmatched fyne.CanvasObject
	content          fyne.CanvasObject
}

func newBrowser(v *View) *browser {
	b := &browser{view: v, chosen: map[string]bool{}, details: newDetails(v)}
	b.grid = widget.NewGridWrap(func() int { return len(b.items) },
		func() fyne.CanvasObject { return newCell(b) },
		func(i int, o fyne.CanvasObject) { o.(*cell).set(i) }) //nolint:forcetypeassert // Made above.
	b.empty = kit.Empty(look.DropIcon, "Drop art here", "Drag pictures or folders from your file manager, or press Add.")
	b.unmatched = kit.Empty(theme.SearchIcon(), "Nothing found", "Try part of a file's name, or of its folder's.")
	files := container.NewStack(kit.NewPanel(look.Surface, look.Radius, kit.Pad(look.Gap, b.grid)), b.empty, b.unmatched, kit.NewDashes(look.Edge))
	b.content = kit.Column(0, kit.Grow(kit.Inset(look.Margin, 0, kit.Panes(look.Wide, kit.Grow(files), b.details.content))),
		kit.Sized(0, look.Margin, kit.Spring()))
	return b
}

func (b *browser) set(items []workspace.Item, query string) {
	b.items = items
	kit.ShowIf(len(items) == 0 && query == "", b.empty)
	kit.ShowIf(len(items) == 0 && query != "", b.unmatched)
	b.refresh()
}

func (b *browser) refresh() {
	b.grid.Refresh()
	b.details.set(b.selection())
}

func (b *browser) selection() []workspace.Item {
	var items []workspace.Item
	for _, item := range b.items {
		if b.chosen[item.Path] {
			items = append(items, item)
		}
	}
	return items
}

func (b *browser) click(i int, keys fyne.KeyModifier) {
	file := b.items[i].Path
	switch {
	case keys&fyne.KeyModifierShift != 0 && b.anchor < len(b.items):
		for _, item := range b.items[min(i, b.anchor) : max(i, b.anchor)+1] {
			b.chosen[item.Path] = true
		}
	case keys&fyne.KeyModifierShortcutDefault != 0:
		b.chosen[file] = !b.chosen[file]
		b.anchor = i
	default:
		b.chosen = map[string]bool{file: true}
		b.anchor = i
	}
	b.refresh()
}

func (b *browser) selectAll() {
	for _, item := range b.items {
		b.chosen[item.Path] = true
	}
	b.refresh()
}

func (b *browser) reveal(file string) {
	if i := slices.IndexFunc(b.items, func(item workspace.Item) bool { return item.Path == file }); i >= 0 {
		b.click(i, 0)
		b.grid.ScrollTo(i)
	}
}

// Move selects the neighbour that an arrow key points to.
func (v *View) Move(key fyne.KeyName) {
	b := v.browser
	columns := b.grid.ColumnCount()
	step := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1, fyne.KeyUp: -columns, fyne.KeyDown: columns}[key]
	if b.content.Visible() && step != 0 && len(b.items) > 0 {
		b.reveal(b.items[max(0, min(len(b.items)-1, b.anchor+step))].Path)
	}
}

// cell is one file in the grid.
type cell struct {
	widget.BaseWidget
	browser *browser
	index   int
	thumb   *kit.Thumb
	name    *kit.Text
	press   *kit.Pressable
}

func newCell(b *browser) *cell {
	c := &cell{browser: b, thumb: kit.NewThumb(b.view.host, 80), name: kit.Caption("").In(look.Ink).Aligned(fyne.TextAlignCenter).Elastic()}
	c.press = kit.NewPressable(kit.Sized(116, 0, kit.Inset(look.Tight, look.Gap, kit.Column(look.Tight, c.thumb, c.name))), func() {
		var keys fyne.KeyModifier
		if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
			keys = driver.CurrentKeyModifiers()
		}
		b.view.host.Window().Canvas().Unfocus() // The window's own keys move and remove the selection.
		b.click(c.index, keys)
	})
	c.ExtendBaseWidget(c)
	return c
}

func (c *cell) set(i int) {
	item := c.browser.items[i]
	c.index = i
	// Every unit has a walk.png, so a unit's files are named with it.
	name := path.Base(item.Path)
	if parts := strings.Split(item.Path, "/"); len(parts) >= 4 && item.Source.First().Kind != asset.KindSprite {
		name = path.Join(parts[2:]...)
	}
	c.name.SetText(strings.TrimSuffix(name, ".png"))
	c.press.SetSelected(c.browser.chosen[item.Path])
	showItem(c.thumb, item)
}

func (c *cell) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.press) }
