package library

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const (
	leastCardWidth = 240
	cardHeight     = 124
	headingHeight  = 32
	cardGap        = 12
)

// zoneGrid shows every zone under its category's heading. Only what is in sight
// has a widget, and a drop is matched by the same geometry that places them.
type zoneGrid struct {
	view   *View
	keyed  *kit.Keyed
	scroll *container.Scroll
	board  *fyne.Container
	slots  []slot
	// The selection has a key for each slot that is no heading.
	selection
	// lit is where a drag would drop. A category is lit by its spare tile.
	lit    dropPlace
	height float32
	cards  []*card
	// faults counts each group's warnings and errors; fresh marks the groups
	// that the last drop went to.
	faults map[string]problem.List
	fresh  []string
}

// slot is a place on the zoneGrid. Headings and spare tiles, which are few, keep
// their own widget; a zone borrows a card.
type slot struct {
	category workspace.Category
	zone     *workspace.Zone
	object   fyne.CanvasObject
	marks    *marks
	heading  bool
	at       fyne.Position
	size     fyne.Size
}

func newZoneGrid(v *View) *zoneGrid {
	w := &zoneGrid{view: v}
	w.board = container.New(w)
	w.scroll = container.NewVScroll(w.board)
	w.scroll.OnScrolled = func(fyne.Position) { w.placeCards() }
	w.keyed = kit.NewKeyed(w.scroll, w.key)
	return w
}

func (w *zoneGrid) set(s workspace.State) {
	w.slots, w.keys = nil, nil
	w.faults = map[string]problem.List{}
	for _, p := range s.Problems {
		if group := s.Library.GroupOf(p.Path); p.Path != "" && p.Severity != problem.Note {
			w.faults[group] = append(w.faults[group], p)
		}
	}
	for _, c := range s.Library.Categories {
		w.slots = append(w.slots, slot{category: c, heading: true, object: heading(c)})
		for _, z := range c.Zones {
			w.slots = append(w.slots, slot{category: c, zone: z})
			w.keys = append(w.keys, z.Group)
		}
		if c.Name != "" {
			marks := newMarks(look.Radius)
			w.keys = append(w.keys, spareKey(c))
			w.slots = append(w.slots, slot{category: c, marks: marks, object: container.NewStack(spareTile(c, func() { w.view.AddGroup(c) }), marks)})
		}
	}
	w.Layout(nil, w.scroll.Size())
	w.scroll.Refresh()
}

// MinSize implements fyne.Layout.
func (w *zoneGrid) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(leastCardWidth, w.height)
}

// Layout implements fyne.Layout.
func (w *zoneGrid) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	room := size.Width - 2*look.Margin
	columns := max(1, int((room+cardGap)/(leastCardWidth+cardGap)))
	width := float32(int((room+cardGap)/float32(columns))) - cardGap
	var top float32
	placed := 0
	w.height = -look.Wide
	for i := range w.slots {
		s := &w.slots[i]
		if s.heading {
			s.at = fyne.NewPos(look.Margin, w.height+look.Wide)
			s.size = fyne.NewSize(room, headingHeight)
			top = s.at.Y + headingHeight
			placed = 0
		} else {
			s.at = fyne.NewPos(look.Margin+float32(placed%columns)*(width+cardGap), top+float32(placed/columns)*(cardHeight+cardGap))
			s.size = fyne.NewSize(width, cardHeight)
			placed++
		}
		w.height = s.at.Y + s.size.Height
	}
	w.height += look.Margin
	w.placeCards()
}

// placeCards gives cards to the zones in sight. A card keeps its zone for as long as
// that stays in sight, so its thumbnails do too.
func (w *zoneGrid) placeCards() {
	top := w.scroll.Offset.Y
	var objects []fyne.CanvasObject
	var inSight []slot
	wanted := map[string]*card{}
	for _, s := range w.slots {
		if s.at.Y+s.size.Height < top || s.at.Y > top+w.scroll.Size().Height {
			continue
		}
		inSight = append(inSight, s)
		if s.zone != nil {
			wanted[s.zone.Group] = nil
		}
	}
	var spare []*card
	for _, c := range w.cards {
		if holder, ok := wanted[c.zone.Group]; ok && holder == nil {
			wanted[c.zone.Group] = c
		} else {
			spare = append(spare, c)
		}
	}
	for _, s := range inSight {
		if s.zone != nil {
			c := wanted[s.zone.Group]
			if c == nil {
				c, spare = w.take(spare)
			}
			c.set(s.zone, w.faults[s.zone.Group], slices.Contains(w.fresh, s.zone.Group))
			c.cell.SetSelected(w.chosen[s.zone.Group])
			c.marks.set(w.outlines(s.zone.Group, w.lit.zone == s.zone), w.view.isCut(s.zone.Group))
			s.object = c.object
		} else if s.marks != nil {
			s.marks.set(w.outlines(spareKey(s.category), w.lit.category == s.category.Name), false)
		}
		kit.Place(s.object, s.at.X, s.at.Y, s.size.Width, s.size.Height)
		objects = append(objects, s.object)
	}
	w.board.Objects = objects
}

func (w *zoneGrid) take(spare []*card) (taken *card, rest []*card) {
	if len(spare) > 0 {
		return spare[0], spare[1:]
	}
	w.cards = append(w.cards, newCard(w.view))
	return w.cards[len(w.cards)-1], nil
}

// placeAt returns what is at a position in the window.
func (w *zoneGrid) placeAt(at fyne.Position) dropPlace {
	p, inside := within(w.scroll, at)
	p = p.Add(w.scroll.Offset)
	for _, s := range w.slots {
		if !inside || p.X < s.at.X || p.Y < s.at.Y || p.X >= s.at.X+s.size.Width || p.Y >= s.at.Y+s.size.Height {
			continue
		}
		if s.zone != nil {
			return dropPlace{zone: s.zone}
		}
		return dropPlace{category: s.category.Name}
	}
	return dropPlace{}
}

// mark outlines the zones of some groups, and scrolls to one if none is in sight.
func (w *zoneGrid) mark(groups []string) {
	w.fresh = groups
	marked := slices.DeleteFunc(slices.Clone(w.slots), func(s slot) bool { return s.zone == nil || !slices.Contains(groups, s.zone.Group) })
	top := w.scroll.Offset.Y
	inSight := func(s slot) bool {
		return s.at.Y+cardHeight/2 > top && s.at.Y+cardHeight/2 < top+w.scroll.Size().Height
	}
	if len(marked) > 0 && !slices.ContainsFunc(marked, inSight) {
		w.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(marked[0].at.Y-headingHeight, w.height-w.scroll.Size().Height))))
	}
	w.placeCards()
}

func heading(c workspace.Category) fyne.CanvasObject {
	treatment := "Published one by one"
	packed := func(z *workspace.Zone) bool { return z.Packed }
	loose := func(z *workspace.Zone) bool { return !z.Packed && z.CanPack() }
	switch anyPacked, anyLoose := slices.ContainsFunc(c.Zones, packed), slices.ContainsFunc(c.Zones, loose); {
	case anyPacked && anyLoose:
		treatment = "Packed into sheets where Pack is ticked"
	case anyPacked && c.Name == "":
		treatment = "Packed into sheets"
	case anyPacked || c.Packed && !anyLoose:
		treatment = "Packed into sheets, one set for each " + groupNoun(c)
	case c.Name == project.Animations:
		treatment = "Each unit's animated files, sheets or numbered frames"
	case c.Name == project.Blend:
		treatment = "Alpha is data, such as height, and is kept exact"
	}
	title := kit.Capital(cmp.Or(c.Name, "Project folder"))
	return kit.Column(0, kit.Row(look.Gap+look.Tight, kit.Heading(title), kit.Grow(kit.Caption(treatment).Elastic())))
}

func groupNoun(c workspace.Category) string {
	if c.HasFactions() {
		return "faction"
	}
	return "group"
}
