package draft

import (
	"cmp"
	"context"
	"image"
)

// solid is the least alpha of a figure, as against its shadow or its glow.
const solid = 128

// Feet returns, for each of some frames, the bottom centre of what is drawn, in pixels.
//
// A pivot that followed the pose would make the animation jitter. So unless eachAlone is set,
// the frames of one animation or unit that are of one size share the feet of the first. For
// the unit of the clip in sight, that is the first frame of that clip.
//
// It reads files, and only what never changes of the draft, so it may run on a worker.
func (d *Draft) Feet(ctx context.Context, inSight *Clip, frames []Frame, eachAlone bool) (func(Frame) image.Point, error) {
	type figure struct {
		name string
		size image.Point
	}
	wanted := map[slot]bool{}
	for _, f := range frames {
		wanted[f.slot()] = true
	}
	feet, shared := map[slot]image.Point{}, map[figure]image.Point{}
	reader := &reader{result: d.Result}
	for _, c := range append([]*Clip{inSight}, d.Clips...) {
		for _, f := range c.Frames {
			if !wanted[f.slot()] {
				continue
			}
			delete(wanted, f.slot())
			key := figure{cmp.Or(c.Unit, c.Key), f.Size}
			at, known := shared[key]
			if !known || eachAlone {
				pixels, err := reader.frame(f)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return nil, err
				}
				at, known = feetOf(pixels)
			}
			if known {
				shared[key] = at
			}
			feet[f.slot()] = at
		}
	}
	// A blank frame stands where the others do.
	for _, c := range d.Clips {
		for _, f := range c.Frames {
			if at, ok := feet[f.slot()]; ok && at == (image.Point{}) {
				feet[f.slot()] = cmp.Or(shared[figure{cmp.Or(c.Unit, c.Key), f.Size}], image.Pt(f.Size.X/2, f.Size.Y))
			}
		}
	}
	return func(f Frame) image.Point { return feet[f.slot()] }, nil
}

func feetOf(pixels *image.NRGBA) (at image.Point, drawn bool) {
	box := boxOver(pixels, solid)
	if box.Empty() {
		box = boxOver(pixels, 1)
	}
	return image.Pt((box.Min.X+box.Max.X)/2, box.Max.Y), !box.Empty()
}

// boxOver returns the box around the pixels that have at least some alpha.
func boxOver(pixels *image.NRGBA, alpha uint8) (box image.Rectangle) {
	for y := range pixels.Rect.Dy() {
		row := pixels.Pix[y*pixels.Stride:]
		left, right := 0, pixels.Rect.Dx()
		for left < right && row[left*4+3] < alpha {
			left++
		}
		for left < right && row[right*4-1] < alpha {
			right--
		}
		box = box.Union(image.Rect(left, y, right, y+1))
	}
	return box
}
