package layout

import (
	"image"
	"slices"
)

// draft is an earlier sheet being brought up to date. Its page holds the sprites
// that have their places.
type draft struct {
	*page
	rules   Rules
	number  int
	moved   []Placed // sprites of this sheet that changed or lay wrongly, with their old corners
	waiting []Sprite // sprites that belong on this sheet and have no place yet
	touched bool     // its image will be made again, so a further change is free
	eased   bool     // it lost a sprite or part of one, so it may shrink
}

// reseat puts moved sprites back on their old corners. Those that no longer fit
// there wait.
func (d *draft) reseat() {
	if len(d.moved) == 0 {
		return
	}
	cells := d.cells()
	for _, s := range d.moved {
		t, at := s.tile(), image.Pt(s.X, s.Y)
		if !d.has(t) && d.covers(t, at) && !slices.ContainsFunc(cells, t.cellAt(at).Overlaps) {
			d.put(t, at)
			cells = append(cells, t.cellAt(at))
		}
		if d.has(t) {
			d.sprites = append(d.sprites, s.Sprite)
		} else {
			d.waiting = append(d.waiting, s.Sprite)
		}
	}
}

// admit adds sprites to the sheet by the gentlest means that works: in its free
// space, or by laying it out again on fewer pixels than limit.
func (d *draft) admit(sprites []Sprite, limit int) bool {
	return d.squeeze(sprites) || d.relay(sprites, limit)
}

// squeeze adds sprites in the sheet's free space, moving nothing.
func (d *draft) squeeze(sprites []Sprite) bool {
	if tiles := d.lacking(tilesOf(sprites)); len(tiles) > 0 {
		need, s := demandOf(tiles), strategies[0]
		if need.area > d.spare() || !d.insert(s.order(tiles), d.freeSpace(need.least), s.rule) {
			return false
		}
		d.touched = true
	}
	d.sprites = append(d.sprites, sprites...)
	return true
}

// relay lays the sheet out again, with extra sprites, on fewer pixels than
// limit. It tries harder than Pack, because a near miss doubles the sheet
// or changes a second one.
func (d *draft) relay(extra []Sprite, limit int) bool {
	var p *page
	if d.rules.Cut {
		p = d.recut(extra, limit)
	} else {
		sprites := slices.Concat(d.sprites, extra)
		p = pageOf(sprites, withVariations(len(sprites)), smallerThan(d.rules.powersOfTwo(), limit))
	}
	if p != nil {
		d.page, d.touched = p, true
	}
	return p != nil
}

// take removes the sprites that leave, placed or waiting, and returns them.
func (d *draft) take(leaves func(Sprite) bool) []Sprite {
	taken := slices.DeleteFunc(slices.Concat(d.sprites, d.waiting), func(s Sprite) bool { return !leaves(s) })
	if len(taken) == 0 {
		return nil
	}
	old := d.page
	d.page, d.touched, d.eased = newPage(old.size), true, true
	d.sprites, d.waiting = slices.DeleteFunc(old.sprites, leaves), slices.DeleteFunc(d.waiting, leaves)
	for _, t := range tilesOf(d.sprites) {
		d.put(t, old.at[t])
	}
	return taken
}
