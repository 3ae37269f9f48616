package editor

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// figureWidth has room for "+16.8 MB".
const figureWidth = 66

// option is one value that a key can have, with what it costs.
type option struct {
	value any
	// done confirms it, and has a place for the name of the art.
	done                    string
	icon                    *widget.Icon
	label, memory, download *kit.Text
	cell                    *kit.Cell
}

func newOption(label string, value any, done string) *option {
	return &option{
		value: value, done: done, icon: widget.NewIcon(theme.RadioButtonIcon()),
		label: kit.Body(label).Elastic(), memory: kit.Body(""), download: kit.Body(""),
	}
}

func (o *option) say(memory, download string) {
	o.memory.Set(memory, look.Ink)
	o.download.Set(download, look.Ink)
}

// figures lines two figures up at the right of a label.
func figures(label fyne.CanvasObject, memory, download *kit.Text) fyne.CanvasObject {
	column := func(t *kit.Text) fyne.CanvasObject {
		return kit.Sized(figureWidth, 0, t.Aligned(fyne.TextAlignTrailing))
	}
	return kit.Inset(look.Tight, 3, kit.Row(0, kit.Grow(label), column(memory), column(download)))
}

// choice is the options of one key. It is one stop for Tab, and the arrows choose.
type choice struct {
	key     draft.Key
	options []*option
	// current is nil if the art differs, or has some other value.
	current *option
	content fyne.CanvasObject
}

func newChoice(t *sizeTool, key draft.Key, title string, options ...*option) *choice {
	c := &choice{key: key, options: options}
	rows := kit.Column(0)
	for _, o := range options {
		label := kit.Row(6, kit.Sized(16, 16, o.icon), kit.Grow(o.label))
		o.cell = kit.NewCell(figures(label, o.memory, o.download), func() { t.apply(key, o) })
		rows.Add(o.cell)
	}
	keyed := kit.NewKeyed(rows, func(pressed fyne.KeyName) bool {
		step := arrows[pressed].Y
		if step != 0 {
			t.apply(key, options[max(0, min(len(options)-1, slices.Index(options, c.current)+step))])
		}
		return step != 0
	})
	c.content = kit.Column(2, kit.Inset(look.Tight, 0, kit.Strong(title)), keyed)
	return c
}

// mark selects the option that has a value.
func (c *choice) mark(value any) {
	was := c.current
	c.current = nil
	for _, o := range c.options {
		if o.value == value {
			c.current = o
		}
	}
	if c.current == was {
		return
	}
	for _, o := range c.options {
		o.cell.SetSelected(o == c.current)
		o.icon.SetResource(theme.RadioButtonIcon())
	}
	if c.current != nil {
		c.current.icon.SetResource(theme.NewColoredResource(theme.RadioButtonCheckedIcon(), look.Accent))
	}
}
