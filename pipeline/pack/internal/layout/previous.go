package layout

import (
	"cmp"
	"image"
	"maps"
	"slices"
)

// changes is how a group differs from its earlier sheets.
type changes struct {
	drafts          []*draft
	added           []Sprite // sorted by name
	renamed         []Sprite // already on their drafts
	edited, removed int
}

// compare matches sprites with the earlier sheets, which it does not trust: a
// merge of two people's lock files can leave anything in them.
func compare(previous []Sheet, sprites []Sprite, r Rules) changes {
	previous = distinctSheets(previous)
	unseen := make(map[string]Sprite, len(sprites))
	for _, s := range sprites {
		unseen[s.Name] = s
	}
	var c changes
	same := make([][]Placed, len(previous))
	vacant := map[tile][]vacancy{}
	for i, sheet := range previous {
		d := &draft{rules: r, number: sheet.Number}
		for _, placed := range sheet.Sprites {
			old := r.cellOf(placed)
			now, ok := unseen[old.Name]
			delete(unseen, old.Name)
			switch {
			case !ok:
				vacant[old.tile()] = append(vacant[old.tile()], vacancy{i, old.X, old.Y})
			case now.tile() != old.tile():
				c.edited++
				d.eased = d.eased || now.W < old.W || now.H < old.H
				d.moved = append(d.moved, Placed{now, old.X, old.Y})
			default:
				same[i] = append(same[i], Placed{now, old.X, old.Y})
			}
		}
		c.drafts = append(c.drafts, d)
	}
	c.fillVacancies(vacant, sortedByName(slices.Collect(maps.Values(unseen))), same)
	for i, d := range c.drafts {
		d.keep(same[i], r.boundsOf(previous[i]))
	}
	return c
}

// vacancy is where a sprite lay whose name has gone.
type vacancy struct{ draft, x, y int }

// fillVacancies takes a new name with the pixels of a lost one for a rename, and
// leaves it where it was so that the sheet's image stays the same.
func (c *changes) fillVacancies(vacant map[tile][]vacancy, newcomers []Sprite, same [][]Placed) {
	for _, s := range newcomers {
		places := vacant[s.tile()]
		if len(places) == 0 {
			c.added = append(c.added, s)
			continue
		}
		v := places[0]
		vacant[s.tile()] = places[1:]
		same[v.draft] = append(same[v.draft], Placed{s, v.x, v.y})
		c.renamed = append(c.renamed, s)
	}
	for _, places := range vacant {
		for _, v := range places {
			c.removed++
			c.drafts[v.draft].touched, c.drafts[v.draft].eased = true, true
		}
	}
}

// distinctSheets returns sheets in order, with their sprites in order. Sheets
// that claim one number become one, and those with no proper number are dropped.
func distinctSheets(sheets []Sheet) []Sheet {
	sheets = slices.Clone(sheets)
	slices.SortFunc(sheets, func(a, b Sheet) int { return cmp.Or(cmp.Compare(a.Number, b.Number), b.W-a.W, b.H-a.H) })
	var distinct []Sheet
	for _, sheet := range sheets {
		if last := len(distinct) - 1; last >= 0 && distinct[last].Number == sheet.Number {
			distinct[last].Sprites = slices.Concat(distinct[last].Sprites, sheet.Sprites)
		} else if sheet.Number >= 0 {
			distinct = append(distinct, sheet)
		}
	}
	for i, sheet := range distinct {
		if !slices.IsSortedFunc(sheet.Sprites, comparePlaced) {
			distinct[i].Sprites = slices.SortedFunc(slices.Values(sheet.Sprites), comparePlaced)
		}
	}
	return distinct
}

func comparePlaced(a, b Placed) int {
	if a.Name != b.Name {
		return cmp.Compare(a.Name, b.Name)
	}
	return cmp.Or(a.X-b.X, a.Y-b.Y, a.W-b.W, a.H-b.H, cmp.Compare(a.Pixels, b.Pixels))
}

// keep leaves unchanged sprites where they were, if together they make a proper
// sheet. If not, each must find its place again.
func (d *draft) keep(same []Placed, size bounds) {
	if d.page = newPage(size); !d.restore(same) {
		d.page, d.moved = newPage(size), append(d.moved, same...)
	}
	d.touched = d.touched || len(d.moved) > 0
}

// restore puts sprites on an empty page, and reports whether that broke no rule.
func (p *page) restore(sprites []Placed) bool {
	p.at, p.sprites = make(map[tile]image.Point, len(sprites)), make([]Sprite, len(sprites))
	cells := make([]image.Rectangle, 0, len(sprites))
	for i, s := range sprites {
		p.sprites[i] = s.Sprite
		t, at := s.tile(), image.Pt(s.X, s.Y)
		if twin, ok := p.at[t]; ok {
			if twin != at {
				return false
			}
			continue
		}
		if !p.covers(t, at) {
			return false
		}
		p.put(t, at)
		cells = append(cells, t.cellAt(at))
	}
	return disjoint(cells, p.size.Max.X)
}

// disjoint reports whether no two cells on a sheet of this width overlap. Going
// down the sheet, each must start below all that came before in its columns.
func disjoint(cells []image.Rectangle, width int) bool {
	depth := make([]int, width)
	for _, cell := range ranked(cells, func(r image.Rectangle) int64 { return -int64(r.Min.Y) }) {
		for x := cell.Min.X; x < cell.Max.X; x++ {
			if depth[x] > cell.Min.Y {
				return false
			}
			depth[x] = cell.Max.Y
		}
	}
	return true
}
