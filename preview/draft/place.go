package draft

import (
	"image"
	"math"
	"slices"
)

// PivotOf returns a frame's pivot in pixels, and whether it has one.
func (d *Draft) PivotOf(f Frame) (x, y float64, ok bool) {
	at, ok := Get[[2]float64](d, f, Pivot)
	// A third of a width does not come back whole.
	tidy := func(n float64) float64 { return math.Round(n*1e4) / 1e4 }
	return tidy(at[0] * float64(f.Size.X)), tidy(at[1] * float64(f.Size.Y)), ok
}

// Origin is the pixel of a frame that a game puts at the sprite's position.
func (d *Draft) Origin(f Frame) image.Point {
	x, y, _ := d.PivotOf(f)
	return image.Pt(int(math.Round(x)), int(math.Round(y)))
}

// Fraction returns the pivot for a place in a frame. It is kept as near as a pivot must be.
func (f Frame) Fraction(x, y float64) [2]float64 {
	along := func(n float64, length int) float64 { return min(max(n/float64(length), -1), 2) }
	return [2]float64{along(x, f.Size.X), along(y, f.Size.Y)}
}

// PlacePivot sets the pivot of some frames to a place in one of them.
func (d *Draft) PlacePivot(frames []Frame, in Frame, x, y float64) {
	d.Set(frames, Pivot, func(f Frame, _ any) any { return f.like(in, x, y) })
}

// like returns the pivot that is as far along the frame as a place is along another.
// In a frame of another size that is on a whole pixel.
func (f Frame) like(other Frame, x, y float64) [2]float64 {
	at := other.Fraction(x, y)
	if f.Size == other.Size {
		return at
	}
	return f.Fraction(math.Round(at[0]*float64(f.Size.X)), math.Round(at[1]*float64(f.Size.Y)))
}

// DragPivot takes one frame's pivot to a place. Those of the others that have a pivot move
// by as many pixels, and so stay lined up with it.
func (d *Draft) DragPivot(frames []Frame, in Frame, x, y float64) {
	fromX, fromY, had := d.PivotOf(in)
	d.Set(frames, Pivot, func(f Frame, _ any) any {
		ownX, ownY, has := d.PivotOf(f)
		if had && has {
			return f.Fraction(math.Round(ownX+x-fromX), math.Round(ownY+y-fromY))
		}
		return f.like(in, x, y)
	})
}

// PivotsAlike reports whether PlacePivot with one frame's own pivot would change none of some others.
func (d *Draft) PivotsAlike(frames []Frame, in Frame) bool {
	x, y, has := d.PivotOf(in)
	return !has || d.Shared(frames, Pivot) != nil ||
		!slices.ContainsFunc(frames, func(f Frame) bool { return d.at(f.place(Pivot)) != f.like(in, x, y) })
}

// NudgePivot moves each frame's own pivot. One that has none starts from its middle pixel.
func (d *Draft) NudgePivot(frames []Frame, by image.Point) {
	d.Set(frames, Pivot, func(f Frame, _ any) any {
		x, y, ok := d.PivotOf(f)
		if !ok {
			x, y = f.Middle()
		}
		return f.Fraction(x+float64(by.X), y+float64(by.Y))
	})
}

// Middle returns the whole pixel that is nearest to the frame's centre.
func (f Frame) Middle() (x, y float64) { return float64(f.Size.X / 2), float64(f.Size.Y / 2) }

// SetBorder sets one side, counted from the left clockwise, of the nine-slice of some frames.
// It always leaves a pixel to stretch. A frame that has no borders starts from UsualBorders.
func (d *Draft) SetBorder(frames []Frame, side, width int) {
	d.Set(frames, Borders, func(f Frame, now any) any {
		borders, ok := now.([4]int)
		if !ok {
			borders = f.UsualBorders()
		}
		length := [2]int{f.Size.X, f.Size.Y}[side%2]
		borders[side] = max(0, min(width, length-1-borders[(side+2)%4]))
		return borders
	})
}

// UsualBorders is a quarter of the shorter side, all round.
func (f Frame) UsualBorders() [4]int {
	quarter := min(f.Size.X, f.Size.Y) / 4
	return [4]int{quarter, quarter, quarter, quarter}
}

// Room returns a canvas for a clip whose frames are lined up by their pivots, with a margin,
// and where those pivots are on it.
func (d *Draft) Room(c *Clip) (size, origin image.Point) {
	var all image.Rectangle
	for _, f := range c.Frames {
		all = all.Union(image.Rectangle{Max: f.Size}.Sub(d.Origin(f)))
	}
	all = all.Union(image.Rect(-1, -1, 1, 1))
	all = all.Inset(-max(2, all.Dx()/12, all.Dy()/12))
	return all.Size(), all.Min.Mul(-1)
}
