package workspace

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path"
	"slices"
	"strconv"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/pipeline/source/unpack"
)

// The rates that a rule may give.
const (
	MinFPS = 0.01
	MaxFPS = 1000.0
)

// Sheet is a still picture that may be cut into frames.
type Sheet struct {
	// Path is its place in the project.
	Path string
	Size format.Size
	// Grid is zero to leave it uncut, and FPS 0 for the usual rate.
	Grid format.Grid
	FPS  float64
	// Guessed means that Grid comes from the gaps in the picture.
	Guessed bool

	file incoming
}

// Pixels decodes the picture.
func (s *Sheet) Pixels() (*image.NRGBA, error) {
	data, err := s.file.read()
	if err != nil {
		return nil, err
	}
	return source.Decode(data, false)
}

// Check says why a grid cannot cut the sheet, if it cannot.
func (s *Sheet) Check(g format.Grid) error {
	fault := ""
	switch {
	case min(g.Columns, g.Rows, g.Frames) < 1:
		fault = "Columns, rows and frames are whole numbers from 1 up."
	case s.Size.W%g.Columns != 0:
		fault = fmt.Sprintf("Its width of %s px does not divide into %s.", size.Count(s.Size.W), size.Plural(g.Columns, "column"))
	case s.Size.H%g.Rows != 0:
		fault = fmt.Sprintf("Its height of %s px does not divide into %s.", size.Count(s.Size.H), size.Plural(g.Rows, "row"))
	case g.Frames > g.Columns*g.Rows:
		fault = "That grid has room for only " + size.Plural(g.Columns*g.Rows, "frame") + "."
	default:
		if _, err := project.Defaults().With(project.SetRule("a", "grid", project.Grid(g))); err != nil {
			fault = "That is more frames than one sheet may have."
		}
	}
	if fault != "" {
		return problem.Refusal(s.Path, fault, "Correct the grid.")
	}
	return nil
}

// Changes returns the rule that cuts the sheet as it now says, or leaves it whole.
func (s *Sheet) Changes() []project.Change {
	var grid, fps any
	if s.Grid.Frames > 0 {
		grid = project.Grid(s.Grid)
	}
	if s.FPS > 0 {
		fps = s.FPS
	}
	return []project.Change{project.SetRule(s.Path, "grid", grid), project.SetRule(s.Path, "fps", fps)}
}

// readSheet guesses a picture's grid. It returns nil for a file that has frames of its own.
func readSheet(f incoming) (*Sheet, error) {
	data, err := f.read()
	if err != nil {
		return nil, err
	}
	images, err := source.DecodeSprites(project.File{Path: "sheet"}, data)
	img := images["sheet"]
	if err != nil || img == nil {
		return nil, err
	}
	s := &Sheet{Path: nfc(f.to), Size: format.SizeOf(img.Rect.Size()), file: f}
	if grid, ok := unpack.GuessGrid(img); ok {
		s.Grid = grid
		s.Guessed = true
	}
	return s, nil
}

// Sheet reads the picture at a project path, with the grid that it has or else a guess.
func (w *Workspace) Sheet(file string) (*Sheet, error) {
	state := w.State()
	items := state.Library.At(file)
	if len(items) != 1 || items[0].Disk == "" {
		return nil, problem.Refusal(file, "It is not on this computer.", "Fetch it first.")
	}
	s, err := readSheet(incoming{from: items[0].Disk, to: file})
	if err != nil {
		return nil, problem.From(err).At(file)[0]
	}
	if s == nil {
		return nil, problem.Refusal(file, "It has frames of its own, and is not cut by a grid.", "Change them in the program that made it.")
	}
	rules := state.Project.Settings.Treatment(file)
	s.FPS = rules.FPS
	if a := items[0].Source.First(); a.Baked != nil && a.Frame == 0 {
		rules.Grid = cmp.Or(rules.Grid, a.Baked.Grid)
		for _, described := range state.Library.At(path.Join(asset.UnitFolder(file), project.UnitFile)) {
			s.FPS = state.Project.Settings.BakedTiming(file, a, described.Source.First().Unit).FPS
		}
	}
	if rules.Grid.Frames > 0 && rules.Grid.Divides(s.Size) {
		s.Grid = rules.Grid
		s.Guessed = false
	}
	return s, nil
}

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
		f := state.Project.Settings.Classify(nfc(c.to), "")
		unit := cmp.Or(units[path.Dir(c.to)], t.disk(path.Join(path.Dir(c.to), project.UnitFile)))
		if !project.InAnimations(f.Path) || f.Kind != asset.KindBaked && f.Kind != asset.KindImage || f.IsFrame() && inRun(f.Path) || listed(unit, f.Path) {
			continue
		}
		// The build reports a picture that cannot be read.
		s, _ := readSheet(c.incoming)
		switch {
		case s == nil || f.Grid.Frames > 0 && f.Grid.Divides(s.Size):
		case c.cut != nil:
			s.Grid = format.Grid{Columns: 1, Rows: 1, Frames: 1}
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
