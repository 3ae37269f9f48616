package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Cursor is how the keys move a selection that its view keeps. Nothing is ever
// highlighted without being selected.
type Cursor struct {
	// Current returns the item that the arrows move from, or -1.
	Current func() int
	// OnMove selects an item, which has been scrolled into sight.
	OnMove func(to int)
	// OnKey, if set, sees each key first, and reports whether it had a use for it.
	OnKey func(fyne.KeyName) bool
}

// target returns which of n items a key leads to. page is how many rows are in sight.
func (c *Cursor) target(key fyne.KeyName, n, columns, page int) (to int, moves bool) {
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -columns, fyne.KeyDown: columns, fyne.KeyPageUp: -columns * page, fyne.KeyPageDown: columns * page,
		fyne.KeyLeft: -1, fyne.KeyRight: 1, fyne.KeyHome: -n, fyne.KeyEnd: n,
	}
	if steps[key] == 0 || n == 0 {
		return 0, false
	}
	from := c.Current()
	if from < 0 && key != fyne.KeyEnd {
		return 0, true
	}
	return max(0, min(n-1, from+steps[key])), true
}

// rowsIn counts the rows in sight. It makes one to measure only for the keys that need that.
func rowsIn(list fyne.CanvasObject, key fyne.KeyName, create func() fyne.CanvasObject) int {
	if key != fyne.KeyPageUp && key != fyne.KeyPageDown {
		return 1
	}
	return max(1, int(list.Size().Height/(create().MinSize().Height+theme.Padding())))
}

// List shows any number of rows, and is one stop for Tab. With no OnMove, the arrows
// scroll it. A row that answers a click holds a Cell.
type List struct {
	widget.List
	Cursor
	ring Ring
}

// NewList returns a list that makes only the rows that are in sight.
func NewList(length func() int, create func() fyne.CanvasObject, update func(int, fyne.CanvasObject)) *List {
	l := &List{}
	l.Length = length
	l.CreateItem = create
	l.UpdateItem = update
	l.HideSeparators = true
	l.OnSelected = l.Unselect
	l.ExtendBaseWidget(l)
	return l
}

// Step does what a key does in the list, and reports whether that is anything.
func (l *List) Step(key fyne.KeyName) bool {
	if key == fyne.KeyLeft || key == fyne.KeyRight {
		return false
	}
	if l.OnMove == nil {
		return l.scroll(key)
	}
	to, moves := l.target(key, l.Length(), 1, rowsIn(l, key, l.CreateItem))
	if moves {
		l.ScrollTo(to)
		l.OnMove(to)
	}
	return moves
}

func (l *List) scroll(key fyne.KeyName) bool {
	by := scrollStep(key, l.Size().Height)
	l.ScrollToOffset(l.GetScrollOffset() + by)
	return by != 0
}

// FocusGained implements fyne.Focusable.
func (l *List) FocusGained() { l.ring.Gain(l) }

// FocusLost implements fyne.Focusable.
func (l *List) FocusLost() { l.ring.Lose() }

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(e *fyne.KeyEvent) {
	used := usable(l) && (l.OnKey != nil && l.OnKey(e.Name) || l.Step(e.Name))
	if !used {
		PassOn(l, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer { return l.ring.Around(l.List.CreateRenderer()) }

// Grid is a List of tiles. It needs Current and OnMove.
type Grid struct {
	widget.GridWrap
	Cursor
	ring Ring
}

// NewGrid returns a grid that makes only the tiles that are in sight.
func NewGrid(length func() int, create func() fyne.CanvasObject, update func(int, fyne.CanvasObject)) *Grid {
	g := &Grid{}
	g.Length = length
	g.CreateItem = create
	g.UpdateItem = update
	g.OnSelected = g.Unselect
	g.ExtendBaseWidget(g)
	return g
}

// Step does what a key does in the grid, and reports whether that is anything.
func (g *Grid) Step(key fyne.KeyName) bool {
	to, moves := g.target(key, g.Length(), g.ColumnCount(), rowsIn(g, key, g.CreateItem))
	if moves {
		g.ScrollTo(to)
		g.OnMove(to)
	}
	return moves
}

// FocusGained implements fyne.Focusable.
func (g *Grid) FocusGained() { g.ring.Gain(g) }

// FocusLost implements fyne.Focusable.
func (g *Grid) FocusLost() { g.ring.Lose() }

// TypedKey implements fyne.Focusable.
func (g *Grid) TypedKey(e *fyne.KeyEvent) {
	used := usable(g) && (g.OnKey != nil && g.OnKey(e.Name) || g.Step(e.Name))
	if !used {
		PassOn(g, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (g *Grid) CreateRenderer() fyne.WidgetRenderer {
	return g.ring.Around(g.GridWrap.CreateRenderer())
}
