// Package preview makes pictures from a build's results: thumbnails, zoomed
// views with crop overlays, animation frames and difference maps. It knows no
// toolkit, and everything here that touches pixels belongs on a worker.
package preview

import (
	"image"
	"math"
)

// sample draws src, a picture of some size, into dst as premultiplied colour,
// with its corner at (x, y) and zoom pixels of dst to one of src. Magnified
// pixels stay square. Reduced ones are averaged by area and by alpha, so that
// thin lines survive and colour hidden under clear pixels never shows.
func sample(dst *image.RGBA, size image.Point, src rows, x, y, zoom float64) {
	sampleWith(addRow, dst, size, src, x, y, zoom)
}

// sampleWith is sample with some way to add a source row to a line of sums.
func sampleWith(add func(line []uint32, pix []uint8, weight uint32), dst *image.RGBA, size image.Point, src rows, x, y, zoom float64) {
	columns := taps(dst.Rect.Min.X, dst.Rect.Max.X, size.X, x, zoom)
	down := taps(dst.Rect.Min.Y, dst.Rect.Max.Y, size.Y, y, zoom)
	if len(columns) == 0 {
		return
	}
	last := columns[len(columns)-1]
	left, right := columns[0].from, last.from+len(last.weights)
	line := make([]uint32, (right-left)*4)
	drawn := func(row tap) []uint8 { return dst.Pix[dst.PixOffset(columns[0].to, row.to):][:len(columns)*4] }
	for n, row := range down {
		if zoom > 1 && n > 0 && down[n-1].from == row.from {
			copy(drawn(row), drawn(down[n-1]))
			continue
		}
		clear(line)
		for i, weight := range row.weights {
			add(line, src(row.from+i, left, right), weight)
		}
		for _, column := range columns {
			gather(dst.Pix[dst.PixOffset(column.to, row.to):], line[(column.from-left)*4:], column.weights)
		}
	}
}

// whole is the weight of a full pixel. With it a sum of colour × alpha × weight
// fits in 32 bits.
const whole = 1 << 16

// tap lists the source pixels that make one drawn pixel, along one axis.
type tap struct {
	to, from int
	weights  []uint32
}

var nearest = []uint32{whole}

func taps(first, end, length int, origin, zoom float64) []tap {
	var found []tap
	for to := first; to < end; to++ {
		if zoom >= 1 {
			if from := int(math.Floor((float64(to) + 0.5 - origin) / zoom)); from >= 0 && from < length {
				found = append(found, tap{to, from, nearest})
			}
			continue
		}
		start := (float64(to) - origin) / zoom
		from, past := max(0, int(math.Floor(start))), min(length, int(math.Ceil(start+1/zoom)))
		if from >= past {
			continue
		}
		// Differences of a rounded running total add up exactly.
		covered := func(edge int) uint32 { return uint32(min(1, max(0, (float64(edge)-start)*zoom))*whole + 0.5) }
		weights := make([]uint32, past-from)
		for i := range weights {
			weights[i] = covered(from+i+1) - covered(from+i)
		}
		found = append(found, tap{to, from, weights})
	}
	return found
}

func addRow(line []uint32, pix []uint8, weight uint32) {
	for i := 0; i+4 <= len(pix); i += 4 {
		p := pix[i : i+4 : i+4]
		if p[3] == 0 {
			continue
		}
		sum, alpha := line[i:i+4:i+4], uint32(p[3])*weight
		sum[0] += uint32(p[0]) * alpha
		sum[1] += uint32(p[1]) * alpha
		sum[2] += uint32(p[2]) * alpha
		sum[3] += 255 * alpha
	}
}

func addPremultipliedRow(line []uint32, pix []uint8, weight uint32) {
	for i, level := range pix {
		line[i] += uint32(level) * 255 * weight
	}
}

func gather(pixel []uint8, line, weights []uint32) {
	const full = 255 * whole * whole
	var r, g, b, a uint64
	for i, weight := range weights {
		sum, w := line[i*4:i*4+4:i*4+4], uint64(weight)
		r += uint64(sum[0]) * w
		g += uint64(sum[1]) * w
		b += uint64(sum[2]) * w
		a += uint64(sum[3]) * w
	}
	pixel[0], pixel[1] = uint8((r+full/2)/full), uint8((g+full/2)/full)
	pixel[2], pixel[3] = uint8((b+full/2)/full), uint8((a+full/2)/full)
}

// Part returns the pixels of src inside r, which is measured from its corner.
func Part(src *image.NRGBA, r image.Rectangle) *image.NRGBA {
	r = r.Add(src.Rect.Min).Intersect(src.Rect)
	if r.Empty() {
		return &image.NRGBA{}
	}
	return &image.NRGBA{Pix: src.Pix[src.PixOffset(r.Min.X, r.Min.Y):], Stride: src.Stride, Rect: image.Rectangle{Max: r.Size()}}
}

// drawnBox returns the box around the pixels that are not clear.
func drawnBox(src *image.NRGBA) image.Rectangle {
	var box image.Rectangle
	for y := range src.Rect.Dy() {
		row := src.Pix[y*src.Stride:]
		left, right := 0, src.Rect.Dx()
		for left < right && row[left*4+3] == 0 {
			left++
		}
		for left < right && row[right*4-1] == 0 {
			right--
		}
		box = box.Union(image.Rect(left, y, right, y+1))
	}
	return box
}
