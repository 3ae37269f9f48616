package layout

import (
	"image"
	"slices"
)

// handful is how many sprites may change in a group of any size without its
// being packed afresh.
const handful = 8

// Update lays sprites out so that few of the previous sheets change, since each
// one that does is encoded, uploaded and downloaded again.
//
// With nothing changed it returns sheets equal to previous. A changed sprite
// stays on its sheet while that can be laid out, at any size, to hold it. A new
// one joins its sequence, or goes where it costs least. Sheets keep their
// numbers, may shrink, and vanish when empty. A previous sheet that breaks a
// rule of [Pack] is repaired. When more than half of the group has changed
// there is little to preserve, and the result is that of [Pack].
func Update(previous []Sheet, sprites []Sprite, maxSide int) []Sheet {
	sizes := sheetSizes(maxSide)
	c := compare(previous, sprites, sizes)
	changed := c.edited + c.removed + len(c.added)
	if len(c.added) == len(sprites) || changed > handful && 2*changed > len(sprites)+c.removed {
		return Pack(sprites, maxSide)
	}
	a := atlas{c.drafts, sizes}
	homeless := c.added
	for _, d := range a.drafts {
		homeless = append(homeless, d.settle(sizes)...)
	}
	a.house(sortedByName(homeless))
	return a.sheets()
}

// settle finds room on the sheet for its moved sprites, and returns those for
// which there is none.
func (d *draft) settle(sizes []image.Point) (evicted []Sprite) {
	if len(d.moved) == 0 {
		return nil
	}
	rest := d.reseat()
	if len(rest) == 0 || d.admit(rest, sizes) {
		return nil
	}
	for _, c := range clustersOf(sortedByName(rest), largestOf(sizes)) {
		if !d.squeeze(c.sprites) {
			evicted = append(evicted, c.sprites...)
		}
	}
	return evicted
}

// reseat puts moved sprites back on their old corners, and returns those that no
// longer fit there.
func (d *draft) reseat() (rest []Sprite) {
	var need demand
	for _, s := range d.moved {
		need = need.plus(demandOf([]tile{s.tile()}))
	}
	free := d.freeSpace(need.least)
	for _, s := range d.moved {
		t, at := s.tile(), image.Pt(s.X, s.Y)
		if !d.has(t) && at.In(interior(d.size)) && free.isFree(t.cellAt(at)) {
			free.occupy(t.cellAt(at))
			d.put(t, at)
		}
		if d.has(t) {
			d.sprites = append(d.sprites, s.Sprite)
		} else {
			rest = append(rest, s.Sprite)
		}
	}
	return rest
}

// admit adds sprites to the sheet by the gentlest means that works: in its free
// space, or by laying it out again at the smallest of sizes that will do.
func (d *draft) admit(sprites []Sprite, sizes []image.Point) bool {
	return d.squeeze(sprites) || d.relay(sprites, sizes)
}

// squeeze adds sprites in the sheet's free space, moving nothing.
func (d *draft) squeeze(sprites []Sprite) bool {
	if tiles := d.lacking(tilesOf(sprites)); len(tiles) > 0 {
		need := demandOf(tiles)
		if need.area > d.spare() || !d.insert(strategies[0].order(tiles), d.freeSpace(need.least), snuggest) {
			return false
		}
	}
	d.sprites, d.touched = append(d.sprites, sprites...), true
	return true
}

// relay lays the sheet out again, with extra sprites, at the first of sizes that
// holds them all.
func (d *draft) relay(extra []Sprite, sizes []image.Point) bool {
	p := arrangeSmallest(sortedByName(slices.Concat(d.sprites, extra)), sizes)
	if p != nil {
		d.page, d.touched = p, true
	}
	return p != nil
}

// atlas is the sheets of a group while they are brought up to date.
type atlas struct {
	drafts []*draft // sorted by number
	sizes  []image.Point
}

func (a *atlas) house(sprites []Sprite) {
	var rest []*cluster
	for _, c := range clustersOf(sprites, largestOf(a.sizes)) {
		if !slices.ContainsFunc(a.drafts, func(d *draft) bool { return d.admit(c.sprites, a.sizes) }) {
			rest = append(rest, c)
		}
	}
	for _, p := range paginate(rest, a.sizes) {
		a.open(p)
	}
}

// open adds a page as the sheet with the lowest unused number.
func (a *atlas) open(p *page) {
	number := 0
	for number < len(a.drafts) && a.drafts[number].number == number {
		number++
	}
	a.drafts = slices.Insert(a.drafts, number, &draft{page: p, number: number})
}

func (a *atlas) sheets() []Sheet {
	var sheets []Sheet
	for _, d := range a.drafts {
		if len(d.sprites) > 0 {
			sheets = append(sheets, d.sheet(d.number))
		}
	}
	return sheets
}
