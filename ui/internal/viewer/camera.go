package viewer

import (
	"cmp"
	"fmt"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// SharedCamera is one camera and one ground, shared by some viewers. It is a view.Zoomer.
type SharedCamera struct {
	host    kit.ThumbSource
	viewers []*Viewer
	camera  preview.Camera
	// focus, while it is not empty, takes the place of camera.
	focus image.Rectangle

	zoom     *kit.Text
	backdrop *Backdrop
}

// NewSharedCamera returns a camera that fits the whole picture.
func NewSharedCamera(host kit.ThumbSource, backdrop *Backdrop) *SharedCamera {
	r := &SharedCamera{host: host, backdrop: backdrop, zoom: kit.Body("").Aligned(fyne.TextAlignCenter)}
	backdrop.cameras = append(backdrop.cameras, r)
	return r
}

// Controls returns the zoom buttons.
func (r *SharedCamera) Controls() fyne.CanvasObject {
	return kit.Row(0,
		kit.Quiet("", theme.ContentRemoveIcon(), func() { r.ZoomBy(0.5) }),
		kit.Sized(44, 0, r.zoom),
		kit.Quiet("", theme.ContentAddIcon(), func() { r.ZoomBy(2) }),
		kit.Quiet("Fit", nil, r.ZoomToFit),
		kit.Quiet("1:1", nil, r.ZoomToActual))
}

// Look moves the camera of every viewer.
func (r *SharedCamera) Look(c preview.Camera) {
	r.camera = c
	r.focus = image.Rectangle{}
	r.follow()
}

// Focus closes in on some pixels, as soon as there is a picture.
func (r *SharedCamera) Focus(pixels image.Rectangle) {
	r.focus = pixels
	r.follow()
}

// ZoomBy goes one stop in if factor is over 1, and otherwise one stop out.
func (r *SharedCamera) ZoomBy(factor float64) {
	stops := -1
	if factor > 1 {
		stops = 1
	}
	if s := r.lead(); s != nil {
		v := s.Viewport()
		r.Look(v.Step(stops, float64(v.Screen.X)/2, float64(v.Screen.Y)/2))
	}
}

// ZoomToFit shows the whole picture.
func (r *SharedCamera) ZoomToFit() { r.Look(preview.Camera{}) }

// ZoomToActual shows one pixel of the picture on each pixel of the screen.
func (r *SharedCamera) ZoomToActual() {
	if s := r.lead(); s != nil {
		c := s.Viewport().Settled()
		c.Zoom = 1
		r.Look(c)
	}
}

// Say lets every viewer's picture go.
func (r *SharedCamera) Say(text string) {
	for _, s := range r.viewers {
		s.Say(text)
	}
}

func (r *SharedCamera) lead() *Viewer {
	for _, s := range r.viewers {
		if s.scene.Picture != nil {
			return s
		}
	}
	return nil
}

func (r *SharedCamera) current() preview.Camera {
	if s := r.lead(); s != nil && !r.focus.Empty() {
		return s.unaimed().Focus(r.focus)
	}
	return r.camera
}

func (r *SharedCamera) follow() {
	for _, s := range r.viewers {
		s.follow()
	}
	r.showZoom()
}

func (r *SharedCamera) showZoom() {
	text := ""
	if s := r.lead(); s != nil {
		text = fmt.Sprintf("%.0f%%", s.Viewport().Settled().Zoom*100)
	}
	r.zoom.SetText(text)
}

func (r *SharedCamera) ground() preview.Ground {
	switch r.backdrop.choice {
	case black:
		return preview.Black
	case white:
		return preview.White
	}
	return preview.Ground{look.Color(look.CheckA), look.Color(look.CheckB)}
}

const (
	checker = "Checker"
	black   = "Black"
	white   = "White"
)

// Backdrop is the choice of what shows through clear pixels, for some cameras.
// The zero value is the checkerboard.
type Backdrop struct {
	choice   string
	cameras  []*SharedCamera
	controls []*kit.Select
}

// Control returns a switch for it.
func (b *Backdrop) Control() fyne.CanvasObject {
	control := kit.NewSelect([]string{checker, black, white}, func(choice string) {
		b.choice = choice
		for _, other := range b.controls {
			other.Selected = choice
			other.Refresh()
		}
		for _, r := range b.cameras {
			r.follow()
		}
	})
	control.PlaceHolder = checker // It gives the list its width.
	control.Selected = cmp.Or(b.choice, checker)
	b.controls = append(b.controls, control)
	return kit.Outlined(control)
}
