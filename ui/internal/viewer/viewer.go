// Package viewer shows pictures that can be zoomed and panned, alone or linked,
// and the list that they are picked from.
package viewer

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// notch is how far the wheel turns for one stop of zoom.
const notch = 10

// Viewer shows one scene through its SharedCamera's camera. It draws on a worker, and
// only what is in sight.
type Viewer struct {
	widget.BaseWidget
	// OnTapped and OnHovered get the pixel under the pointer, which may be
	// outside the picture.
	OnTapped, OnHovered func(pixel image.Point)
	// OnDrawn is called as a new drawing goes on the screen, for what lies over it to follow.
	OnDrawn func()
	// OnOpened, if set, is called in place of OnTapped for the second click of a double-click.
	OnOpened func()

	camera *SharedCamera
	scene  preview.Scene
	// drawn is what the last drawing was asked for, but for the scene.
	drawn          request
	drawing, dirty bool
	turned         float32
	clicks         kit.Clicks
	clicked        fyne.Position

	picture *canvas.Image
	ring    *canvas.Rectangle
	message *kit.Paragraph
	notice  *fyne.Container
	over    *fyne.Container
	focus   kit.Ring
}

type request struct {
	viewport preview.Viewport
	ground   preview.Ground
}

// Set shows a scene, on the camera's ground.
func (s *Viewer) Set(scene preview.Scene) {
	s.scene = scene
	s.notice.Hide()
	s.draw()
	s.camera.showZoom()
}

// Say lets the picture go, and shows some words in its place.
func (s *Viewer) Say(text string) {
	s.scene = preview.Scene{}
	s.picture.Image = nil
	s.picture.Refresh()
	s.Ring(image.Rectangle{})
	s.message.SetText(text)
	s.notice.Show()
	s.notice.Refresh()
	s.camera.showZoom()
}

// Scene returns what it was last asked to show.
func (s *Viewer) Scene() preview.Scene { return s.scene }

// Drawn returns what is on the screen, or nil while that is out of date.
func (s *Viewer) Drawn() image.Image {
	if s.drawing {
		return nil
	}
	return s.picture.Image
}

// Viewport returns what part of the picture is where.
func (s *Viewer) Viewport() preview.Viewport {
	v := s.unaimed()
	v.Camera = s.camera.current()
	return v
}

func (s *Viewer) unaimed() preview.Viewport {
	x, y := s.pixels(fyne.NewPos(s.Size().Width, s.Size().Height))
	return preview.Viewport{Picture: s.scene.Size(), Screen: image.Pt(int(x), int(y))}
}

func (s *Viewer) pixels(p fyne.Position) (x, y float64) {
	scale := s.camera.host.Scale()
	return float64(p.X * scale), float64(p.Y * scale)
}

// Ring outlines some pixels of the picture until the camera moves. It costs no drawing.
func (s *Viewer) Ring(r image.Rectangle) {
	v := s.Viewport()
	scale := s.camera.host.Scale()
	if !r.Empty() {
		r = v.OnScreen(r).Intersect(image.Rectangle{Max: v.Screen})
	}
	s.ring.Hidden = r.Empty()
	kit.Place(s.ring, float32(r.Min.X)/scale, float32(r.Min.Y)/scale, float32(r.Dx())/scale, float32(r.Dy())/scale)
	s.ring.Refresh()
}

// draw keeps one drawing under way at most, so a fast drag skips frames and never lags.
func (s *Viewer) draw() {
	now := request{s.Viewport(), s.camera.ground()}
	s.dirty = s.drawing
	if s.dirty || s.scene.Picture == nil || now.viewport.Screen.X <= 0 || now.viewport.Screen.Y <= 0 {
		return
	}
	s.drawing = true
	s.drawn = now
	scene := s.scene
	scene.Ground = now.ground
	go func() {
		img := scene.Render(now.viewport)
		s.camera.host.Do(func() {
			s.drawing = false
			if s.scene.Picture != nil {
				// A size of whole pixels keeps the toolkit from doubling or dropping a row.
				scale := s.camera.host.Scale()
				s.picture.Image = img
				s.picture.Resize(fyne.NewSize(float32(img.Rect.Dx())/scale, float32(img.Rect.Dy())/scale))
				s.picture.Refresh()
			}
			if s.OnDrawn != nil {
				s.OnDrawn()
			}
			if s.dirty {
				s.draw()
			}
		})
	}()
}

// follow draws again if the size, the camera or the theme has changed.
func (s *Viewer) follow() {
	if s.drawing || s.drawn != (request{s.Viewport(), s.camera.ground()}) {
		s.Ring(image.Rectangle{})
		s.draw()
	}
}

// Scrolled implements fyne.Scrollable: the wheel zooms at the pointer.
func (s *Viewer) Scrolled(e *fyne.ScrollEvent) {
	s.turned += e.Scrolled.DY
	if s.scene.Picture == nil || max(s.turned, -s.turned) < notch {
		return
	}
	stops := 1
	if s.turned < 0 {
		stops = -1
	}
	s.turned = 0
	x, y := s.pixels(e.Position)
	s.camera.Look(s.Viewport().Step(stops, x, y))
}

// Dragged implements fyne.Draggable.
func (s *Viewer) Dragged(e *fyne.DragEvent) {
	if s.scene.Picture != nil {
		s.camera.Look(s.Viewport().Pan(s.pixels(fyne.NewPos(e.Dragged.DX, e.Dragged.DY))))
	}
}

// DragEnd implements fyne.Draggable.
func (*Viewer) DragEnd() {}

// Tapped implements fyne.Tappable. It leaves the arrows to the page, for its list.
func (s *Viewer) Tapped(e *fyne.PointEvent) {
	kit.Unfocus(s)
	if s.Again(e) && s.OnOpened != nil {
		s.OnOpened()
	} else {
		s.tell(s.OnTapped, e.Position)
	}
}

// Again notes a click, and reports whether it is the second of a double-click.
func (s *Viewer) Again(e *fyne.PointEvent) bool {
	const slip = 4
	if by := e.Position.Subtract(s.clicked); max(by.X, -by.X, by.Y, -by.Y) > slip {
		s.clicked = e.Position
	}
	return s.clicks.Double(s.clicked)
}

// MouseIn implements desktop.Hoverable.
func (s *Viewer) MouseIn(e *desktop.MouseEvent) { s.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (s *Viewer) MouseMoved(e *desktop.MouseEvent) { s.tell(s.OnHovered, e.Position) }

// MouseOut implements desktop.Hoverable.
func (s *Viewer) MouseOut() {
	if s.OnHovered != nil {
		s.OnHovered(image.Pt(-1, -1))
	}
}

// Cursor implements desktop.Cursorable.
func (*Viewer) Cursor() desktop.Cursor { return desktop.CrosshairCursor }

func (s *Viewer) tell(listener func(image.Point), at fyne.Position) {
	if listener != nil && s.scene.Picture != nil {
		listener(s.Viewport().PixelAt(s.pixels(at)))
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Viewer) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{}
	return s.focus.Around(kit.Draw(s, func(size fyne.Size) {
		back.FillColor = look.Color(look.Well)
		s.ring.StrokeColor = look.Color(look.Accent)
		back.Resize(size)
		s.notice.Resize(size)
		s.over.Resize(size)
		s.follow()
		s.camera.showZoom()
	}, func() fyne.Size { return fyne.NewSquareSize(48) }, back, s.picture, s.ring, s.notice, s.over))
}

// NewViewer adds a viewer to the camera. The first that shows a picture is the one
// that the zoom controls speak of.
func (r *SharedCamera) NewViewer() *Viewer {
	s := &Viewer{}
	r.Attach(s, s)
	return s
}

// Attach is NewViewer for a viewer that is embedded in another widget, which may lay objects over it.
func (r *SharedCamera) Attach(s *Viewer, outer fyne.Widget, over ...fyne.CanvasObject) {
	s.camera = r
	s.picture = &canvas.Image{ScaleMode: canvas.ImageScalePixels}
	s.ring = &canvas.Rectangle{StrokeWidth: 1.5}
	s.ring.Hidden = true
	s.message = kit.NewParagraph("", look.Muted).Centered()
	s.notice = container.NewStack(kit.Pad(look.Gap, kit.Row(0, kit.Grow(s.message))))
	s.over = container.NewStack(over...)
	s.ExtendBaseWidget(outer)
	r.viewers = append(r.viewers, s)
}
