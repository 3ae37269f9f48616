package layout

import (
	"cmp"
	"image"
	"slices"
)

// draft is an earlier sheet being brought up to date. Its page holds the sprites
// that stay where they were.
type draft struct {
	*page
	number  int
	moved   []Placed // sprites of this sheet that changed or lay wrongly, with their old corners
	wasUsed int      // area of the cells that it had
	touched bool     // its files will be made again, so a further change is free
}

// changes is how a group differs from its earlier sheets.
type changes struct {
	drafts          []*draft
	added           []Sprite // sorted by name
	edited, removed int
}

// compare matches sprites with the earlier sheets, which it does not trust: a
// merge of two people's lock files can leave anything in them.
func compare(previous []Sheet, sprites []Sprite, sizes []image.Point) changes {
	unseen := make(map[string]*Sprite, len(sprites))
	for i := range sprites {
		unseen[sprites[i].Name] = &sprites[i]
	}
	var c changes
	for _, sheet := range distinctSheets(previous) {
		d := &draft{page: newPage(image.Pt(sheet.W, sheet.H)), number: sheet.Number}
		var same []Placed
		for _, old := range sheet.Sprites {
			now := unseen[old.Name]
			delete(unseen, old.Name)
			switch {
			case now == nil:
				c.removed++
				d.touched = true
			case now.tile() != old.tile():
				c.edited++
				d.moved = append(d.moved, Placed{*now, old.X, old.Y})
			default:
				same = append(same, Placed{*now, old.X, old.Y})
			}
		}
		d.keep(same, sizes)
		c.drafts = append(c.drafts, d)
	}
	for _, s := range unseen {
		c.added = append(c.added, *s)
	}
	c.added = sortedByName(c.added)
	return c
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
func (d *draft) keep(same []Placed, sizes []image.Point) {
	proper := slices.Contains(sizes, d.size)
	if !proper {
		d.size = image.Point{}
	}
	if !proper || !d.restore(same) {
		d.page, d.moved = newPage(d.size), append(d.moved, same...)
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
		if !at.In(interior(p.size)) || !t.cellAt(at).In(interior(p.size)) {
			return false
		}
		p.put(t, at)
		cells = append(cells, t.cellAt(at))
	}
	return disjoint(cells, p.size.X)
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
