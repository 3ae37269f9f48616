package library

import (
	"path"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/move"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const (
	// edge is how near the top or the foot of a list a drag scrolls it, at scrollSpeed a second.
	edge        = 36
	scrollSpeed = 500
)

// drag carries the selection under the pointer. Zones are dropped on other zones, or on a
// category. Files are dropped on a list of zones, which stands in for the details meanwhile.
type drag struct {
	view    *View
	active  bool
	subject subject
	at      fyne.Position
	// moves is what a drop here would do, and place is where that is.
	moves []move.Move
	place dropPlace

	words     *kit.Text
	label     *kit.Panel
	layer     *fyne.Container
	scrolling *fyne.Animation
	scrolled  time.Time
}

// dropPlace is a zone, or else a category. The zero value is nowhere.
type dropPlace struct {
	zone     *workspace.Zone
	category string
}

func newDrag(v *View) *drag {
	d := &drag{view: v, words: kit.Strong("")}
	d.label = kit.NewPanel(look.Surface, 7, kit.Inset(look.Gap+look.Tight, 6, d.words))
	d.label.Stroke = look.Accent
	d.label.Hide()
	d.layer = container.NewWithoutLayout(d.label)
	d.scrolling = &fyne.Animation{Duration: time.Second, RepeatCount: fyne.AnimationRepeatForever, Tick: func(float32) { d.scroll() }}
	return d
}

func (d *drag) start() {
	v := d.view
	d.subject = v.selected()
	if len(d.subject.parts) == 0 {
		return
	}
	d.active = true
	d.at, d.scrolled = fyne.Position{}, time.Now()
	if v.browsing() {
		v.browser.targets.show(v.nearestFirst(d.subject))
	}
	d.aim(dropPlace{})
	d.label.Show()
	d.scrolling.Start()
}

func (d *drag) moveTo(at fyne.Position) {
	if !d.active {
		return
	}
	d.at = at
	place := d.view.zones.placeAt(at)
	if d.view.browsing() {
		place = dropPlace{zone: d.view.browser.targets.zoneAt(at)}
	}
	if place != d.place {
		d.aim(place)
	}
	// The label stays in the window, and clear of what the pointer is on.
	local, _ := within(d.layer, at)
	size := d.label.MinSize()
	kit.Place(d.label, min(local.X+look.Wide, d.layer.Size().Width-size.Width-look.Tight), min(local.Y+look.Margin, d.layer.Size().Height-size.Height), size.Width, size.Height)
}

// aim works out what a drop on a place would do, and shows it.
func (d *drag) aim(place dropPlace) {
	v, s := d.view, d.subject
	d.place, d.moves = place, nil
	name := place.category
	switch {
	case place.zone != nil:
		name = place.zone.Group
		if !v.zones.chosen[name] || s.zones == nil {
			d.moves = v.library.Into(s.parts, place.zone.Folder)
		}
	case name != "":
		for _, z := range s.zones {
			d.moves = append(d.moves, v.library.Into(v.library.PartsOf(z), path.Join(name, z.Name))...)
		}
	}
	if len(d.moves) == 0 {
		place = dropPlace{}
		d.words.Set("Drop "+s.name+" on a zone", look.Muted)
	} else {
		d.words.Set("Move "+s.name+" to "+name, look.Ink)
	}
	v.browser.targets.light(place.zone)
	v.zones.light(place)
}

func (d *drag) scroll() {
	by := scrollSpeed * float32(time.Since(d.scrolled).Seconds())
	d.scrolled = time.Now()
	var list fyne.CanvasObject = d.view.zones.scroll
	scrollBy := d.view.zones.scrollBy
	if t := d.view.browser.targets; d.view.browsing() {
		list, scrollBy = t.list, t.scrollBy
	}
	switch local, _ := within(list, d.at); {
	case !d.active || d.at.IsZero() || local.X < 0:
		return
	case local.Y < edge:
		scrollBy(-by)
	case local.Y > list.Size().Height-edge:
		scrollBy(by)
	}
	d.moveTo(d.at) // The wheel may have turned too.
}

func (d *drag) drop() {
	moves := d.moves
	d.stop()
	if len(moves) > 0 {
		d.view.move(moves)
	}
}

func (d *drag) stop() {
	if !d.active {
		return
	}
	d.aim(dropPlace{})
	d.active = false
	d.scrolling.Stop()
	d.label.Hide()
	d.view.browser.targets.content.Hide()
}
