package viewer

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// StripSide is the side of a frame's thumbnail.
const StripSide = 44

// Strip is a film strip to scrub along. It shows as many frames as fit, evenly spread.
type Strip struct {
	widget.BaseWidget
	// OnOpened, if set, is called at a double-click.
	OnOpened func()

	scrubbed func(frame int)
	clicks   kit.Clicks
	frames   []*image.RGBA
	current  int

	cells *fyne.Container
	head  canvas.Rectangle
}

// NewStrip returns an empty strip. scrubbed gets the frame under the pointer.
func NewStrip(scrubbed func(int)) *Strip {
	s := &Strip{scrubbed: scrubbed, cells: container.NewWithoutLayout()}
	s.ExtendBaseWidget(s)
	return s
}

// Set replaces the thumbnails.
func (s *Strip) Set(frames []*image.RGBA) {
	s.frames = frames
	s.Refresh()
}

// Mark outlines a frame.
func (s *Strip) Mark(frame int) {
	s.current = frame
	step := s.Size().Width / float32(max(1, len(s.frames)))
	kit.Place(&s.head, step*float32(frame), 0, max(step, 4), s.Size().Height)
}

func (s *Strip) frameAt(at fyne.Position) int {
	n := len(s.frames)
	return max(0, min(n-1, int(at.X/s.Size().Width*float32(n))))
}

// Tapped implements fyne.Tappable.
func (s *Strip) Tapped(e *fyne.PointEvent) {
	frame := s.frameAt(e.Position)
	s.scrubbed(frame)
	if s.clicks.Double(frame) && s.OnOpened != nil {
		s.OnOpened()
	}
}

// Dragged implements fyne.Draggable.
func (s *Strip) Dragged(e *fyne.DragEvent) { s.scrubbed(s.frameAt(e.Position)) }

// DragEnd implements fyne.Draggable.
func (*Strip) DragEnd() {}

// Cursor implements desktop.Cursorable.
func (*Strip) Cursor() desktop.Cursor { return desktop.HResizeCursor }

// CreateRenderer implements fyne.Widget.
func (s *Strip) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{CornerRadius: 6}
	return kit.Draw(s, func(size fyne.Size) {
		back.FillColor = look.Color(look.Well)
		back.Resize(size)
		s.head.FillColor, s.head.StrokeColor = look.Tint(look.Accent), look.Color(look.Accent)
		s.head.StrokeWidth, s.head.CornerRadius, s.head.Hidden = 1.5, 6, len(s.frames) == 0
		s.Mark(s.current)
		n := min(len(s.frames), int(size.Width/StripSide))
		for len(s.cells.Objects) < n {
			s.cells.Objects = append(s.cells.Objects, &canvas.Image{ScaleMode: canvas.ImageScalePixels})
		}
		s.cells.Objects = s.cells.Objects[:max(0, n)]
		for i, cell := range s.cells.Objects {
			cell.(*canvas.Image).Image = s.frames[(2*i+1)*len(s.frames)/(2*n)]
			kit.Place(cell, float32(int(size.Width*(float32(i)+0.5)/float32(n)-StripSide/2)), 3, StripSide, StripSide)
		}
		s.cells.Resize(size)
	}, func() fyne.Size { return fyne.NewSquareSize(StripSide + 6) }, back, s.cells, &s.head)
}
