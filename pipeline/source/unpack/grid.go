package unpack

import (
	"image"
	"image/color"

	"spritekiln/pipeline/format"
)

const (
	smallestFrame = 8
	mostPerSide   = 128
	// faint is the alpha up to which a pixel counts as background.
	faint = 16
	// cleanCut is the most art that a grid's lines may cross, as a share of what any line does.
	cleanCut = 0.3
	// leastLikeness is how alike frames must be, from 0 to 1.
	leastLikeness = 0.3
)

// GuessGrid guesses how a sheet divides into frames. A grid's lines must run
// between the drawings, and its cells must look alike. It reports false for a
// picture that has no such grid of two frames or more.
func GuessGrid(img *image.NRGBA) (format.Grid, bool) {
	if img.Rect.Empty() {
		return format.Grid{}, false
	}
	s := newSheet(img)
	var best format.Grid
	bestScore := 0.0
	rowCounts := s.divisions(true)
	for _, columns := range s.divisions(false) {
		for _, rows := range rowCounts {
			g, likeness := s.judge(columns, rows)
			// Cells that each hold several frames look alike too, so more frames count for more.
			score := likeness * likeness * float64(g.Frames)
			if likeness >= leastLikeness && score > bestScore {
				best, bestScore = g, score
			}
		}
	}
	return best, bestScore > 0
}

type sheet struct {
	img  *image.NRGBA
	size image.Point
	// background is the flat colour behind an opaque sheet's frames, or zero.
	background color.NRGBA
	// filled means that there is no background at all.
	filled bool
}

func newSheet(img *image.NRGBA) sheet {
	s := sheet{img: img, size: img.Rect.Size()}
	if !img.Opaque() {
		return s
	}
	edge := map[color.NRGBA]int{}
	for x := range s.size.X {
		edge[s.at(x, 0)]++
		edge[s.at(x, s.size.Y-1)]++
	}
	for y := range s.size.Y {
		edge[s.at(0, y)]++
		edge[s.at(s.size.X-1, y)]++
	}
	for c, count := range edge {
		if count > s.size.X+s.size.Y {
			s.background = c
		}
	}
	s.filled = s.background.A == 0
	return s
}

// at returns a pixel, or zero for the background.
func (s sheet) at(x, y int) color.NRGBA {
	const compressionNoise = 12
	c := s.img.NRGBAAt(s.img.Rect.Min.X+x, s.img.Rect.Min.Y+y)
	if c.A <= faint || s.background.A != 0 && distance(c, s.background) <= compressionNoise {
		return color.NRGBA{}
	}
	return c
}

func distance(a, b color.NRGBA) int {
	gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B))
}

// divisions returns the numbers of columns, or of rows, that cut between drawings.
func (s sheet) divisions(rows bool) []int {
	length, breadth := s.size.X, s.size.Y
	at := s.at
	if rows {
		length, breadth = breadth, length
		at = func(along, across int) color.NRGBA { return s.at(across, along) }
	}
	// For the line before each position: how much art it crosses, and how much the colour jumps there.
	crossed := make([]float64, length)
	jump := make([]float64, length)
	const mostSamples = 1024
	for across := 0; across < breadth; across += 1 + breadth/mostSamples {
		before := at(0, across)
		for along := 1; along < length; along++ {
			c := at(along, across)
			if c.A != 0 && before.A != 0 {
				crossed[along]++
				jump[along] += float64(distance(c, before))
			}
			before = c
		}
	}
	counts := []int{1}
	for n := 2; n <= min(mostPerSide, length/smallestFrame); n++ {
		if length%n != 0 {
			continue
		}
		// Frames that fill their cells have no gaps, but every line is a seam.
		const seam = 2.5
		mean, _ := everyNth(crossed, length/n)
		usual, _ := everyNth(crossed, 1)
		separate := mean <= cleanCut*usual
		if s.filled {
			_, least := everyNth(jump, length/n)
			usual, _ = everyNth(jump, 1)
			separate = least > seam*usual
		}
		if separate {
			counts = append(counts, n)
		}
	}
	return counts
}

// everyNth returns the mean and the least of the values at the multiples of step, but for 0.
func everyNth(values []float64, step int) (mean, least float64) {
	least = values[step]
	for i := step; i < len(values); i += step {
		mean += values[i]
		least = min(least, values[i])
	}
	return mean / float64((len(values)-1)/step), least
}

// judge counts a grid's frames, and says how alike each is to the one before.
// Only the end of a row may be blank, and some row must be full.
func (s sheet) judge(columns, rows int) (g format.Grid, likeness float64) {
	g = format.Grid{Columns: columns, Rows: rows}
	frame := image.Pt(s.size.X/columns, s.size.Y/rows)
	const mostOblong = 4
	if max(frame.X, frame.Y) > mostOblong*min(frame.X, frame.Y) {
		return g, 0
	}
	var previous image.Point
	pairs := 0
	fullRow := false
	for i := range columns * rows {
		cell := image.Pt(i%columns*frame.X, i/columns*frame.Y)
		if s.blank(rectAt(cell, frame)) {
			continue
		}
		startsNextRow := i%columns == 0 && i-g.Frames < columns
		if i != g.Frames && !startsNextRow {
			return g, 0
		}
		if i > 0 {
			likeness += s.likeness(previous, cell, frame)
			pairs++
		}
		fullRow = fullRow || i%columns == columns-1
		previous = cell
		g.Frames = i + 1
	}
	if pairs == 0 || !fullRow {
		return g, 0
	}
	return g, likeness / float64(pairs)
}

func (s sheet) blank(cell image.Rectangle) bool {
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		for x := cell.Min.X; x < cell.Max.X; x++ {
			if s.at(x, y).A != 0 {
				return false
			}
		}
	}
	return true
}

// likeness is the share of what two cells draw that both draw, in much the same colour.
func (s sheet) likeness(a, b, frame image.Point) float64 {
	const mostSamples, unlike = 48, 128
	var alike, drawn float64
	for y := 0; y < frame.Y; y += 1 + frame.Y/mostSamples {
		for x := 0; x < frame.X; x += 1 + frame.X/mostSamples {
			first, second := s.at(a.X+x, a.Y+y), s.at(b.X+x, b.Y+y)
			if first.A != 0 || second.A != 0 {
				drawn++
			}
			if first.A != 0 && second.A != 0 {
				alike += max(0, 1-float64(distance(first, second))/unlike)
			}
		}
	}
	return alike / max(drawn, 1)
}
