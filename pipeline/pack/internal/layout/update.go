package layout

import (
	"cmp"
	"slices"
)

// handful is how many sprites may change in a group of any size without its
// being packed afresh.
const handful = 8

// To take new sprites a sheet may grow by what new sheets would cost, plus the
// atlas's area over growthShare. Otherwise every addition would bring another
// small sheet.
const growthShare = 8

// Update lays sprites out so that few of the previous sheets change, since each
// one that does is encoded, uploaded and downloaded again.
//
// With nothing changed it returns sheets equal to previous. A changed sprite
// stays on its sheet while that can be laid out, at any size, to hold it. A
// renamed one keeps its place. A new one joins its sequence, or goes where it
// costs least. Sheets keep their numbers, may shrink, and vanish when empty. A
// previous sheet with a wrong size or an overlap is repaired, and one of another
// style is set aside. When more than half of the group has changed there is little
// to preserve, and the result is that of [Pack].
func Update(previous []Sheet, sprites []Sprite, r Rules) []Sheet {
	sprites = r.inCells(sprites)
	previous = slices.DeleteFunc(slices.Clone(previous), func(s Sheet) bool { return s.Style != r.Style })
	c := compare(previous, sprites, r)
	changed := c.edited + c.removed + len(c.added)
	if len(c.added) == len(sprites) || changed > handful && 2*changed > len(sprites)+c.removed {
		return Pack(sprites, r)
	}
	a := atlas{c.drafts, r, sprites}
	for _, d := range a.drafts {
		d.reseat()
	}
	homeless := a.reunite(c.added, a.wholeSequences(slices.Concat(c.added, c.renamed)))
	homeless = append(homeless, a.settle()...)
	a.drafts = slices.DeleteFunc(a.drafts, func(d *draft) bool { return len(d.sprites) == 0 })
	a.house(homeless)

	var sheets []Sheet
	for _, d := range a.drafts {
		if d.eased {
			d.relay(nil, d.size.pixels())
		}
		sheets = append(sheets, r.sheet(d.page, d.number))
	}
	return sheets
}

// atlas is the sheets of a group while they are brought up to date.
type atlas struct {
	drafts  []*draft // sorted by number
	rules   Rules
	sprites []Sprite
}

// wholeSequences returns those sequences of some sprites that fit on one sheet.
func (a *atlas) wholeSequences(some []Sprite) map[string]bool {
	whole := map[string]bool{}
	for _, s := range some {
		whole[s.Sequence] = s.Sequence != ""
	}
	frames := slices.DeleteFunc(slices.Clone(a.sprites), func(s Sprite) bool { return !whole[s.Sequence] })
	for _, sequence := range groupBy(frames, sequenceOf) {
		whole[sequence[0].Sequence] = newCluster(sequence).fitsOn(a.rules.largest())
	}
	return whole
}

// reunite has every frame of the whole sequences wait for the sheet that holds
// most of them. It returns the added sprites that have no such sheet.
func (a *atlas) reunite(added []Sprite, whole map[string]bool) (homeless []Sprite) {
	home, most := map[string]*draft{}, map[string]int{}
	for _, d := range a.drafts {
		count := map[string]int{}
		for _, s := range slices.Concat(d.sprites, d.waiting) {
			if name := s.Sequence; whole[name] {
				if count[name]++; count[name] > most[name] {
					home[name], most[name] = d, count[name]
				}
			}
		}
	}
	for _, d := range a.drafts {
		added = append(added, d.take(func(s Sprite) bool { return whole[s.Sequence] && home[s.Sequence] != d })...)
	}
	for _, s := range added {
		if d := home[s.Sequence]; d != nil {
			d.waiting = append(d.waiting, s)
		} else {
			homeless = append(homeless, s)
		}
	}
	return homeless
}

// settle finds room on each sheet for the sprites that wait for it. Where there
// is none they leave with the rest of their sequences, and are returned.
func (a *atlas) settle() (evicted []Sprite) {
	var full []*draft
	for _, d := range a.drafts {
		if !d.admit(d.waiting, unlimited) {
			full, evicted = append(full, d), append(evicted, d.waiting...)
		}
		d.waiting = nil
	}
	whole := a.wholeSequences(evicted)
	for _, d := range full {
		evicted = append(evicted, d.take(func(s Sprite) bool { return whole[s.Sequence] })...)
	}
	return evicted
}

// house puts copies beside their originals, and the other sprites on one earlier
// sheet or on new ones.
func (a *atlas) house(sprites []Sprite) {
	var rest []*cluster
	for _, c := range clustersOf(sortedByName(sprites), a.rules.largest()) {
		if i := slices.IndexFunc(a.drafts, func(d *draft) bool { return len(d.lacking(c.tiles)) == 0 }); i >= 0 {
			a.drafts[i].squeeze(c.sprites)
		} else {
			rest = append(rest, c)
		}
	}
	if len(rest) == 0 || a.lodge(spritesOf(rest), 0) {
		return
	}
	pages, pixels := a.rules.paginate(rest), 0
	for _, d := range a.drafts {
		pixels += d.size.pixels()
	}
	if !a.lodge(spritesOf(rest), costOf(pages)+pixels/growthShare) {
		for _, p := range pages {
			a.open(p)
		}
	}
}

// lodge puts all of sprites on one sheet, which grows by no more than so many
// pixels. It prefers a sheet that changes anyway, then a small one, which is
// quick to encode.
func (a *atlas) lodge(sprites []Sprite, growth int) bool {
	cost := func(d *draft) int {
		if d.touched {
			return 0
		}
		return d.size.pixels()
	}
	drafts := slices.SortedStableFunc(slices.Values(a.drafts), func(d, e *draft) int { return cmp.Compare(cost(d), cost(e)) })
	return slices.ContainsFunc(drafts, func(d *draft) bool {
		return d.admit(sprites, d.size.pixels()+growth+1)
	})
}

// open adds a page as the sheet with the lowest unused number.
func (a *atlas) open(p *page) {
	number := 0
	for number < len(a.drafts) && a.drafts[number].number == number {
		number++
	}
	a.drafts = slices.Insert(a.drafts, number, &draft{page: p, rules: a.rules, number: number})
}
