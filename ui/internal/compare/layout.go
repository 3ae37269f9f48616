package compare

import (
	"fyne.io/fyne/v2"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// roomForFour is the least height at which two rows of pictures are worth looking at.
const roomForFour = 440

// paneLayout sets four panes in two columns: the lossy encodes above, and the lossless
// below. In a short window the lossless keep only their figures, since their pictures
// are the original's, and the lossy get the room.
type paneLayout struct {
	upper, lower [2]*pane
	// foldable means that the lower panes show nothing that the original does not.
	foldable bool
}

func (l *paneLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	least := l.upper[0].content.MinSize().Max(l.upper[1].content.MinSize())
	return fyne.NewSize(2*least.Width+look.Gap, 2*least.Height+look.Gap)
}

func (l *paneLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	folded := l.foldable && size.Height < roomForFour
	for _, p := range l.lower {
		kit.ShowIf(!folded, p.picture)
	}
	width, upper := (size.Width-look.Gap)/2, (size.Height-look.Gap)/2
	switch {
	case !l.lower[0].content.Visible():
		upper = size.Height
	case folded:
		upper = size.Height - look.Gap - l.lower[0].content.MinSize().Height
	}
	for column := range l.upper {
		x := float32(column) * (width + look.Gap)
		kit.Place(l.upper[column].content, x, 0, width, upper)
		kit.Place(l.lower[column].content, x, upper+look.Gap, width, max(0, size.Height-upper-look.Gap))
	}
}
