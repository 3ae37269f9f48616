package ask

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const (
	width  = 520
	margin = look.Margin - look.Tight
)

// sheet lays a dialog out. A body that is too tall for the window scrolls, so that the
// buttons are always in sight.
type sheet struct {
	canvas           fyne.Canvas
	title, body, row fyne.CanvasObject
	scroll           *container.Scroll
	buttons          []*kit.PushButton
}

func newSheet(c fyne.Canvas, title string, body, row fyne.CanvasObject, buttons []*kit.PushButton) *fyne.Container {
	s := &sheet{canvas: c, title: kit.Heading(title).Elastic(), body: body, row: row, buttons: buttons}
	s.scroll = container.NewVScroll(kit.Inset(margin, 0, body))
	return container.New(s, s.title, s.scroll, row)
}

func (s *sheet) MinSize([]fyne.CanvasObject) fyne.Size {
	height := s.title.MinSize().Height + s.body.MinSize().Height + s.row.MinSize().Height + 2*look.Wide + 2*margin
	return fyne.NewSize(width+2*margin, min(height, s.canvas.Size().Height-2*look.Margin))
}

func (s *sheet) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	title, row := s.title.MinSize().Height, s.row.MinSize().Height
	top := margin + title + look.Wide
	kit.Place(s.title, margin, margin, width, title)
	kit.Place(s.scroll, 0, top, size.Width, size.Height-top-look.Wide-row-margin)
	kit.Place(s.row, margin, size.Height-margin-row, width, row)
}

func buttonsOf(overlay fyne.CanvasObject) []*kit.PushButton {
	if pop, ok := overlay.(*widget.PopUp); ok {
		if content, ok := pop.Content.(*fyne.Container); ok {
			if s, ok := content.Layout.(*sheet); ok {
				return s.buttons
			}
		}
	}
	return nil
}
