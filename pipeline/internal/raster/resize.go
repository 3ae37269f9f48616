package raster

import "image"

// ResizeFrames returns a sheet with the same grid whose frames have the given
// size. Each frame is filtered by itself, so none bleeds into the next, and in
// premultiplied colour, so hidden colour makes no fringe. Unused cells are empty.
func ResizeFrames(sheet *image.NRGBA, g Grid, frame image.Point) *image.NRGBA {
	resized := image.NewNRGBA(image.Rect(0, 0, g.Columns*frame.X, g.Rows*frame.Y))
	from := g.cell(sheet.Rect, 0).Size()
	across, down := tent{from.X, frame.X}.taps(), tent{from.Y, frame.Y}.taps()
	for i, box := range FrameBoxes(sheet, g, 1) {
		src, dst := part(sheet, g.cell(sheet.Rect, i)), part(resized, g.cell(resized.Rect, i))
		resample(dst, src, ScaledBox(box, from, frame), across, down)
	}
	return resized
}

// ScaledBox returns the box that holds every visible pixel which [ResizeFrames]
// can make from content inside box, when frames go from one size to another.
// It needs no pixels, so a saving can be predicted exactly.
func ScaledBox(box image.Rectangle, from, to image.Point) image.Rectangle {
	if box.Empty() {
		return image.Rectangle{}
	}
	left, right := tent{from.X, to.X}.reach(box.Min.X, box.Max.X)
	top, bottom := tent{from.Y, to.Y}.reach(box.Min.Y, box.Max.Y)
	return image.Rect(left, top, right, bottom)
}

// tent is a triangle filter along one axis that turns from pixels into to pixels.
// It measures in whole units, 2·from·to of them to the axis, so that the filter
// and [ScaledBox] cannot round differently.
type tent struct{ from, to int }

// radius is one pixel of the coarser side.
func (t tent) radius() int { return 2 * max(t.from, t.to) }

// weight is how strongly source pixel s counts in output pixel d, unnormalised.
func (t tent) weight(s, d int) int {
	distance := (2*s+1)*t.to - (2*d+1)*t.from
	return t.radius() - max(distance, -distance)
}

// reach returns the output pixels in which source pixels [start, end) have
// positive weight, also as a half-open range.
func (t tent) reach(start, end int) (first, limit int) {
	// Output pixel d has its centre at (2d+1)·from.
	low := (2*start+1)*t.to - t.radius()
	high := (2*end-1)*t.to + t.radius()
	first = (max(low, 0) + t.from) / (2 * t.from)
	limit = (high + t.from - 1) / (2 * t.from)
	return first, min(limit, t.to)
}

// tap is the recipe for one output pixel: weights that sum to unit, for the source
// pixels from first onwards.
type tap struct {
	first   int
	weights []uint32
}

func (t tent) taps() []tap {
	taps := make([]tap, t.to)
	for d := range taps {
		first, limit := tent{t.to, t.from}.reach(d, d+1)
		total := 0
		for s := first; s < limit; s++ {
			total += t.weight(s, d)
		}
		// Rounding the running sum, not each weight, keeps the total exact.
		taps[d] = tap{first, make([]uint32, limit-first)}
		sum, given := 0, 0
		for s := first; s < limit; s++ {
			sum += t.weight(s, d)
			due := (sum*unit + total/2) / total
			taps[d].weights[s-first] = uint32(due - given)
			given = due
		}
	}
	return taps
}

// unit is 1 in the filter's fixed point. Floating point would round differently
// on processors that fuse multiply and add, and a team would get different hashes.
const unit = 1 << 16

// resample fills box, relative to dst's corner, with the filtered src.
func resample(dst, src *image.NRGBA, box image.Rectangle, across, down []tap) {
	if box.Empty() {
		return
	}
	across = across[box.Min.X:box.Max.X]
	last := across[len(across)-1]
	left, right := across[0].first, last.first+len(last.weights)
	columns := make([][pixelBytes]uint32, right-left)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		clear(columns)
		for i, weight := range down[y].weights {
			row := span(src, src.Rect.Min.X+left, src.Rect.Min.X+right, src.Rect.Min.Y+down[y].first+i)
			addPremultiplied(columns, row, weight)
		}
		out := span(dst, dst.Rect.Min.X+box.Min.X, dst.Rect.Min.X+box.Max.X, dst.Rect.Min.Y+y)
		for x, t := range across {
			blend(out[x*pixelBytes:], columns[t.first-left:], t.weights)
		}
	}
}

// addPremultiplied adds a weighted row to sums. A full sum is at most
// 255·255·unit, which fits.
func addPremultiplied(sums [][pixelBytes]uint32, row []byte, weight uint32) {
	for x := range sums {
		p := (*[pixelBytes]byte)(row[x*pixelBytes:])
		if p[alphaByte] == 0 {
			continue
		}
		sum, alpha := &sums[x], weight*uint32(p[alphaByte])
		sum[0] += alpha * uint32(p[0])
		sum[1] += alpha * uint32(p[1])
		sum[2] += alpha * uint32(p[2])
		sum[alphaByte] += alpha
	}
}

// blend writes the weighted sum of premultiplied columns as one straight pixel,
// or leaves out alone if that pixel would be invisible.
func blend(out []byte, columns [][pixelBytes]uint32, weights []uint32) {
	var red, green, blue, alpha uint64
	for i, weight := range weights {
		c, w := &columns[i], uint64(weight)
		red += w * uint64(c[0])
		green += w * uint64(c[1])
		blue += w * uint64(c[2])
		alpha += w * uint64(c[alphaByte])
	}
	const one = unit * unit
	if level := (alpha + one/2) / one; level > 0 {
		half := alpha / 2
		out[0], out[1], out[2] = byte((red+half)/alpha), byte((green+half)/alpha), byte((blue+half)/alpha)
		out[alphaByte] = byte(level)
	}
}
