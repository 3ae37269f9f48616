package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Cell is a part of a List, a Grid or a Keyed that answers a click: it lights under
// the pointer, and can stay selected. The keys are its owner's.
type Cell struct {
	widget.BaseWidget
	OnTapped func()
	// Selection is the colour behind it while it is selected.
	Selection look.Tone
	Radius    float32

	content           fyne.CanvasObject
	back, light       canvas.Rectangle
	selected, hovered bool
}

// NewCell returns content as a cell.
func NewCell(content fyne.CanvasObject, tapped func()) *Cell {
	c := &Cell{}
	c.hold(content, tapped)
	c.ExtendBaseWidget(c)
	return c
}

func (c *Cell) hold(content fyne.CanvasObject, tapped func()) {
	c.content = content
	c.OnTapped = tapped
	c.Selection = theme.ColorNameSelection
	c.Radius = 7
}

func (c *Cell) held() fyne.CanvasObject { return c.content }

// SetSelected marks or unmarks it.
func (c *Cell) SetSelected(selected bool) {
	c.selected = selected
	c.paint()
}

// Tapped implements fyne.Tappable.
func (c *Cell) Tapped(*fyne.PointEvent) {
	if c.OnTapped != nil {
		c.OnTapped()
	}
}

// Cursor implements desktop.Cursorable.
func (*Cell) Cursor() desktop.Cursor { return desktop.PointerCursor }

// MouseIn implements desktop.Hoverable.
func (c *Cell) MouseIn(*desktop.MouseEvent) {
	c.hovered = true
	c.paint()
}

// MouseMoved implements desktop.Hoverable.
func (*Cell) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (c *Cell) MouseOut() {
	c.hovered = false
	c.paint()
}

// paint leaves the content alone: refreshing it would upload its pictures again.
func (c *Cell) paint() {
	when := func(on bool, tone look.Tone) look.Tone {
		if on {
			return tone
		}
		return look.Clear
	}
	c.back.FillColor = look.Color(when(c.selected, c.Selection))
	c.light.FillColor = look.Color(when(c.hovered, theme.ColorNameHover))
	c.back.CornerRadius = c.Radius
	c.light.CornerRadius = c.Radius
	c.back.Refresh()
	c.light.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (c *Cell) CreateRenderer() fyne.WidgetRenderer {
	objects := []fyne.CanvasObject{&c.back, c.content, &c.light}
	return Draw(c, func(size fyne.Size) {
		c.paint()
		for _, o := range objects {
			o.Resize(size)
		}
	}, c.content.MinSize, objects...)
}

// Pressable makes any content act as a button. It is a Cell that stands alone, and
// so is a stop for Tab.
type Pressable struct {
	Cell
	ring Ring
}

// NewPressable returns content as a button.
func NewPressable(content fyne.CanvasObject, tapped func()) *Pressable {
	p := &Pressable{}
	p.hold(content, tapped)
	p.ExtendBaseWidget(p)
	return p
}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() { p.ring.Gain(p) }

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() { p.ring.Lose() }

// TypedRune implements fyne.Focusable, as PushButton's does.
func (p *Pressable) TypedRune(r rune) {
	if r == ' ' && usable(p) {
		p.Tapped(nil)
	}
}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(e *fyne.KeyEvent) {
	if IsEnter(e.Name) && usable(p) {
		p.Tapped(nil)
	} else if e.Name != fyne.KeySpace {
		PassOn(p, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (p *Pressable) CreateRenderer() fyne.WidgetRenderer {
	return p.ring.Around(p.Cell.CreateRenderer())
}
