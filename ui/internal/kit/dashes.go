package kit

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/look"
)

// Dashes is the dashed outline that marks a place to drop files. Nothing is
// heard of a drag until it ends, so a target has to look like one at rest.
type Dashes struct {
	widget.BaseWidget
	tone look.Tone
}

// NewDashes returns an outline to stack over some content.
func NewDashes(tone look.Tone) *Dashes {
	d := &Dashes{tone: tone}
	d.ExtendBaseWidget(d)
	return d
}

// SetTone changes the colour.
func (d *Dashes) SetTone(tone look.Tone) {
	if tone != d.tone {
		d.tone = tone
		d.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (d *Dashes) CreateRenderer() fyne.WidgetRenderer {
	raster := canvas.NewRaster(func(w, h int) image.Image {
		return dashedOutline(w, h, float64(w)/float64(max(1, d.Size().Width)), look.Color(d.tone))
	})
	raster.ScaleMode = canvas.ImageScalePixels
	return Draw(d, raster.Resize, func() fyne.Size { return fyne.Size{} }, raster)
}

// dashedOutline draws whole corners, and dashes centred along each side.
func dashedOutline(w, h int, scale float64, ink color.NRGBA) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	radius, half, period := float64(look.Radius)*scale, 0.7*scale, 10*scale
	halfW, halfH, band := float64(w)/2, float64(h)/2, int(radius)+1
	for y := range h {
		for x := 0; x < w; x++ {
			if x == band && y >= band && y < h-band {
				x = max(x, w-band)
			}
			fromX, fromY := math.Abs(float64(x)+0.5-halfW), math.Abs(float64(y)+0.5-halfH)
			dx, dy := max(0, fromX-halfW+radius), max(0, fromY-halfH+radius)
			gap := dx == 0 && math.Mod(fromX+0.3*period, period) > 0.6*period ||
				dy == 0 && math.Mod(fromY+0.3*period, period) > 0.6*period
			if cover := min(1, half+0.5-math.Abs(math.Hypot(dx, dy)-radius+half)); cover > 0 && !gap {
				img.Set(x, y, color.NRGBA{R: ink.R, G: ink.G, B: ink.B, A: uint8(cover * float64(ink.A))})
			}
		}
	}
	return img
}
