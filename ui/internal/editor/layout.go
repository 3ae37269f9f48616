package editor

import (
	"fyne.io/fyne/v2"

	"spritekiln/ui/internal/kit"
)

const (
	leastList      = 180
	mostList       = 280
	inspectorWidth = 268
)

// columns sets the list, if it is in sight, the picture and the inspector side by side.
// The list widens with the window, since long names differ in the middle.
type columns struct{}

func (columns) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[1].MinSize().AddWidthHeight(leastList+inspectorWidth+2*gap, 0)
}

func (columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	list, picture, inspector := objects[0], objects[1], objects[2]
	var left float32
	if list.Visible() {
		list.Resize(fyne.NewSize(min(mostList, max(leastList, float32(int(size.Width*0.22)))), size.Height))
		left = list.Size().Width + gap
	}
	kit.Place(picture, left, 0, size.Width-left-gap-inspectorWidth, size.Height)
	kit.Place(inspector, size.Width-inspectorWidth, 0, inspectorWidth, size.Height)
}

// halves shares its room between two pictures, side by side or one above the other.
type halves struct{}

func (halves) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSquareSize(120) }

func (halves) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	first, second := objects[0], objects[1]
	w, h := float32(int(size.Width/2)), float32(int(size.Height/2))
	switch {
	case !second.Visible():
		first.Resize(size)
	case size.Width > size.Height:
		first.Resize(fyne.NewSize(w-1, size.Height))
		kit.Place(second, w+1, 0, size.Width-w-1, size.Height)
	default:
		first.Resize(fyne.NewSize(size.Width, h))
		kit.Place(second, 0, h, size.Width, size.Height-h)
	}
}
