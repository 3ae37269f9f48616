package compare

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const gripWidth = 32

var arrowsIcon = fyne.NewStaticResource("spritekiln-wipe.svg",
	[]byte(`<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24"><path d="M10 7v10l-6-5zM14 7v10l6-5z"/></svg>`))

// wiper is the slider that lies over a picture, between its original and a
// candidate. Only its grip takes the pointer, so the picture still pans.
type wiper struct {
	widget.BaseWidget
	// at is the fraction of the width that shows the original.
	at    float32
	moved func()
	right *kit.Text
	grip  *kit.Keyed
}

func newWiper(moved func()) *wiper {
	w := &wiper{at: 0.5, moved: moved, right: kit.Caption("")}
	g := &grip{wiper: w}
	g.ExtendBaseWidget(g)
	w.grip = kit.NewKeyed(g, w.key)
	w.ExtendBaseWidget(w)
	return w
}

func (w *wiper) CreateRenderer() fyne.WidgetRenderer {
	labels := kit.Column(0, kit.Pad(look.Gap, kit.Row(0, tag(kit.Caption("Original").In(look.Ink)), kit.Spring(), tag(w.right))))
	return kit.Draw(w, func(size fyne.Size) {
		labels.Resize(size)
		w.place()
	}, func() fyne.Size { return fyne.Size{} }, labels, w.grip)
}

func (w *wiper) place() {
	kit.Place(w.grip, w.at*w.Size().Width-gripWidth/2, 0, gripWidth, w.Size().Height)
}

func (w *wiper) key(key fyne.KeyName) bool {
	step := map[fyne.KeyName]float32{fyne.KeyLeft: -gripWidth, fyne.KeyRight: gripWidth}[key]
	if step != 0 {
		w.moveTo(w.at*w.Size().Width + step)
	}
	return step != 0
}

func (w *wiper) moveTo(x float32) {
	w.at = min(max(x, gripWidth/2), w.Size().Width-gripWidth/2) / w.Size().Width
	w.place()
	w.moved()
}

type grip struct {
	widget.BaseWidget
	wiper *wiper
}

func (g *grip) Dragged(e *fyne.DragEvent) {
	g.wiper.moveTo(e.AbsolutePosition.X - fyne.CurrentApp().Driver().AbsolutePositionForObject(g.wiper).X)
}

func (*grip) DragEnd() {}

func (*grip) Cursor() desktop.Cursor { return desktop.HResizeCursor }

func (g *grip) CreateRenderer() fyne.WidgetRenderer {
	line, knob := &canvas.Rectangle{}, &canvas.Circle{}
	arrows := kit.Icon(arrowsIcon, theme.ColorNameForegroundOnPrimary, 24)
	return kit.Draw(g, func(size fyne.Size) {
		line.FillColor, knob.FillColor = look.Color(look.Accent), look.Color(look.Accent)
		kit.Place(line, size.Width/2-1, 0, 2, size.Height)
		kit.Place(knob, 0, (size.Height-gripWidth)/2, gripWidth, gripWidth)
		kit.Place(arrows, 0, (size.Height-gripWidth)/2, gripWidth, gripWidth)
	}, func() fyne.Size { return fyne.Size{} }, line, knob, arrows)
}
