package raster

import "image"

// Slot is a sprite's rectangle on a sheet, and the cell round it that is its own.
type Slot struct{ Sprite, Cell image.Rectangle }

// ResizeSheet returns a sheet at another size, with every sprite where that ratio puts it.
// A pixel belongs to the cell that holds its centre, and is filtered from that cell's sprite
// alone, as if its edges went on for ever. The filter and the colour of hidden pixels are
// those of [ResizeFrames] and [Place].
func ResizeSheet(sheet *image.NRGBA, slots []Slot, size image.Point) *image.NRGBA {
	resized := image.NewNRGBA(image.Rectangle{Max: size})
	horizontal, vertical := tent{sheet.Rect.Dx(), size.X}, tent{sheet.Rect.Dy(), size.Y}
	across, down := horizontal.taps(), vertical.taps()
	for _, slot := range slots {
		sprite, cell := slot.Sprite.Intersect(sheet.Rect), slot.Cell.Intersect(sheet.Rect)
		own := image.Rect(horizontal.firstFrom(cell.Min.X), vertical.firstFrom(cell.Min.Y), horizontal.firstFrom(cell.Max.X), vertical.firstFrom(cell.Max.Y))
		if own.Empty() || sprite.Empty() {
			continue
		}
		dst := part(resized, own)
		resample(dst, sheet, image.Rectangle{Max: own.Size()},
			clamped(across[own.Min.X:own.Max.X], sprite.Min.X, sprite.Max.X), clamped(down[own.Min.Y:own.Max.Y], sprite.Min.Y, sprite.Max.Y))
		bleed(dst)
	}
	return resized
}

// firstFrom returns the first output pixel whose centre is not before a source pixel's near edge.
func (t tent) firstFrom(edge int) int { return (2*edge*t.to + t.from - 1) / (2 * t.from) }

// clamped returns taps that read only source pixels [start, end). The weight of any other
// goes to the nearest of those.
func clamped(taps []tap, start, end int) []tap {
	within := func(s int) int { return min(max(s, start), end-1) }
	inside := make([]tap, len(taps))
	for i, t := range taps {
		first, last := within(t.first), within(t.first+len(t.weights)-1)
		inside[i] = tap{first, make([]uint32, last-first+1)}
		for n, weight := range t.weights {
			inside[i].weights[within(t.first+n)-first] += weight
		}
	}
	return inside
}
