package kit

import (
	"context"
	"fmt"
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/preview"
	"spritekiln/ui/internal/look"
)

// Thumb is a small picture that is loaded off the UI goroutine. It is safe in
// a recycled cell: a load that has been superseded is cancelled and never shown.
type Thumb struct {
	widget.BaseWidget
	source  ThumbSource
	side    float32
	key     string
	cancel  context.CancelFunc
	picture *canvas.Image
	icon    *widget.Icon
}

// ThumbSource is what a Thumb needs of a view's host.
type ThumbSource interface {
	Do(func())
	Thumbnails() *preview.Thumbnails
	// Scale is the screen's pixels to one of Fyne's units.
	Scale() float32
}

// NewThumb returns an empty square.
func NewThumb(source ThumbSource, side float32) *Thumb {
	t := &Thumb{source: source, side: side, cancel: func() {}, icon: widget.NewIcon(nil)}
	t.picture = &canvas.Image{FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest}
	t.ExtendBaseWidget(t)
	return t
}

// Load shows a subject, unless it is showing already. One that cannot be read
// shows as a broken image.
func (t *Thumb) Load(s preview.Subject) {
	key := fmt.Sprint(s.Disk, "|", s.Version, "|", s.Columns, s.Rows, s.Crop)
	if key == t.key {
		return
	}
	pixels := int(t.side*t.source.Scale() + 0.5)
	cached := t.source.Thumbnails().Cached(s, pixels)
	// A new version of the same file replaces the old picture without a blink.
	if cached != nil || s.Disk == "" || !strings.HasPrefix(t.key, s.Disk+"|") {
		t.ShowIcon(nil)
	}
	t.cancel()
	t.key = key
	if cached != nil {
		t.show(cached)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.cancel = cancel
	t.source.Thumbnails().Load(ctx, s, pixels, func(img *image.RGBA, err error) {
		t.source.Do(func() {
			switch {
			case ctx.Err() != nil:
			case err != nil:
				t.show(nil)
				t.mark(theme.BrokenImageIcon(), look.Bad)
			default:
				t.show(img)
			}
		})
	})
}

// ShowIcon drops the picture, and shows an icon or, given nil, nothing.
func (t *Thumb) ShowIcon(icon fyne.Resource) {
	t.cancel()
	t.key = ""
	t.show(nil)
	if icon != nil {
		t.mark(icon, look.Muted)
	}
}

func (t *Thumb) mark(icon fyne.Resource, tone look.Tone) {
	t.icon.SetResource(theme.NewColoredResource(icon, tone))
	t.icon.Show()
}

// Loaded reports whether a picture is showing.
func (t *Thumb) Loaded() bool { return t.picture.Image != nil }

func (t *Thumb) show(img *image.RGBA) {
	t.picture.Image = nil
	if img != nil {
		t.picture.Image = img
	}
	t.icon.Hide() // Without a resource, the GL painter would still draw its last one.
	t.picture.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (t *Thumb) CreateRenderer() fyne.WidgetRenderer {
	return Draw(t, func(size fyne.Size) {
		t.picture.Resize(size)
		side := t.side / 2
		Place(t.icon, (size.Width-side)/2, (size.Height-side)/2, side, side)
	}, func() fyne.Size { return fyne.NewSquareSize(t.side) }, t.picture, t.icon)
}
