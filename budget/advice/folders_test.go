package advice_test

import (
	"image"
	"slices"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestMappedFoldersAreFactionsWithUnits(t *testing.T) {
	p := projecttest.New(t)
	for _, name := range []string{
		"sprites/elves/units/archer/walk_1", "sprites/elves/units/archer/walk_2", "gfx/horde/troops/imp/1", "gfx/horde/troops/ogre",
		"units/dwarves/heroes/king", "assets/gfx/ui/ok",
	} {
		p.Save(name+".png", image.NewGray(image.Rect(0, 0, 8, 8)))
	}
	p.Write(project.SettingsFile, `rules = [
		{path = "sprites/<faction>/units", category = "units"}, {path = "gfx/horde/troops", faction = "orcs"},
		{path = "units/dwarves/heroes", pack = true}, {path = "assets/gfx/ui", pack = true}]`)
	library := advice.Library(p.Pack().Catalog)
	if got := library.Factions(); !slices.Equal(got, []string{"dwarves", "elves", "orcs"}) {
		t.Errorf("the factions are %v", got)
	}
	report := library.Report(budget.Match{Factions: []string{"elves", "orcs"}, Shared: []string{"assets/gfx"}}, budget.Limited("phone", 400))
	var units []string
	for _, u := range report.Units {
		units = append(units, u.Name)
	}
	slices.Sort(units)
	if !slices.Equal(units, []string{"elves/archer", "orcs/imp", "orcs/ogre"}) || len(report.Sheets) != 3 || report.Shared.Decoded == 0 {
		t.Errorf("the match has the units %v and the sheets %v", units, report.Sheets)
	}
}
