package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// doubleClick is the usual time that systems allow between the two clicks.
const doubleClick = 450 * time.Millisecond

// Clicks tells the second click of a double-click from a first. Fyne's own DoubleTappable
// holds every single click back until it knows. The zero value is ready.
type Clicks struct {
	on   any
	when time.Time
}

// Double notes a click on something that can be compared, such as a path, and reports
// whether it closely follows another on the same.
func (c *Clicks) Double(on any) bool {
	if on == c.on && time.Since(c.when) < doubleClick {
		*c = Clicks{}
		return true
	}
	*c = Clicks{on, time.Now()}
	return false
}

// OnDoubleClick returns content that calls act when it is double-clicked.
func OnDoubleClick(content fyne.CanvasObject, act func()) fyne.CanvasObject {
	d := &doubleClickable{content: content, act: act}
	d.ExtendBaseWidget(d)
	return d
}

type doubleClickable struct {
	widget.BaseWidget
	content fyne.CanvasObject
	act     func()
	clicks  Clicks
}

func (d *doubleClickable) held() fyne.CanvasObject { return d.content }

func (d *doubleClickable) Tapped(*fyne.PointEvent) {
	if d.clicks.Double(d) {
		d.act()
	}
}

func (d *doubleClickable) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(d.content)
}
