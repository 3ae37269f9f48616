package viewer

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spritekiln/pipeline"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// Item is a row of a ThumbList.
type Item struct {
	// Key is unique, and is what a search looks in.
	Key            string
	Title, Caption string
	// Note is a figure at the right, in Tone.
	Note string
	Tone look.Tone
	// Picture is the project path of its thumbnail.
	Picture string
}

// Search returns the items whose keys hold every word of query, in any case.
func Search(items []Item, query string) []Item {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return items
	}
	var found []Item
	for _, item := range items {
		key := strings.ToLower(item.Key)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(key, word) }) {
			found = append(found, item)
		}
	}
	return found
}

// ThumbList is a list of any length with a thumbnail in each row.
type ThumbList struct {
	Content fyne.CanvasObject
	// OnOpened, if set, is called when the row that has just been picked is double-clicked.
	OnOpened func()

	host           kit.ThumbSource
	picked         func(key string)
	result         *pipeline.Result
	items          []Item
	selected       string
	clicks         kit.Clicks
	list           *kit.List
	heading, notes *kit.Text
	empty          *kit.Paragraph
}

// NewThumbList returns an empty list. picked is called when the user selects a row.
func NewThumbList(host kit.ThumbSource, picked func(key string)) *ThumbList {
	s := &ThumbList{host: host, picked: picked, heading: kit.Caption("").Elastic(), notes: kit.Caption(""), empty: kit.NewParagraph("", look.Muted).Centered()}
	s.list = kit.NewList(func() int { return len(s.items) },
		func() fyne.CanvasObject { return newRow(s) },
		func(i int, o fyne.CanvasObject) { o.(*row).set(s.items[i]) })
	s.list.Current = func() int { return s.index(s.selected) }
	s.list.OnMove = func(i int) { s.pick(s.items[i].Key) }
	s.Content = Frame(kit.Column(0,
		kit.Inset(look.Gap+look.Tight, look.Gap, kit.Row(look.Gap, kit.Grow(s.heading), s.notes)),
		kit.Grow(kit.Inset(look.Tight, 0, container.NewStack(s.list, kit.Pad(look.Wide, kit.Row(0, kit.Grow(s.empty)))))),
		kit.Sized(0, look.Tight, kit.Spring())))
	return s
}

// Frame is an outlined surface with no padding.
func Frame(content fyne.CanvasObject) *kit.Panel {
	p := kit.NewPanel(look.Surface, look.Radius, kit.Pad(1, content))
	p.Stroke = look.Line
	return p
}

// Listing is what a ThumbList shows.
type Listing struct {
	Items []Item
	// Heading stands over the rows, and Notes over their notes.
	Heading, Notes string
	// Empty is said when there are no rows.
	Empty string
}

// Set replaces the rows, whose pictures are those of a result.
func (s *ThumbList) Set(r *pipeline.Result, l Listing) {
	s.result = r
	s.items = l.Items
	s.heading.SetText(l.Heading)
	s.notes.SetText(l.Notes)
	s.empty.SetText(l.Empty)
	kit.ShowIf(len(l.Items) == 0, s.empty)
	s.Content.Refresh()
}

// Items returns the rows.
func (s *ThumbList) Items() []Item { return s.items }

// Selected returns the key that was last marked.
func (s *ThumbList) Selected() string { return s.selected }

// Has reports whether there is a row for key.
func (s *ThumbList) Has(key string) bool { return s.index(key) >= 0 }

func (s *ThumbList) index(key string) int {
	return slices.IndexFunc(s.items, func(item Item) bool { return item.Key == key })
}

// Mark shows the row for key as selected, and scrolls to it or else to the top.
func (s *ThumbList) Mark(key string) {
	s.selected = key
	s.list.ScrollTo(max(0, s.index(key)))
	s.list.Refresh()
}

// Step picks the row that an arrow key leads to.
func (s *ThumbList) Step(key fyne.KeyName) { s.list.Step(key) }

func (s *ThumbList) pick(key string) {
	s.Mark(key)
	s.picked(key)
}

type row struct {
	widget.BaseWidget
	thumbList            *ThumbList
	key                  string
	thumb                *kit.Thumb
	title, caption, note *kit.Text
	line                 *fyne.Container
	press                *kit.Cell
}

func newRow(s *ThumbList) *row {
	r := &row{thumbList: s, thumb: kit.NewThumb(s.host, 36), title: kit.Body("").Elastic(), caption: kit.Caption("").Elastic(), note: kit.Caption("")}
	r.line = kit.Row(look.Gap+2, kit.NewPanel(look.Well, 5, kit.Pad(2, r.thumb)), kit.Grow(kit.Column(0, r.title, r.caption)), r.note)
	r.press = kit.NewCell(kit.Inset(look.Gap, 2, r.line), func() {
		kit.Focus(s.list)
		if s.clicks.Double(r.key) && s.OnOpened != nil {
			s.OnOpened()
		} else {
			s.pick(r.key)
		}
	})
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) set(item Item) {
	r.key = item.Key
	r.title.SetText(item.Title)
	r.caption.SetText(item.Caption)
	r.note.Set(item.Note, item.Tone)
	kit.Arrange(r.line)
	r.press.SetSelected(item.Key == r.thumbList.selected)
	r.thumb.Load(preview.SubjectIn(r.thumbList.result, item.Picture))
}

func (r *row) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.press) }
