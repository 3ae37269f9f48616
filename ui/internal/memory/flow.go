package memory

import (
	"fyne.io/fyne/v2"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// flow sets controls like words, on as many lines as they need. As with wrapped text,
// its height is that for the width that it last had.
type flow struct{ lines int }

func (f *flow) MinSize(objects []fyne.CanvasObject) fyne.Size {
	cell := largest(objects)
	return fyne.NewSize(cell.Width, float32(max(1, f.lines))*(cell.Height+look.Gap)-look.Gap)
}

func (f *flow) Layout(objects []fyne.CanvasObject, room fyne.Size) {
	height := largest(objects).Height
	var x, y float32
	f.lines = 1
	for _, o := range objects {
		own := o.MinSize()
		if x > 0 && x+own.Width > room.Width {
			x = 0
			y += height + look.Gap
			f.lines++
		}
		kit.Place(o, x, y+(height-own.Height)/2, own.Width, own.Height)
		x += own.Width + look.Gap
	}
}

func largest(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range objects {
		size = size.Max(o.MinSize())
	}
	return size
}
