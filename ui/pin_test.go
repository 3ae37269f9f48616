package ui

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
)

func TestAReleasesManifestIsCopiedAndAPinKeepsItFromACleanUp(t *testing.T) {
	a := launch(t, newProject(t, poster))
	a.publish("Release 1 is live")
	first := a.read("published/manifest.json")
	a.tap("Copy")
	a.see("If a game build opens it, pin the release.")
	copied := fyne.CurrentApp().Clipboard().Content()
	a.tap("Pin")
	a.see("Release 1 is pinned")

	a.save(poster, 1)
	a.publish("Release 2 is live")
	time.Sleep(10 * time.Millisecond) // A file's time is coarser than the clock.
	planCleanUp := func() {
		a.tap("Clean up…")
		a.fill("1", "0")
		a.tap("List what would go")
	}
	planCleanUp()
	a.see("There is nothing to clean up.")
	if a.read("published/"+copied) != first {
		t.Errorf("%q is not the first release's manifest", copied)
	}
	a.tap("Unpin", "Unpin")
	a.see("Release 1 is no longer pinned.")
	planCleanUp()
	a.see("cancel and pin it")
}
