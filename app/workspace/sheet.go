package workspace

import (
	"cmp"
	"fmt"
	"image"
	"path"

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

// Changes returns what its sidecar must say to cut the sheet as it now is, or to leave it whole.
func (s *Sheet) Changes() []project.Change {
	var grid, fps any
	if s.Grid.Frames > 0 {
		grid = project.Grid(s.Grid)
	}
	if s.FPS > 0 {
		fps = s.FPS
	}
	return []project.Change{project.SetSidecar(s.Path, "grid", grid), project.SetSidecar(s.Path, "fps", fps)}
}

// Uncut makes the sheet one picture, even if a rule gives it a grid.
func (s *Sheet) Uncut(settings project.Settings) {
	s.Grid = format.Grid{}
	s.FPS = 0
	if without, err := settings.With(s.Changes()...); err == nil && without.Treatment(s.Path).Grid.Frames > 0 {
		s.Grid = oneFrame
	}
}

var oneFrame = format.Grid{Columns: 1, Rows: 1, Frames: 1}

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
