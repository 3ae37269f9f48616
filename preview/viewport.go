package preview

import (
	"image"
	"math"
	"slices"
)

// zooms are the stops of the wheel. Those above 1 are whole, so that every
// magnified pixel is the same size.
var zooms = []float64{1. / 64, 1. / 32, 1. / 16, 1. / 12, 1. / 8, 1. / 6, 1. / 4, 1. / 3, 1. / 2, 2. / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64}

// fitMargin keeps a fitted picture clear of the screen's edge.
const fitMargin = 2

// Camera is where someone is looking. The zero value fits the whole picture.
// Screens of different sizes can share one, and then show the same place.
type Camera struct {
	// Zoom is screen pixels to one pixel of the picture.
	Zoom float64
	// X and Y are the point of the picture that is in the middle of the screen.
	X, Y float64
}

// Viewport is a camera, the size of its picture and the size of its screen.
type Viewport struct {
	Camera
	Picture, Screen image.Point
}

// Settled returns the camera in effect. It has a zoom even when fitting, and
// the picture is never out of its sight.
func (v Viewport) Settled() Camera {
	if v.Zoom == 0 {
		return v.framing(image.Rectangle{Max: v.Picture}, fitMargin)
	}
	return Camera{v.Zoom, min(max(v.X, 0), float64(v.Picture.X)), min(max(v.Y, 0), float64(v.Picture.Y))}
}

// Focus returns a camera that shows r with some of its surroundings.
func (v Viewport) Focus(r image.Rectangle) Camera {
	c := v.framing(r, min(v.Screen.X, v.Screen.Y)/5)
	c.Zoom = min(c.Zoom, 8)
	return c
}

func (v Viewport) framing(r image.Rectangle, margin int) Camera {
	room := func(screen, length int) float64 { return float64(max(1, screen-2*margin)) / float64(max(1, length)) }
	zoom := min(room(v.Screen.X, r.Dx()), room(v.Screen.Y, r.Dy()), 16)
	if zoom > 1 {
		zoom = math.Floor(zoom)
	}
	return Camera{zoom, float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2}
}

// ZoomTo returns the camera at a zoom, with the point under (x, y) on the
// screen left where it is.
func (v Viewport) ZoomTo(zoom, x, y float64) Camera {
	c := v.Settled()
	shift := 1/c.Zoom - 1/zoom
	v.Camera = Camera{zoom, c.X + (x-float64(v.Screen.X)/2)*shift, c.Y + (y-float64(v.Screen.Y)/2)*shift}
	return v.Settled()
}

// Step zooms in by some stops about (x, y), or out when stops is negative.
// Going out ends at the fitted picture, or at 1:1 if that is smaller.
func (v Viewport) Step(stops int, x, y float64) Camera {
	i, onStop := slices.BinarySearch(zooms, v.Settled().Zoom)
	if stops > 0 && !onStop {
		i--
	}
	zoom := zooms[min(max(i+stops, 0), len(zooms)-1)]
	if fitted := (Viewport{Picture: v.Picture, Screen: v.Screen}).Settled().Zoom; stops < 0 && zoom <= fitted {
		if fitted <= 1 {
			return Camera{}
		}
		zoom = max(zoom, 1)
	}
	return v.ZoomTo(zoom, x, y)
}

// Pan returns the camera once the picture has been dragged by screen pixels.
func (v Viewport) Pan(dx, dy float64) Camera {
	c := v.Settled()
	v.Camera = Camera{c.Zoom, c.X - dx/c.Zoom, c.Y - dy/c.Zoom}
	return v.Settled()
}

// PixelAt returns the pixel under a point of the screen. It may be outside the
// picture.
func (v Viewport) PixelAt(x, y float64) image.Point {
	left, top, zoom := v.corner()
	return image.Pt(int(math.Floor((x-left)/zoom)), int(math.Floor((y-top)/zoom)))
}

// OnScreen returns where a rectangle of the picture is drawn.
func (v Viewport) OnScreen(r image.Rectangle) image.Rectangle {
	left, top, zoom := v.corner()
	at := func(p image.Point) image.Point {
		return image.Pt(int(math.Round(left+float64(p.X)*zoom)), int(math.Round(top+float64(p.Y)*zoom)))
	}
	return image.Rectangle{Min: at(r.Min), Max: at(r.Max)}
}

// corner is on a whole pixel, so that a reduced picture does not shimmer as it
// is dragged.
func (v Viewport) corner() (left, top, zoom float64) {
	c := v.Settled()
	return math.Round(float64(v.Screen.X)/2 - c.X*c.Zoom), math.Round(float64(v.Screen.Y)/2 - c.Y*c.Zoom), c.Zoom
}
