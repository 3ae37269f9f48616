package sheets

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

// stripSide is the side of a frame's thumbnail.
const stripSide = 44

// strip is a film strip to scrub along. It shows as many frames as fit, evenly spread.
type strip struct {
	widget.BaseWidget
	scrubbed func(frame int)
	frames   []*image.RGBA
	current  int

	cells *fyne.Container
	head  canvas.Rectangle
}

func newStrip(scrubbed func(int)) *strip {
	s := &strip{scrubbed: scrubbed, cells: container.NewWithoutLayout()}
	s.ExtendBaseWidget(s)
	return s
}

func (s *strip) set(frames []*image.RGBA) {
	s.frames = frames
	s.Refresh()
}

func (s *strip) mark(frame int) {
	s.current = frame
	step := s.Size().Width / float32(max(1, len(s.frames)))
	kit.Place(&s.head, step*float32(frame), 0, max(step, 4), s.Size().Height)
}

func (s *strip) Tapped(e *fyne.PointEvent) {
	n := len(s.frames)
	s.scrubbed(max(0, min(n-1, int(e.Position.X/s.Size().Width*float32(n)))))
}

func (s *strip) Dragged(e *fyne.DragEvent) { s.Tapped(&e.PointEvent) }

func (*strip) DragEnd() {}

func (*strip) Cursor() desktop.Cursor { return desktop.HResizeCursor }

func (s *strip) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{CornerRadius: 6}
	return kit.Draw(s, func(size fyne.Size) {
		back.FillColor = look.Color(look.Well)
		back.Resize(size)
		s.head.FillColor, s.head.StrokeColor = look.Tint(look.Accent), look.Color(look.Accent)
		s.head.StrokeWidth, s.head.CornerRadius, s.head.Hidden = 1.5, 6, len(s.frames) == 0
		s.mark(s.current)
		n := min(len(s.frames), int(size.Width/stripSide))
		for len(s.cells.Objects) < n {
			s.cells.Objects = append(s.cells.Objects, &canvas.Image{ScaleMode: canvas.ImageScalePixels})
		}
		s.cells.Objects = s.cells.Objects[:max(0, n)]
		for i, cell := range s.cells.Objects {
			cell.(*canvas.Image).Image = s.frames[(2*i+1)*len(s.frames)/(2*n)]
			kit.Place(cell, float32(int(size.Width*(float32(i)+0.5)/float32(n)-stripSide/2)), 3, stripSide, stripSide)
		}
		s.cells.Resize(size)
	}, func() fyne.Size { return fyne.NewSquareSize(stripSide + 6) }, back, s.cells, &s.head)
}
