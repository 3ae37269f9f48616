package kit

import (
	"fyne.io/fyne/v2"
)

// Draw returns the renderer of a custom widget. arrange sets the objects'
// colours and places for a size, and runs at each refresh and resize.
func Draw(w fyne.Widget, arrange func(fyne.Size), minSize func() fyne.Size, objects ...fyne.CanvasObject) fyne.WidgetRenderer {
	arrange(w.Size())
	return &drawing{w, arrange, minSize, objects}
}

type drawing struct {
	widget  fyne.Widget
	arrange func(fyne.Size)
	minSize func() fyne.Size
	objects []fyne.CanvasObject
}

func (d *drawing) Destroy()                     {}
func (d *drawing) Layout(size fyne.Size)        { d.arrange(size) }
func (d *drawing) MinSize() fyne.Size           { return d.minSize() }
func (d *drawing) Objects() []fyne.CanvasObject { return d.objects }

func (d *drawing) Refresh() {
	d.arrange(d.widget.Size())
	for _, o := range d.objects {
		o.Refresh()
	}
}

// Place moves and resizes an object.
func Place(o fyne.CanvasObject, x, y, w, h float32) {
	o.Move(fyne.NewPos(x, y))
	o.Resize(fyne.NewSize(w, h))
}

// ShowIf shows or hides objects.
func ShowIf(show bool, objects ...fyne.CanvasObject) {
	for _, o := range objects {
		if show && !o.Visible() {
			o.Show()
			o.Refresh()
		} else if !show && o.Visible() {
			o.Hide()
		}
	}
}

// EnableIf enables or disables controls.
func EnableIf(enable bool, controls ...fyne.Disableable) {
	for _, c := range controls {
		if enable && c.Disabled() {
			c.Enable()
		} else if !enable && !c.Disabled() {
			c.Disable()
		}
	}
}

// Fill replaces what a container holds.
func Fill(c *fyne.Container, objects ...fyne.CanvasObject) {
	c.Objects = objects
	c.Refresh()
}
