package ui

import (
	"reflect"
	"slices"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
)

// settings waits for the build to have read the file, and returns what it says.
func (a *artist) settings() project.Settings {
	a.settle()
	return a.host.ws.State().Project.Settings
}

func (a *artist) pickOption(option string) {
	menus := viewtest.All[*kit.Select](a.top())
	menus[slices.IndexFunc(menus, func(s *kit.Select) bool { return slices.Contains(s.Options, option) })].SetSelected(option)
}

func TestGPUFormatsAndSheetSettingsAreSaved(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	a := launch(t, newProject(t, archer))
	a.show(view.Settings, "")
	a.see("ASTC needs Arm's astcenc")
	viewtest.All[*kit.Check](a.top())[1].SetChecked(true)
	a.see("Publish BC7: on.")
	a.pickOption("8 px")
	a.see("Space between sprites: 8 px.")
	a.pickOption("Half")
	a.see("Smaller copies: Half.")
	a.tap("Add device")
	a.fill("Old pad")
	a.pickOption("Draws ASTC")
	a.tap("Add")
	a.see("300 MB for art")
	s := a.settings()
	if !slices.Equal(s.GPU.Formats, []size.GPUFormat{size.BC7}) || s.Pack.Padding != 8 || len(s.Pack.Tiers) != 2 || s.Devices[0].GPU != size.ASTC {
		t.Errorf("the settings are:\n%s", a.read(project.SettingsFile))
	}
	a.pickOption("No GPU format")
	a.see("Old pad: No GPU format.")
	if d := a.settings().Devices[0]; d.GPU != "" || d.CeilingMB != 300 {
		t.Errorf("the device is %+v", d)
	}
}

func TestALimitIsAddedEditedAndDeleted(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.show(view.Settings, "")
	a.tap("Add limit")
	a.fill("Phones", "20", "", "35", "2 GB phone")
	a.tap("Save")
	a.see("at most 20 MB of download · no copy under 35% size · on 2 GB phone")
	a.tap("Edit…")
	a.fill("", "150.5")
	a.tap("Save")
	a.see("at most 150.5 MB of memory")
	want := []project.Limit{{Name: "Phones", Devices: []string{"2 GB phone"}, MemoryMB: new(150.5), MinTier: new(0.35)}}
	if !reflect.DeepEqual(a.settings().Limits, want) {
		t.Errorf("the settings are:\n%s", a.read(project.SettingsFile))
	}
	a.tap("Delete")
	a.see("A limit says how much")
}

func TestTheLibraryTellsAScaledFileFromWhatIsPublished(t *testing.T) {
	const poster = "artwork/poster.png"
	a := launch(t, newProject(t, poster))
	a.host.Edit("Halved.", project.SetRule(poster, "scale", 0.5), project.SetRule(poster, "lossless", false))
	a.see("Halved.")
	a.details(poster)
	a.see("Size\n12 × 12 px\nPublished at\n6 × 6 px")
}
