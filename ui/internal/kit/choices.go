package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Check is a box that is ticked or not.
type Check struct {
	widget.Check
	ring Ring
}

// NewCheck returns a clear box.
func NewCheck(label string, changed func(bool)) *Check {
	c := &Check{}
	c.Text = label
	c.OnChanged = changed
	c.ExtendBaseWidget(c)
	return c
}

// FocusGained implements fyne.Focusable.
func (c *Check) FocusGained() { c.ring.Gain(c) }

// FocusLost implements fyne.Focusable.
func (c *Check) FocusLost() { c.ring.Lose() }

// TypedRune implements fyne.Focusable. TypedKey has had the space already.
func (*Check) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (c *Check) TypedKey(e *fyne.KeyEvent) {
	if presses(c, e.Name) && usable(c) {
		c.SetChecked(!c.Checked)
	} else {
		PassOn(c, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (c *Check) CreateRenderer() fyne.WidgetRenderer { return c.ring.Around(c.Check.CreateRenderer()) }

// Select is a drop-down list.
type Select struct {
	widget.Select
	ring Ring
}

// NewSelect returns a list with nothing chosen.
func NewSelect(options []string, changed func(string)) *Select {
	s := &Select{}
	s.Options = options
	s.OnChanged = changed
	s.ExtendBaseWidget(s)
	return s
}

// FocusGained implements fyne.Focusable.
func (s *Select) FocusGained() { s.ring.Gain(s) }

// FocusLost implements fyne.Focusable.
func (s *Select) FocusLost() { s.ring.Lose() }

// TypedKey implements fyne.Focusable. The arrows choose, and Space opens the list.
func (s *Select) TypedKey(e *fyne.KeyEvent) {
	to, moves := stepAlong(e.Name, s.SelectedIndex(), len(s.Options))
	switch {
	case moves && usable(s):
		if to != s.SelectedIndex() {
			s.SetSelectedIndex(to)
		}
	case presses(s, e.Name) && usable(s):
		s.Select.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	default:
		PassOn(s, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Select) CreateRenderer() fyne.WidgetRenderer {
	return s.ring.Around(s.Select.CreateRenderer())
}

// stepAlong returns which of n options an arrow leads to.
func stepAlong(key fyne.KeyName, from, n int) (to int, moves bool) {
	step := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyUp: -1, fyne.KeyRight: 1, fyne.KeyDown: 1}[key]
	return max(0, min(n-1, from+step)), step != 0 && n > 0
}

// Segments is a choice of one from a few, all in sight. It is one stop for Tab, and
// the arrows choose.
type Segments struct {
	Panel
	options []string
	changed func(string)
	cells   []*Cell
	labels  []*Text
	current int
}

// NewSegments returns the choice with its first option selected. changed is
// called when the user picks another.
func NewSegments(options []string, changed func(string)) *Segments {
	s := &Segments{options: options, changed: changed}
	row := Row(2)
	for i, option := range options {
		label := Body(option)
		cell := NewCell(Inset(look.Gap+2, 5, label), func() { s.pick(i) })
		cell.Radius = 6
		s.cells = append(s.cells, cell)
		s.labels = append(s.labels, label)
		row.Add(cell)
	}
	s.Fill = look.Well
	s.Stroke = look.Line
	s.Radius = 8
	s.content = NewKeyed(Pad(3, row), s.key)
	s.ExtendBaseWidget(s)
	s.Select(options[0])
	return s
}

func (s *Segments) key(key fyne.KeyName) bool {
	to, moves := stepAlong(key, s.current, len(s.options))
	if moves {
		s.pick(to)
	}
	return moves
}

func (s *Segments) pick(i int) {
	if i != s.current {
		s.Select(s.options[i])
		s.changed(s.options[i])
	}
}

// Selected returns the chosen option.
func (s *Segments) Selected() string { return s.options[s.current] }

// Select chooses an option without calling changed.
func (s *Segments) Select(option string) {
	s.current = max(0, slices.Index(s.options, option))
	for i, cell := range s.cells {
		tone := look.Muted
		if i == s.current {
			tone = look.Accent
		}
		cell.SetSelected(i == s.current)
		s.labels[i].Set(s.options[i], tone)
	}
}
