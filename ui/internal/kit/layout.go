package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"spritekiln/ui/internal/look"
)

// Column stacks objects with a gap, each as wide as the column.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(column{gap}, objects...)
}

// Row sets objects side by side with a gap, centred on one line.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: gap}, objects...)
}

// Panes is a Row whose objects are all as tall as it is.
func Panes(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: gap, stretch: true}, objects...)
}

// Grow gives o an equal share of the spare room in its Row, Panes or Column.
// It takes no room while o is hidden.
func Grow(o fyne.CanvasObject) fyne.CanvasObject {
	return container.New(growing{layout.NewStackLayout()}, o)
}

// Spring is empty room that grows.
func Spring() fyne.CanvasObject { return Grow(container.NewWithoutLayout()) }

// Pad puts the same space on every side of o.
func Pad(all float32, o fyne.CanvasObject) *fyne.Container { return Inset(all, all, o) }

// Inset puts x at each side of o, and y above and below it.
func Inset(x, y float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(y, y, x, x), o)
}

// Sized makes o ask for a width and a height. Zero leaves that one to o.
func Sized(w, h float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(sized{layout.NewStackLayout(), w, h}, o)
}

// Scroll is a page that scrolls vertically, with the view margin around it.
func Scroll(o fyne.CanvasObject) *container.Scroll { return container.NewVScroll(Pad(look.Margin, o)) }

// Page is Scroll for what lies under a header, which has the space above.
func Page(o fyne.CanvasObject) *container.Scroll {
	return container.NewVScroll(container.New(layout.NewCustomPaddedLayout(0, look.Margin, look.Margin, look.Margin), o))
}

// stack lets a layout embed another, whose field would otherwise hide the method.
type stack = fyne.Layout

type growing struct{ stack }

func grows(o fyne.CanvasObject) bool {
	c, ok := o.(*fyne.Container)
	if ok {
		_, ok = c.Layout.(growing)
	}
	return ok
}

func shown(objects []fyne.CanvasObject) []fyne.CanvasObject {
	list := make([]fyne.CanvasObject, 0, len(objects))
	for _, o := range objects {
		if c, _ := o.(*fyne.Container); o.Visible() && (!grows(o) || c.Objects[0].Visible()) {
			list = append(list, o)
		}
	}
	return list
}

// share returns each object's length along an axis: what it asks for, or an
// equal part of what is left for those that grow.
func share(objects []fyne.CanvasObject, room, gap float32, asks func(fyne.CanvasObject) float32) []float32 {
	lengths := make([]float32, len(objects))
	growers := float32(0)
	room += gap
	for i, o := range objects {
		if grows(o) {
			growers++
		} else {
			lengths[i] = asks(o)
		}
		room -= lengths[i] + gap
	}
	for i, o := range objects {
		if grows(o) {
			lengths[i] = max(0, room/growers)
		}
	}
	return lengths
}

// heightAt sets o's width first, because wrapped text has no height until then.
func heightAt(o fyne.CanvasObject, width float32) float32 {
	o.Resize(fyne.NewSize(width, o.Size().Height))
	return o.MinSize().Height
}

type column struct{ gap float32 }

func (c column) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := fyne.NewSize(0, -c.gap)
	for _, o := range shown(objects) {
		m := o.MinSize()
		size = fyne.NewSize(max(size.Width, m.Width), size.Height+m.Height+c.gap)
	}
	return size.Max(fyne.Size{})
}

func (c column) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects = shown(objects)
	var y float32
	for i, h := range share(objects, size.Height, c.gap, func(o fyne.CanvasObject) float32 { return heightAt(o, size.Width) }) {
		Place(objects[i], 0, y, size.Width, h)
		y += h + c.gap
	}
}

type row struct {
	gap     float32
	stretch bool
}

func (r row) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := fyne.NewSize(-r.gap, 0)
	for _, o := range shown(objects) {
		m := o.MinSize()
		size = fyne.NewSize(size.Width+m.Width+r.gap, max(size.Height, m.Height))
	}
	return size.Max(fyne.Size{})
}

func (r row) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects = shown(objects)
	var x float32
	for i, w := range share(objects, size.Width, r.gap, func(o fyne.CanvasObject) float32 { return o.MinSize().Width }) {
		h := size.Height
		if !r.stretch {
			h = heightAt(objects[i], w)
		}
		Place(objects[i], x, max(0, size.Height-h)/2, w, h)
		x += w + r.gap
	}
}

type sized struct {
	stack
	w, h float32
}

func (s sized) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := fyne.NewSize(s.w, s.h)
	if s.w == 0 {
		size.Width = s.stack.MinSize(objects).Width
	}
	if s.h == 0 {
		size.Height = s.stack.MinSize(objects).Height
	}
	return size
}
