package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Button is an ordinary action. The icon may be nil.
func Button(label string, icon fyne.Resource, tapped func()) *widget.Button {
	return widget.NewButtonWithIcon(label, icon, tapped)
}

// Primary is the one action that a view leads to.
func Primary(label string, icon fyne.Resource, tapped func()) *widget.Button {
	b := Button(label, icon, tapped)
	b.Importance = widget.HighImportance
	return b
}

// Quiet is a button with no background, for toolbars and rows.
func Quiet(label string, icon fyne.Resource, tapped func()) *widget.Button {
	b := Button(label, icon, tapped)
	b.Importance = widget.LowImportance
	return b
}

// Search is a text field with a magnifying glass.
func Search(hint string, changed func(string)) *Entry {
	e := NewEntry("", hint)
	e.Icon = theme.NewColoredResource(theme.SearchIcon(), look.Muted)
	e.OnChanged = changed
	return e
}

// Pressable makes any content act as a button: it lights under the pointer,
// takes the keyboard's focus, and can stay selected.
type Pressable struct {
	widget.BaseWidget
	OnTapped func()
	// Selection is the colour behind it while it is selected.
	Selection look.Tone
	Radius    float32

	content                    fyne.CanvasObject
	back, light                canvas.Rectangle
	selected, hovered, focused bool
}

// NewPressable returns content as a button.
func NewPressable(content fyne.CanvasObject, tapped func()) *Pressable {
	p := &Pressable{OnTapped: tapped, Selection: theme.ColorNameSelection, Radius: 7, content: content}
	p.ExtendBaseWidget(p)
	return p
}

// SetSelected marks or unmarks it.
func (p *Pressable) SetSelected(selected bool) {
	p.selected = selected
	p.paint()
}

// Tapped implements fyne.Tappable.
func (p *Pressable) Tapped(*fyne.PointEvent) {
	if p.OnTapped != nil {
		p.OnTapped()
	}
}

// Cursor implements desktop.Cursorable.
func (*Pressable) Cursor() desktop.Cursor { return desktop.PointerCursor }

// MouseIn implements desktop.Hoverable.
func (p *Pressable) MouseIn(*desktop.MouseEvent) {
	p.hovered = true
	p.paint()
}

// MouseMoved implements desktop.Hoverable.
func (*Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (p *Pressable) MouseOut() {
	p.hovered = false
	p.paint()
}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() {
	p.focused = true
	p.paint()
}

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() {
	p.focused = false
	p.paint()
}

// TypedRune implements fyne.Focusable.
func (*Pressable) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeySpace || e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter {
		p.Tapped(nil)
	}
}

// paint leaves the content alone: refreshing it would upload its pictures again.
func (p *Pressable) paint() {
	when := func(on bool, tone look.Tone) look.Tone {
		if on {
			return tone
		}
		return look.Clear
	}
	p.back.FillColor = look.Color(when(p.selected, p.Selection))
	p.light.FillColor = look.Color(when(p.hovered, theme.ColorNameHover))
	p.light.StrokeColor = look.Color(look.Accent)
	p.light.StrokeWidth = 0
	if p.focused {
		p.light.StrokeWidth = 1.5
	}
	p.back.CornerRadius = p.Radius
	p.light.CornerRadius = p.Radius
	p.back.Refresh()
	p.light.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (p *Pressable) CreateRenderer() fyne.WidgetRenderer {
	objects := []fyne.CanvasObject{&p.back, p.content, &p.light}
	return Draw(p, func(size fyne.Size) {
		p.paint()
		for _, o := range objects {
			o.Resize(size)
		}
	}, p.content.MinSize, objects...)
}

// Segments is a choice of one from a few, all in sight.
type Segments struct {
	Panel
	options []string
	buttons []*Pressable
	labels  []*Text
	current int
}

// NewSegments returns the choice with its first option selected. changed is
// called when the user picks another.
func NewSegments(options []string, changed func(string)) *Segments {
	s := &Segments{options: options}
	row := Row(2)
	for i, option := range options {
		label := Body(option)
		button := NewPressable(Inset(look.Gap+look.Tight, 5, label), func() {
			if i != s.current {
				s.Select(option)
				changed(option)
			}
		})
		button.Radius = 6
		s.buttons = append(s.buttons, button)
		s.labels = append(s.labels, label)
		row.Add(button)
	}
	s.Fill = look.Well
	s.Stroke = look.Line
	s.Radius = 8
	s.content = Pad(3, row)
	s.ExtendBaseWidget(s)
	s.Select(options[0])
	return s
}

// Selected returns the chosen option.
func (s *Segments) Selected() string { return s.options[s.current] }

// Select chooses an option without calling changed.
func (s *Segments) Select(option string) {
	s.current = max(0, slices.Index(s.options, option))
	for i, button := range s.buttons {
		tone := look.Muted
		if i == s.current {
			tone = look.Accent
		}
		button.SetSelected(i == s.current)
		s.labels[i].Set(s.options[i], tone)
	}
}
