package slip

import (
	"fmt"
	"strconv"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// wrongGrids returns the sheets whose grids cut their art.
func (g *group) wrongGrids() (found []Finding) {
	const mostPlaces = 200
	for _, p := range g.pictures {
		var f Finding
		switch better := p.Cut.Better; {
		case better.Frames > 0 && better == swapped(p.grid):
			f = p.finding(problem.SwappedGrid,
				fmt.Sprintf("Its grid has %s, but it is drawn in %s.", gridText(p.grid), gridText(better)), "Swap the columns and the rows.")
		case better.Frames > 0:
			f = p.finding(problem.CutFrame,
				fmt.Sprintf("Its grid of %s cuts %s. One of %s would cut none.", gridText(p.grid), framesText(p.Cut.Frames), gridText(better)), "Give it that grid.")
		case len(p.Cut.Places) > 0:
			at := p.Cut.Places[0].Min
			f = p.finding(problem.CutFrame,
				fmt.Sprintf("The edges of its grid of %s cut %s, first at (%d, %d).", gridText(p.grid), framesText(p.Cut.Frames), at.X, at.Y),
				"Export it with more room round each frame, or correct its grid.")
		default:
			continue
		}
		if p.Cut.Better.Frames > 0 {
			f.Problem.Action = problem.UseGrid
			f.Problem.Grid = problem.Grid(p.Cut.Better)
		}
		for _, r := range p.Cut.Places[:min(len(p.Cut.Places), mostPlaces)] {
			f.Places = append(f.Places, format.RectOf(r))
		}
		found = append(found, f)
	}
	return found
}

func gridText(g format.Grid) string {
	return size.Plural(g.Columns, "column") + " and " + size.Plural(g.Rows, "row")
}

func framesText(frames []int) string {
	const mostListed = 4
	if len(frames) > mostListed {
		return size.Plural(len(frames), "frame")
	}
	numbers := make([]string, len(frames))
	for i, frame := range frames {
		numbers[i] = strconv.Itoa(frame)
	}
	last := len(numbers) - 1
	if last == 0 {
		return "frame " + numbers[0]
	}
	return "frames " + strings.Join(numbers[:last], ", ") + " and " + numbers[last]
}
