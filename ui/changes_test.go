package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/ui/internal/view/viewtest"
)

func TestEachChangeOpensBesideTheLiveFile(t *testing.T) {
	const sound = "artwork/roar.ogg"
	a := launch(t, newProject(t, archer, scout, poster))
	a.publish("Release 1 is live")
	a.tap("Library", "elves", "scout", "Remove")
	a.see("Removed scout.png.")
	projecttest.Project{T: t, Dir: a.dir}.Save(poster, projecttest.Blot(1, 20, 10, 0))
	write(t, a.dir, sound, []byte("roar"))
	a.save(archer, 30)
	a.host.Show("Publish", "")
	a.see("+  " + sound)
	a.settle()

	a.tap("–  " + scout)
	a.see("Removed (1 of 4)")
	a.seePictures(1)
	a.see("–576 B")
	a.see("It is packed, so it has a share of a sheet")

	a.press(fyne.KeyReturn)
	a.see("Changed (2 of 4)")
	a.seePictures(2)
	for _, words := range []string{"Live, in release 1", "12 × 12", "20 × 10", "+224 B"} {
		a.see(words)
	}
	a.tap("Next", "Next")
	a.see("It is not a picture")
	a.see("+4 B")
	a.tap("Close")

	a.publish("Take 1 file out of the release?")
	a.tap("Remove and publish")
	a.see("What changed")
	a.tap("~  " + poster)
	a.see("Before, in release 1")
	a.seePictures(2)
	a.see("+224 B")
}

func TestAFileThatIsBehindOpensBesideTheLiveOne(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	a.colleague(archer, scout).publish(map[string]int{scout: 11})
	a.save(archer, 20)
	a.see("1 file behind")
	a.tap(scout)
	a.see("Live, in release 2")
	a.see("On this computer")
	a.seePictures(2)
}

func TestARenameAndChangesOfSettingsSayWhatTheyAre(t *testing.T) {
	const renamed = "units/elves/spy.png"
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	p := projecttest.Project{T: t, Dir: a.dir}
	p.Set(project.SetSidecar(archer, "anchor", [2]float64{0.5, 1}), project.SetRule("units", "lossless", true), project.SetRule("wip", "fps", 3))
	a.tap("Library", "elves", "scout", "Remove")
	a.see("Removed scout.png.")
	a.save(renamed, 1)
	a.host.Show("Publish", "")
	a.see(merge.NewNames)

	a.tap("→  " + scout + " to spy.png")
	a.see("was " + scout)
	a.see("The pixels are the same.")
	a.seePictures(2)
	a.tap("Next")
	a.see("Exact of units:  not set  →  yes")
	a.see("The release's memory")
	if strings.Contains(viewtest.Words(a.top()), "wip") {
		t.Error("a rule that fits no art is listed, though no publish records it")
	}
	a.tap("Next")
	a.see("Settings changed (3 of 3)")
	a.see("Pivot:  not set  →  0.5, 1")
}
