package library

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// dragStart is how far the pointer goes before a press is a drag. Fyne's own two pixels
// would lose a click that slips.
const dragStart = 8

// grip answers the mouse for a tile or a card. Fyne gives every kind of click to the
// innermost object that takes any, so it goes inside a kit.Cell, which does the lighting.
type grip struct {
	widget.BaseWidget
	content fyne.CanvasObject
	drag    *drag
	tapped  func()
	// held selects it for a menu or a drag.
	held func()
	menu func(at fyne.Position)

	moved    fyne.Position
	dragging bool
}

func newGrip(v *View, content fyne.CanvasObject, tapped, held func()) *grip {
	g := &grip{content: content, drag: v.drag, tapped: tapped, held: held, menu: v.showMenu}
	g.ExtendBaseWidget(g)
	return g
}

func (g *grip) Tapped(*fyne.PointEvent) { g.tapped() }

func (g *grip) TappedSecondary(e *fyne.PointEvent) {
	g.held()
	g.menu(e.AbsolutePosition)
}

func (g *grip) Dragged(e *fyne.DragEvent) {
	g.moved = g.moved.Add(e.Dragged)
	if !g.dragging && math.Hypot(float64(g.moved.X), float64(g.moved.Y)) >= dragStart {
		g.dragging = true
		g.held()
		g.drag.start()
	}
	if g.dragging {
		g.drag.moveTo(e.AbsolutePosition)
	}
}

func (g *grip) DragEnd() {
	dragged := g.dragging
	g.moved, g.dragging = fyne.Position{}, false
	if dragged {
		g.drag.drop()
	} else {
		g.tapped()
	}
}

func (g *grip) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(g.content) }
