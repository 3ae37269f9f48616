package library

import (
	"context"
	"fmt"
	"path"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
)

func gridAdvice(s *workspace.Sheet) string {
	switch {
	case s.Guessed:
		return "This grid is a guess from the gaps between the drawings. Correct it if the animation jumps."
	case s.Grid.Frames == 0:
		return "No grid could be guessed. Type its columns and rows, or leave them at 1 for a single pose."
	}
	return "Frames run from left to right, row by row."
}

func gridTitle(s *workspace.Sheet) string { return "Frames of " + path.Base(s.Path) }

// askGrids asks about one dropped sheet after another, and then calls settled.
func (v *View) askGrids(sheets []*workspace.Sheet, settled func()) {
	if len(sheets) == 0 {
		settled()
		return
	}
	first, rest := sheets[0], slices.Clone(sheets[1:])
	// A unit's directions share a grid. Its other animations may be as large and have fewer frames.
	guess := first.Grid
	alike := func(s *workspace.Sheet) bool { return s.Size == first.Size && s.Grid == guess }
	others := slices.DeleteFunc(slices.Clone(rest), func(s *workspace.Sheet) bool { return !alike(s) })
	same := kit.NewCheck("Do the same for "+size.Plural(len(others), "other sheet")+" like it", nil)
	same.Checked = true
	same.Hidden = len(others) == 0
	form := newGridForm(v.host, first, gridAdvice(first), "Add", func() {
		if same.Checked {
			rest = slices.DeleteFunc(rest, alike)
			for _, s := range others {
				s.Grid = first.Grid
				s.FPS = first.FPS
			}
		}
		v.askGrids(rest, settled)
	})
	form.body.Add(same)
	form.show(gridTitle(first), ask.Cancel())
}

// offerGrids offers to cut pictures that have been added whole, one after another.
func (v *View) offerGrids(sheets []*workspace.Sheet) {
	if len(sheets) == 0 {
		return
	}
	next := func() { v.offerGrids(sheets[1:]) }
	text := "It was added as one picture, but looks like an animation. Cut into frames, each is a sprite of its own."
	form := newGridForm(v.host, sheets[0], text, "Cut into frames", func() {
		v.saveGrid(sheets[0])
		next()
	})
	form.show("Is "+path.Base(sheets[0].Path)+" a sheet of frames?", kit.Button("Keep it whole", nil, next))
}

// AskGrid asks how the picture at a project path divides into frames, and then each of some more.
func (v *View) AskGrid(file string, more ...string) {
	save := func(sheet *workspace.Sheet) {
		v.saveGrid(sheet)
		if len(more) > 0 {
			v.AskGrid(more[0], more[1:]...)
		}
	}
	v.host.Go(func(context.Context) (func(), error) {
		sheet, err := v.host.Workspace().Sheet(file)
		if err != nil {
			return nil, err
		}
		return func() {
			others := []*kit.PushButton{ask.Cancel()}
			settings := v.host.Workspace().State().Project.Settings
			if settings.Treatment(file).Grid.Frames > 1 && !project.InAnimations(file) {
				others = append(others, kit.Button("Keep it whole", nil, func() {
					sheet.Uncut(settings)
					save(sheet)
				}))
			}
			newGridForm(v.host, sheet, gridAdvice(sheet), "Save", func() { save(sheet) }).show(gridTitle(sheet), others...)
		}, nil
	})
}

func (v *View) saveGrid(s *workspace.Sheet) {
	done := fmt.Sprintf("%s is cut into %s.", path.Base(s.Path), size.Plural(s.Grid.Frames, "frame"))
	if s.Grid.Frames <= 1 {
		done = path.Base(s.Path) + " is one picture."
	}
	v.host.Edit(done, s.Changes()...)
}
