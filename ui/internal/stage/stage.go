// Package stage shows pictures that can be zoomed and panned, alone or linked,
// and the list that they are picked from.
package stage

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

// Stage shows one scene through its Rig's camera. It draws on a worker, and
// only what is in sight.
type Stage struct {
	widget.BaseWidget
	// OnTapped and OnHovered get the pixel under the pointer, which may be
	// outside the picture.
	OnTapped, OnHovered func(pixel image.Point)

	rig   *Rig
	scene preview.Scene
	// drawn is what the last drawing was asked for, but for the scene.
	drawn          request
	drawing, dirty bool
	turned         float32

	picture *canvas.Image
	ring    *canvas.Rectangle
	message *kit.Paragraph
	notice  *fyne.Container
}

type request struct {
	viewport preview.Viewport
	ground   preview.Ground
}

// Set shows a scene, on the rig's ground.
func (s *Stage) Set(scene preview.Scene) {
	s.scene = scene
	s.notice.Hide()
	s.draw()
	s.rig.showZoom()
}

// Say lets the picture go, and shows some words in its place.
func (s *Stage) Say(text string) {
	s.scene, s.picture.Image = preview.Scene{}, nil
	s.picture.Refresh()
	s.Ring(image.Rectangle{})
	s.message.SetText(text)
	s.notice.Show()
	s.notice.Refresh()
	s.rig.showZoom()
}

// Scene returns what it was last asked to show.
func (s *Stage) Scene() preview.Scene { return s.scene }

// Drawn returns what is on the screen, or nil while that is out of date.
func (s *Stage) Drawn() image.Image {
	if s.drawing {
		return nil
	}
	return s.picture.Image
}

// Viewport returns what part of the picture is where.
func (s *Stage) Viewport() preview.Viewport {
	v := s.unaimed()
	v.Camera = s.rig.aim()
	return v
}

func (s *Stage) unaimed() preview.Viewport {
	x, y := s.pixels(fyne.NewPos(s.Size().Width, s.Size().Height))
	return preview.Viewport{Picture: s.scene.Size(), Screen: image.Pt(int(x), int(y))}
}

func (s *Stage) pixels(p fyne.Position) (x, y float64) {
	scale := s.rig.host.Scale()
	return float64(p.X * scale), float64(p.Y * scale)
}

// Ring outlines some pixels of the picture until the camera moves. It costs no drawing.
func (s *Stage) Ring(r image.Rectangle) {
	v, scale := s.Viewport(), s.rig.host.Scale()
	if !r.Empty() {
		r = v.OnScreen(r).Intersect(image.Rectangle{Max: v.Screen})
	}
	s.ring.Hidden = r.Empty()
	kit.Place(s.ring, float32(r.Min.X)/scale, float32(r.Min.Y)/scale, float32(r.Dx())/scale, float32(r.Dy())/scale)
	s.ring.Refresh()
}

// draw keeps one drawing under way at most, so a fast drag skips frames and never lags.
func (s *Stage) draw() {
	now := request{s.Viewport(), s.rig.ground()}
	if s.dirty = s.drawing; s.dirty || s.scene.Picture == nil || now.viewport.Screen.X <= 0 || now.viewport.Screen.Y <= 0 {
		return
	}
	s.drawing, s.drawn = true, now
	scene := s.scene
	scene.Ground = now.ground
	go func() {
		img := scene.Render(now.viewport)
		s.rig.host.Do(func() {
			if s.drawing = false; s.scene.Picture != nil {
				// A size of whole pixels keeps the toolkit from doubling or dropping a row.
				scale := s.rig.host.Scale()
				s.picture.Image = img
				s.picture.Resize(fyne.NewSize(float32(img.Rect.Dx())/scale, float32(img.Rect.Dy())/scale))
				s.picture.Refresh()
			}
			if s.dirty {
				s.draw()
			}
		})
	}()
}

// follow draws again if the size, the camera or the theme has changed.
func (s *Stage) follow() {
	if s.drawing || s.drawn != (request{s.Viewport(), s.rig.ground()}) {
		s.Ring(image.Rectangle{})
		s.draw()
	}
}

// Scrolled implements fyne.Scrollable: the wheel zooms at the pointer.
func (s *Stage) Scrolled(e *fyne.ScrollEvent) {
	if s.turned += e.Scrolled.DY; s.scene.Picture == nil || max(s.turned, -s.turned) < notch {
		return
	}
	stops := 1
	if s.turned < 0 {
		stops = -1
	}
	s.turned = 0
	x, y := s.pixels(e.Position)
	s.rig.Look(s.Viewport().Step(stops, x, y))
}

// Dragged implements fyne.Draggable.
func (s *Stage) Dragged(e *fyne.DragEvent) {
	if s.scene.Picture != nil {
		s.rig.Look(s.Viewport().Pan(s.pixels(fyne.NewPos(e.Dragged.DX, e.Dragged.DY))))
	}
}

// DragEnd implements fyne.Draggable.
func (*Stage) DragEnd() {}

// Tapped implements fyne.Tappable.
func (s *Stage) Tapped(e *fyne.PointEvent) { s.tell(s.OnTapped, e.Position) }

// MouseIn implements desktop.Hoverable.
func (s *Stage) MouseIn(e *desktop.MouseEvent) { s.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (s *Stage) MouseMoved(e *desktop.MouseEvent) { s.tell(s.OnHovered, e.Position) }

// MouseOut implements desktop.Hoverable.
func (s *Stage) MouseOut() {
	if s.OnHovered != nil {
		s.OnHovered(image.Pt(-1, -1))
	}
}

// Cursor implements desktop.Cursorable.
func (*Stage) Cursor() desktop.Cursor { return desktop.CrosshairCursor }

func (s *Stage) tell(listener func(image.Point), at fyne.Position) {
	if listener != nil && s.scene.Picture != nil {
		listener(s.Viewport().PixelAt(s.pixels(at)))
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Stage) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{}
	return kit.Draw(s, func(size fyne.Size) {
		back.FillColor = look.Color(look.Well)
		s.ring.StrokeColor = look.Color(look.Accent)
		back.Resize(size)
		s.notice.Resize(size)
		s.follow()
		s.rig.showZoom()
	}, func() fyne.Size { return fyne.NewSquareSize(48) }, back, s.picture, s.ring, s.notice)
}

// NewStage adds a stage to the rig. The first that shows a picture is the one
// that the zoom controls speak of.
func (r *Rig) NewStage() *Stage {
	s := &Stage{
		rig: r, picture: &canvas.Image{ScaleMode: canvas.ImageScalePixels}, ring: &canvas.Rectangle{StrokeWidth: 1.5},
		message: kit.NewParagraph("", look.Muted).Centered(),
	}
	s.ring.Hidden = true
	s.notice = container.NewStack(kit.Pad(look.Gap, kit.Row(0, kit.Grow(s.message))))
	s.ExtendBaseWidget(s)
	r.stages = append(r.stages, s)
	return s
}
