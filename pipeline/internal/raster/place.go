package raster

import "image"

// Place copies sprite onto sheet with its corner on at, ready for filtering.
//
// Its edges and corners are repeated to fill cell, so that sampling at the
// edge shows no seam. Unless data is set, each transparent pixel beside a
// visible one takes that neighbour's colour, so that straight-alpha filtering
// shows no dark fringe. Every alpha and every visible pixel stays exact.
//
// Place touches only the cell, so sprites may be placed concurrently.
func Place(sheet, sprite *image.NRGBA, at image.Point, cell image.Rectangle, data bool) {
	placed := part(sheet, image.Rectangle{Min: at, Max: at.Add(sprite.Rect.Size())})
	if placed.Rect.Empty() {
		return
	}
	copyRows(sheet, at, sprite, sprite.Rect)
	if !data {
		bleed(placed)
	}
	extrude(sheet, placed.Rect, cell.Intersect(sheet.Rect))
}

// bleed colours the transparent pixels that touch a visible one. It can work in
// place because it reads only visible pixels and writes only hidden ones.
func bleed(img *image.NRGBA) {
	r := img.Rect
	row := func(y int) []byte { return span(img, r.Min.X, r.Max.X, y) }
	outside := make([]byte, r.Dx()*pixelBytes)
	above := outside
	for y := r.Min.Y; y < r.Max.Y; y++ {
		below := outside
		if y+1 < r.Max.Y {
			below = row(y + 1)
		}
		bleedRow(above, row(y), below)
		above = row(y)
	}
}

func bleedRow(above, row, below []byte) {
	// The alphas of three neighbouring columns, each ORed over the three rows.
	var left, here byte = 0, above[alphaByte] | row[alphaByte] | below[alphaByte]
	for i := 0; i < len(row); i += pixelBytes {
		var right byte
		if next := i + pixelBytes + alphaByte; next < len(row) {
			right = above[next] | row[next] | below[next]
		}
		if row[i+alphaByte] == 0 && left|here|right != 0 {
			copy(row[i:i+alphaByte], donor(above, row, below, i))
		}
		left, here = here, right
	}
}

// donor returns the neighbour whose colour the pixel at byte i of row takes: the
// most opaque at its sides, since the colour of a faint one is mostly rounding
// noise, or else at its corners. A mean of them would be a new colour each time,
// which makes a lossless sheet of pixel art a sixth larger.
func donor(above, row, below []byte, i int) []byte {
	left, right := max(i-pixelBytes, 0), min(i+pixelBytes, len(row)-pixelBytes)
	best := row[i:]
	for n, p := range [...][]byte{row[left:], above[i:], row[right:], below[i:], above[left:], above[right:], below[left:], below[right:]} {
		const sides = 4
		if n == sides && best[alphaByte] > 0 {
			break
		}
		if p[alphaByte] > best[alphaByte] {
			best = p
		}
	}
	return best
}

// extrude repeats the outermost pixels of r to fill cell. The rows go last and
// are taken wide, which fills the corners.
func extrude(sheet *image.NRGBA, r, cell image.Rectangle) {
	for x := cell.Min.X; x < cell.Max.X; x++ {
		if edge := min(max(x, r.Min.X), r.Max.X-1); edge != x {
			copyRows(sheet, image.Pt(x, r.Min.Y), sheet, image.Rect(edge, r.Min.Y, edge+1, r.Max.Y))
		}
	}
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		if edge := min(max(y, r.Min.Y), r.Max.Y-1); edge != y {
			copyRows(sheet, image.Pt(cell.Min.X, y), sheet, image.Rect(cell.Min.X, edge, cell.Max.X, edge+1))
		}
	}
}
