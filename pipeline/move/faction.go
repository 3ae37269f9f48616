package move

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/budget"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// places returns where the groups of a faction are, or nothing if there is no such faction.
// A faction has units, buildings or animations, and owns every group of its name.
func (a *Art) places(faction string) []project.Place {
	placer := a.project.Settings.Placer()
	found := map[project.Place]bool{}
	isFaction := false
	for _, p := range slices.Concat(a.paths, a.absent()) {
		switch e := a.entries[p]; {
		case e.folder && !e.output && len(a.below(p)) == 0:
			p = path.Join(p, project.AnyPicture)
		case !a.isSource(p):
			continue
		}
		if at := placer.Of(p); budget.FactionName(at.Group) == format.Lower(faction) {
			found[at] = true
			isFaction = isFaction || budget.HoldsFactions(at.Group)
		}
	}
	if !isFaction || format.Lower(faction) == format.Common {
		return nil
	}
	return slices.Collect(maps.Keys(found))
}

// RenameFaction plans a faction's new name: for its folder in every category, and in the
// rules that map other folders onto it.
func (a *Art) RenameFaction(from, to string) (*Plan, error) {
	from, to = norm.NFC.String(from), norm.NFC.String(to)
	places := a.places(from)
	switch err := project.CheckName(to); {
	case len(places) == 0:
		return nil, problem.Refusal(from, "The project has no faction of that name.", "Give the name of a folder in units, buildings or animations.")
	case err != nil:
		return nil, problem.Refusal(to, problem.From(err)[0].Text, otherName)
	case format.Lower(to) == format.Common:
		return nil, problem.Refusal(to, "That is the name of the art that all factions share.", otherName)
	}
	folders := map[string]bool{}
	for _, at := range places {
		for folder := at.Folder; folder != "" && folder != "."; folder = path.Dir(folder) {
			if format.Lower(path.Base(folder)) == format.Lower(from) {
				folders[folder] = true
				break
			}
		}
	}
	var moves []Move
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		next := path.Join(path.Dir(folder), to)
		moves = append(moves, Move{From: folder, To: next, Made: a.movedByHand(folder, next)})
	}
	// A faction that has the name already must be this one, in part renamed by hand.
	for _, at := range a.places(to) {
		ours := slices.ContainsFunc(moves, func(m Move) bool { return m.Made && within(at.Folder, m.To) })
		if !ours && !strings.EqualFold(from, to) {
			return nil, problem.Refusal(from, "Nothing was moved: there is already a faction called "+to+".", "Choose another name, or move the art to that faction.")
		}
	}
	var factions map[string]string
	if !strings.EqualFold(from, to) {
		factions = map[string]string{format.Lower(from): format.Lower(to)}
	}
	return a.move(moves, factions)
}
