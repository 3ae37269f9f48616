package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/budget/advice"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/view/viewtest"
)

// ownLayout makes a project with four pictures in each folder.
func ownLayout(t *testing.T, folders ...string) string {
	var names []string
	for i := range 4 * len(folders) {
		names = append(names, fmt.Sprintf("%s/%c.png", folders[i/4], 'a'+i))
	}
	return newProject(t, names...)
}

func (a *artist) wantPacked(groups ...string) {
	a.t.Helper()
	a.until(fmt.Sprint("sheets for ", groups), func() bool {
		var packed []string
		for name, g := range a.host.state.Result.Catalog {
			if len(g.Sheets()) > 0 {
				packed = append(packed, name)
			}
		}
		slices.Sort(packed)
		return slices.Equal(packed, groups)
	})
	a.settle()
}

func TestAnotherLayoutIsPackedInOneClick(t *testing.T) {
	a := launch(t, ownLayout(t, "sprites/Elves/units", "sprites/orcs/units", "assets/gfx/ui"))
	a.see("Pack 12 small pictures into sheets?")
	a.see("2 factions: elves, orcs")
	a.tap("Pack them")
	a.wantPacked("assets/gfx/ui", "units/elves", "units/orcs")
	if got := advice.Library(a.host.state.Result.Catalog).Factions(); !slices.Equal(got, []string{"elves", "orcs"}) {
		t.Errorf("the factions are %v", got)
	}
	var zones []string
	for _, c := range a.host.state.Library.Categories[:2] {
		for _, z := range c.Zones {
			zones = append(zones, c.Name+": "+z.Name+" in "+z.Folder)
		}
	}
	if want := "units: Elves in sprites/Elves/units, units: orcs in sprites/orcs/units, assets: gfx/ui in assets/gfx/ui"; strings.Join(zones, ", ") != want {
		t.Errorf("the Library leads with %v", zones)
	}

	a.tap("Undo")
	a.wantPacked()
	a.see("Pack 12 small pictures into sheets?")
	if a.read(project.SettingsFile) != "" {
		t.Error("undo left settings behind")
	}

	a.tap("Pack them")
	a.wantPacked("assets/gfx/ui", "units/elves", "units/orcs")
	a.drop("orcs", write(t, t.TempDir(), "new.png", picture(99)))
	a.see("Added new.png to sprites/orcs/units.")
}

func TestAZoneIsSwitchedBetweenPackedAndLoose(t *testing.T) {
	a := launch(t, ownLayout(t, "gfx/fx", "gfx/hud"))
	a.tap("No thanks")
	if strings.Contains(viewtest.Words(a.top()), "Pack them") {
		t.Error("the proposal is still in sight")
	}
	viewtest.Tap(t, viewtest.Control(a.top(), "hud").(fyne.CanvasObject), "Pack")
	a.wantPacked("gfx/hud")
	a.tap("hud", "Loose")
	a.wantPacked()
	a.tap("Packed")
	a.wantPacked("gfx/hud")
}
