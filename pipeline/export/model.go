package export

import (
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Users' templates see the exported fields of these types, which docs/export.md lists.

// Kind is what a bundle holds.
type Kind string

// The kinds.
const (
	Sprites Kind = "sprites" // a group's sheets
	Unit    Kind = "unit"    // a unit's baked sheets
	Image   Kind = "image"   // one loose image
)

// Bundle is pages that an engine loads together. Its paths are from the top of the
// out folder, and are safe on every system.
type Bundle struct {
	Kind Kind
	Name string
	// Stem is the path of its file, without an extension.
	Stem       string
	Pages      []*Page
	Animations []*Animation
}

// Page is one image, and the frames on it.
type Page struct {
	// Image is its path, and Stem that of a file that describes only this page.
	Image, Stem string
	Size        format.Size
	PixelArt    bool
	// Normals is the Image of the page that has its normal maps at the same places, if any.
	Normals string
	Frames  []*Frame

	// key is its picture's, and tier the picture at full size.
	key  string
	tier asset.Tier
	twin *Page
}

// Frame is a sprite, a loose image or one frame of a baked sheet. All its lengths are in
// the page's pixels, from the top left.
type Frame struct {
	Name string
	// Rect is its place on the page. A frame with nothing drawn may have no width or height.
	format.Rect
	// Source is its size before trimming, and Offset the place of Rect in that.
	Source  format.Size
	Offset  format.Point
	Trimmed bool
	// Pivot is in fractions of Source.
	Pivot   *format.Spot
	Borders *format.Borders
	// Scale is its pixels to one drawn pixel.
	Scale  float64
	Points map[string]format.Spot
	Boxes  map[string]format.Box
	Page   *Page `json:"-"`
}

// Animation is frames in order, which may be on several pages.
type Animation struct {
	Name string
	// Action, Direction and Angle are a unit's.
	Action, Direction, Angle string
	// FPS is the rate, or the mean rate unless Even.
	FPS   float64
	Even  bool
	Loop  bool
	Steps []Step
}

// Step is a frame of an animation, and how long it shows.
type Step struct {
	*Frame
	Millis float64
}

// Frames returns those of all its pages.
func (b *Bundle) Frames() (frames []*Frame) {
	for _, p := range b.Pages {
		frames = append(frames, p.Frames...)
	}
	return frames
}

// plain reports whether it is a loose image with nothing to be said of it.
func (b *Bundle) plain() bool {
	if b.Kind != Image {
		return false
	}
	f := b.Pages[0].Frames[0]
	return f.Pivot == nil && f.Borders == nil && f.Scale == 1 && len(f.Points)+len(f.Boxes) == 0
}

// Original returns the page's image, and its path in a release.
func (p *Page) Original() (asset.Variant, string) {
	return p.tier.Original, p.tier.Path(p.key, p.tier.Original)
}

// Right returns how much was trimmed from the frame's right.
func (f *Frame) Right() int { return f.Source.W - f.Offset.X - f.W }

// Bottom returns how much was trimmed from the frame's bottom.
func (f *Frame) Bottom() int { return f.Source.H - f.Offset.Y - f.H }

// PivotPixels returns the pivot in pixels, or nil if it has none.
func (f *Frame) PivotPixels() *format.Spot {
	if f.Pivot == nil {
		return nil
	}
	return &format.Spot{X: f.Pivot.X * float64(f.Source.W), Y: f.Pivot.Y * float64(f.Source.H)}
}

// Millis returns how long the animation takes.
func (a *Animation) Millis() (total float64) {
	for _, s := range a.Steps {
		total += s.Millis
	}
	return total
}
