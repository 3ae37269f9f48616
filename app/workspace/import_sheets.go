package workspace

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strconv"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// findSheets lists the units' pictures that nothing cuts into frames yet.
func (plan *Import) findSheets(t *tree, state State) {
	var names []string
	units := map[string]string{}
	for _, c := range plan.copies {
		names = append(names, nfc(c.to))
		if path.Base(format.Fold(c.to)) == project.UnitFile {
			units[path.Dir(c.to)] = c.from
		}
	}
	for _, item := range state.Library.Search(project.Animations + "/") {
		names = append(names, item.Path)
	}
	inRun := runsOf(names)
	for _, c := range plan.copies {
		f := c.classify(state.Project.Settings)
		unit := cmp.Or(units[path.Dir(c.to)], t.disk(path.Join(path.Dir(c.to), project.UnitFile)))
		if !project.InAnimations(f.Path) || f.Kind != asset.KindBaked && f.Kind != asset.KindImage || f.IsFrame() && inRun(f.Path) || listed(unit, f.Path) {
			continue
		}
		// The build reports a picture that cannot be read.
		s, _ := readSheet(c.incoming)
		switch {
		case s == nil || f.Grid.Frames > 0 && f.Grid.Divides(s.Size):
		case c.cut != nil:
			s.Grid = oneFrame
			c.sheet = s
		case s.Guessed || !f.IsFrame():
			c.sheet = s
		}
	}
}

// listed reports whether the unit.json at a place on disk gives a sheet its grid.
func listed(unitFile, sheet string) bool {
	data, err := os.ReadFile(unitFile)
	if err != nil {
		return false
	}
	unit, _ := project.ParseUnit(project.UnitFile, data)
	_, ok := project.BakedSheet(&unit, sheet)
	return ok
}

// runsOf returns the test of whether a numbered file has a neighbour among some others.
// Sheets that are numbered by their camera angle are further apart.
func runsOf(files []string) func(file string) bool {
	const maxFrameStep = 10
	split := func(file string) (string, int) {
		sequence, digits := format.SequenceOf(format.Stem(format.Fold(file)))
		n, _ := strconv.Atoi(digits) // Too many digits give the largest number.
		return sequence, n
	}
	numbers := map[string][]int{}
	for _, file := range files {
		sequence, n := split(file)
		numbers[sequence] = append(numbers[sequence], n)
	}
	return func(file string) bool {
		sequence, n := split(file)
		return slices.ContainsFunc(numbers[sequence], func(m int) bool { return m != n && max(m-n, n-m) <= maxFrameStep })
	}
}

// Sheets returns the pictures that will be cut into frames. Their grids wait for the
// artist's corrections, which come after the clashes' choices.
func (plan *Import) Sheets() (sheets []*Sheet) {
	for _, c := range plan.copies {
		if c.sheet != nil && c.cut == nil && !c.skipped() {
			sheets = append(sheets, c.sheet)
		}
	}
	return sheets
}

// CutAll gives every still picture one grid, on any zone.
func (plan *Import) CutAll(grid format.Grid) error {
	for _, c := range slices.Concat(plan.copies, plan.identical) {
		if !project.IsImage(c.to) || c.skipped() {
			continue
		}
		s, err := readSheet(c.incoming)
		if err != nil {
			return problem.From(err).At(c.to)[0]
		}
		if s == nil {
			continue
		}
		if err := s.Check(grid); err != nil {
			return err
		}
		s.Grid = grid
		s.Guessed = false
		c.sheet = s
	}
	return nil
}

// likelySheets returns the pictures of a small drop that look much like sheets, and are not cut.
func likelySheets(settings project.Settings, landed []*planned) (sheets []*Sheet) {
	const (
		smallDrop   = 8
		leastFrames = 4
		leastSide   = 8
		mostOblong  = 3
	)
	if len(landed) > smallDrop {
		return nil
	}
	for _, c := range landed {
		f := settings.Classify(c.to, "")
		if c.sheet != nil || c.cut != nil || project.InAnimations(c.to) || f.Kind == asset.KindMedia || f.Data || f.Grid.Frames > 0 {
			continue
		}
		// The build reports a picture that cannot be read.
		s, _ := readSheet(c.incoming)
		if s == nil || s.Grid.Frames < leastFrames {
			continue
		}
		w, h := s.Size.W/s.Grid.Columns, s.Size.H/s.Grid.Rows
		if min(w, h) >= leastSide && max(w, h) <= mostOblong*min(w, h) {
			sheets = append(sheets, s)
		}
	}
	return sheets
}
