package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/ui/internal/look"
)

// Flow is a Row that goes on to another line when it is too narrow. Like a Paragraph, it
// belongs in a Column.
func Flow(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&flow{row: row{gap: gap}}, objects...)
}

type flow struct {
	row row
	// width is the last that it was given.
	width float32
}

func (f *flow) lines(objects []fyne.CanvasObject) (lines [][]fyne.CanvasObject) {
	var used float32
	for _, o := range shown(objects) {
		w := o.MinSize().Width
		if len(lines) == 0 || f.width > 0 && w > 0 && used+w > f.width {
			lines = append(lines, nil)
			used = 0
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], o)
		used += w + f.row.gap
	}
	return lines
}

func (f *flow) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := fyne.NewSize(0, -look.Tight)
	for _, o := range shown(objects) {
		size.Width = max(size.Width, o.MinSize().Width)
	}
	for _, line := range f.lines(objects) {
		size.Height += f.row.MinSize(line).Height + look.Tight
	}
	return size.Max(fyne.Size{})
}

func (f *flow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	f.width = size.Width
	var y float32
	for _, line := range f.lines(objects) {
		height := f.row.MinSize(line).Height
		f.row.Layout(line, fyne.NewSize(size.Width, height))
		for _, o := range line {
			o.Move(o.Position().AddXY(0, y))
		}
		y += height + look.Tight
	}
}
