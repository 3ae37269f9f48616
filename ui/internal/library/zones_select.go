package library

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/ui/internal/kit"
)

// spareKey stands for a category's spare tile in the selection. No group starts with a slash.
func spareKey(c workspace.Category) string { return "/" + c.Name }

// stops returns the slots that the selection's keys stand for.
func (w *zoneGrid) stops() []slot {
	return slices.DeleteFunc(slices.Clone(w.slots), func(s slot) bool { return s.heading })
}

func (w *zoneGrid) selected() (zones []*workspace.Zone) {
	for _, s := range among(&w.selection, w.stops()) {
		if s.zone != nil {
			zones = append(zones, s.zone)
		}
	}
	return zones
}

// key answers the keys that only the zones have a use for.
func (w *zoneGrid) key(key fyne.KeyName) bool {
	at := w.current()
	if at < 0 || !kit.IsEnter(key) {
		return w.step(key)
	}
	if s := w.stops()[at]; s.zone == nil {
		w.view.AddGroup(s.category)
	} else {
		w.view.Open()
	}
	return true
}

// tapped opens a zone or, with Ctrl or Shift, selects it.
func (w *zoneGrid) tapped(z *workspace.Zone) {
	held := kit.Modifiers()
	w.pick(slices.Index(w.keys, z.Group), held)
	w.placeCards()
	w.view.takeKeys()
	if !extends(held) {
		w.view.open(z.Group)
	}
}

func (w *zoneGrid) held(z *workspace.Zone) {
	w.hold(slices.Index(w.keys, z.Group))
	w.placeCards()
	w.view.takeKeys()
}

// outlines reports whether a slot is the one that a drop would land on or, with no drag, the keys.
func (w *zoneGrid) outlines(key string, lit bool) bool {
	if w.view.drag.active {
		return lit
	}
	return w.chosen[key] && w.cursor == key
}

func (w *zoneGrid) light(place dropPlace) {
	w.lit = place
	w.placeCards()
}

// step selects the zone that a key leads to, and reports whether it is such a key.
func (w *zoneGrid) step(key fyne.KeyName) bool {
	cards := w.stops()
	from, page := w.current(), w.scroll.Size().Height
	across := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1, fyne.KeyHome: -len(cards), fyne.KeyEnd: len(cards)}[key]
	down := map[fyne.KeyName]float32{fyne.KeyUp: -cardHeight, fyne.KeyDown: cardHeight, fyne.KeyPageUp: -page, fyne.KeyPageDown: page}[key]
	if across == 0 && down == 0 || len(cards) == 0 {
		return false
	}
	to := max(0, min(len(cards)-1, from+across))
	if down != 0 && from >= 0 {
		to = nearest(cards, from, down)
	}
	w.pick(to, kit.Modifiers()&fyne.KeyModifierShift)
	top, foot := cards[to].at.Y-headingHeight, cards[to].at.Y+cardHeight+cardGap
	w.scrollBy(min(top-w.scroll.Offset.Y, max(0, foot-w.scroll.Offset.Y-page)))
	w.placeCards()
	return true
}

// nearest returns the card that is nearest to some way above or below another. The row counts
// for more than the column, so that a short row is not passed over.
func nearest(cards []slot, from int, down float32) int {
	const rowWeight = 100
	best, least := from, math.Inf(1)
	for i, s := range cards {
		by := s.at.Subtract(cards[from].at)
		if distance := rowWeight*math.Abs(float64(by.Y-down)) + math.Abs(float64(by.X)); by.Y*down > 0 && distance < least {
			best, least = i, distance
		}
	}
	return best
}

func (w *zoneGrid) scrollBy(by float32) {
	if to := max(0, min(w.scroll.Offset.Y+by, w.height-w.scroll.Size().Height)); to != w.scroll.Offset.Y {
		w.scroll.ScrollToOffset(fyne.NewPos(0, to))
		w.placeCards()
	}
}
