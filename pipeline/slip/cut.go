package slip

import (
	"image"
	"slices"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/source/unpack"
)

const (
	// solid is the least alpha of what a line can be said to cut. Shadows may run over.
	solid = 128
	// leastCrossing and leastClip are the shortest cuts, in pixels, of art that goes on
	// beyond a line, and of art that stops dead at one. A head or a hat that only touches is shorter.
	leastCrossing, leastClip = 3, 20
	// alike is the most by which a channel differs, where art goes on beyond a line.
	alike = 64
)

// cut is what is wrong with a sheet's grid. It is zero if nothing is.
type cut struct {
	// Places are the stretches of the grid's lines that cut art, and Frames the frames
	// beside them, counted from 1.
	Places []image.Rectangle
	Frames []int
	// Better is a grid that fits the sheet, if one was found.
	Better format.Grid
}

// edge is one side of one cell: a row of pixels, and the step that leads out of the cell.
type edge struct {
	cell              int
	start, along, out image.Point
	length            int
}

func edgesOf(sheet *image.NRGBA, g format.Grid) (edges []edge) {
	frame := frameOf(format.SizeOf(sheet.Rect.Size()), g)
	right, down := image.Pt(1, 0), image.Pt(0, 1)
	for i := range g.Frames {
		r := g.Cell(i, frame).Add(sheet.Rect.Min)
		edges = append(edges,
			edge{i, r.Min, down, right.Mul(-1), frame.H},
			edge{i, r.Min, right, down.Mul(-1), frame.W},
			edge{i, image.Pt(r.Max.X-1, r.Min.Y), down, right, frame.H},
			edge{i, image.Pt(r.Min.X, r.Max.Y-1), right, down, frame.W},
		)
	}
	return edges
}

// runs returns the stretches of the edge, of at least some length, whose pixels pass a test.
func (e edge) runs(least int, test func(image.Point) bool) (runs []image.Rectangle) {
	begun := 0
	for i := 0; i <= e.length; i++ {
		if i < e.length && test(e.start.Add(e.along.Mul(i))) {
			continue
		}
		if i-begun >= least {
			runs = append(runs, image.Rectangle{Min: e.start.Add(e.along.Mul(begun)), Max: e.start.Add(e.along.Mul(i - 1)).Add(image.Pt(1, 1))})
		}
		begun = i + 1
	}
	return runs
}

func (c *cut) add(e edge, runs []image.Rectangle) {
	c.Places = append(c.Places, runs...)
	if len(runs) > 0 && !slices.Contains(c.Frames, e.cell+1) {
		c.Frames = append(c.Frames, e.cell+1)
	}
}

func (c cut) length() (pixels int) {
	for _, r := range c.Places {
		pixels += area(r)
	}
	return pixels
}

func cutOf(sheet *image.NRGBA, g format.Grid) cut {
	whole, other := format.SizeOf(sheet.Rect.Size()), swapped(g)
	canSwap := other != g && other.Divides(whole)
	if !g.Divides(whole) {
		// The build has said that much. What is left to say is which grid is right.
		if canSwap && (clean(sheet, other) || guessed(sheet, other)) {
			return cut{Better: other}
		}
		return cut{}
	}
	c := crossings(sheet, g)
	tiles := isTiled(sheet, g)
	const muchLess = 10
	switch {
	case canSwap && c.length() > muchLess*crossings(sheet, other).length() && !tiles:
		c.Better = other
	case canSwap && (tiles || c.length() > 0) && guessed(sheet, other):
		c.Better = other
	case tiles:
		return cut{}
	case c.length() == 0:
		return clippings(sheet, g)
	// Where most frames are whole the grid is right, though a coarser one would cut none.
	case 2*len(c.Frames) > g.Frames:
		if guess, ok := unpack.GuessGrid(sheet); ok && clean(sheet, guess) {
			c.Better = guess
		}
	}
	return c
}

func swapped(g format.Grid) format.Grid {
	return format.Grid{Columns: g.Rows, Rows: g.Columns, Frames: g.Frames}
}

func clean(sheet *image.NRGBA, g format.Grid) bool { return crossings(sheet, g).length() == 0 }

func guessed(sheet *image.NRGBA, g format.Grid) bool {
	guess, ok := unpack.GuessGrid(sheet)
	return ok && guess.Columns == g.Columns && guess.Rows == g.Rows
}

// isTiled reports whether the cells are drawn to fill their edges, as tiles are. A wrong grid
// may run through a figure from top to toe, but not along a whole side of a quarter of its cells.
func isTiled(sheet *image.NRGBA, g format.Grid) bool {
	var full cut
	for _, e := range edgesOf(sheet, g) {
		full.add(e, e.runs(e.length, func(at image.Point) bool { return sheet.NRGBAAt(at.X, at.Y).A >= solid }))
	}
	return 4*len(full.Frames) >= g.Frames
}

// crossings finds where the same solid art is on both sides of a line.
func crossings(sheet *image.NRGBA, g format.Grid) (c cut) {
	for _, e := range edgesOf(sheet, g) {
		c.add(e, e.runs(leastCrossing, func(at image.Point) bool {
			in, out := sheet.NRGBAAt(at.X, at.Y), sheet.NRGBAAt(at.X+e.out.X, at.Y+e.out.Y)
			return in.A >= solid && out.A >= solid && distance(in, out) <= alike
		}))
	}
	return c
}

// clippings finds where art stops dead at an edge, as when a render's camera was too close.
// Figures stand on the bottom edge, and in a sheet that was cropped to its art some frame
// touches every side, so neither counts.
func clippings(sheet *image.NRGBA, g format.Grid) (c cut) {
	var extents image.Rectangle
	for _, box := range raster.FrameBoxes(sheet, raster.Grid(g), 1) {
		extents = extents.Union(box)
	}
	frame := frameOf(format.SizeOf(sheet.Rect.Size()), g)
	if extents.Dx() == frame.W && extents.Min.Y == 0 {
		return c
	}
	for _, e := range edgesOf(sheet, g) {
		if e.out.Y <= 0 {
			c.add(e, e.runs(leastClip, func(at image.Point) bool { return sheet.NRGBAAt(at.X, at.Y).A >= solid }))
		}
	}
	// What most frames do is how the art is drawn: a rope, or a figure against a wall.
	if 2*len(c.Frames) > g.Frames {
		return cut{}
	}
	return c
}
