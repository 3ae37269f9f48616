package asset

import (
	"image"

	"spritekiln/pipeline/format"
)

// Style is how a sheet is laid out. The zero Style has sides that are powers of two, and
// repeats each sprite's edge for one pixel.
//
// Each sprite has a cell to itself, which its edge is repeated to fill.
type Style struct {
	// Extrusion is the least that a cell reaches beyond its sprite, and Align what its
	// corner and sides are multiples of. Both are powers of two, or 0 for 1.
	Extrusion int `json:"extrusion,omitempty"`
	Align     int `json:"align,omitempty"`
	// Cut means that the sheet is only as large as what it holds.
	Cut bool `json:"cut,omitempty"`
}

// leastBorder is the space round a sheet of the zero Style.
const leastBorder = 2

// Reach returns how far a sprite's edge is repeated, at the least.
func (s Style) Reach() int { return max(s.Extrusion, 1) }

// Step returns what the corners and sides of cells are multiples of.
func (s Style) Step() int { return max(s.Align, 1) }

// Border returns the least space between a sprite and the edge of its sheet.
func (s Style) Border() int { return max(s.Extrusion, leastBorder) }

// Room returns the longest side of a sprite that fits on a sheet.
func (s Style) Room(sheetSide int) int { return sheetSide - 2*s.Border() }

// CellSide returns the side of the cell for a side of a sprite.
func (s Style) CellSide(side int) int {
	return (side + 2*s.Reach() + s.Step() - 1) / s.Step() * s.Step()
}

// Cell returns the cell of the sprite at a place.
func (s Style) Cell(at format.Rect) image.Rectangle {
	return format.Rect{X: at.X - s.Reach(), Y: at.Y - s.Reach(), W: s.CellSide(at.W), H: s.CellSide(at.H)}.Rectangle()
}
